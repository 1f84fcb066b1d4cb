import { availableParallelism } from 'node:os';

// Node reads these certificates each time it starts, which doubles the time of a short command. Only downloads need them.
if (!process.env.DIARIST_DOWNLOADS) delete process.env.NODE_EXTRA_CA_CERTS;

/** @type {import('jest').Config} */
export default {
  roots: ['<rootDir>/packages'],
  testMatch: ['**/*.test.ts'],
  testEnvironment: '<rootDir>/scripts/jest-environment.js',
  setupFiles: ['<rootDir>/scripts/jest-setup.js'],
  // One more than the cores, since some tests wait for a browser or a server.
  maxWorkers: Math.min(8, availableParallelism() + 1),
  // A worker keeps every file's modules, and a large one is slow to collect garbage and to start programs.
  workerIdleMemoryLimit: '300MB',
  testTimeout: 120_000,
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  coverageProvider: 'v8',
};
