import { availableParallelism } from 'node:os';

/** @type {import('jest').Config} */
export default {
  roots: ['<rootDir>/packages'],
  testMatch: ['**/*.test.ts'],
  testEnvironment: '<rootDir>/scripts/jest-environment.js',
  setupFiles: ['<rootDir>/scripts/jest-setup.js'],
  // By default jest leaves a core free, which on a small machine is half of them.
  maxWorkers: Math.min(8, availableParallelism()),
  testTimeout: 120_000,
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  coverageProvider: 'v8',
};
