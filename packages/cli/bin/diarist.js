#!/usr/bin/env node
const { runBundle } = require('./run-bundle.js');

runBundle(process.argv[2] === 'score' ? 'score' : 'main');
