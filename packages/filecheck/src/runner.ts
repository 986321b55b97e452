export { findTests } from './runner/find-tests.js';
export type { Outcome, TestResult } from './runner/run-test.js';
export { runTests, serveTests, type RunOptions } from './runner/run-tests.js';
export type { TestEnvironment, Tool, Toolbox, ToolIO } from './runner/tool.js';
export { updateChecks, type Update } from './runner/update-checks.js';
