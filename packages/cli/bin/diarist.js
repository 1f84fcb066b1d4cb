#!/usr/bin/env node
const { runBundle } = require('./run-bundle.js');

const command = process.argv[2];
runBundle(command === 'score' ? 'score' : ['train', 'mix', 'analyze'].includes(command) ? 'experiments' : 'main');
