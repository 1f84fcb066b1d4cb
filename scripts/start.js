import { setUp } from './set-up.js';

setUp();
// npm runs scripts in the project's root, but the user's paths start from where they typed the command.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../packages/cli/bin/diarist.js');
