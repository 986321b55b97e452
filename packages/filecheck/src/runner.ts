export { findTests } from './runner/find-tests.js';
export type { Outcome, TestResult } from './runner/run-test.js';
export { runTests, serveTests, type RunOptions } from './runner/run-tests.js';
export type { TestEnvironment, Tool, Toolbox, ToolIO } from './runner/tool.js';
export { updateChecks, type Update } from './runner/update-checks.js';
/** @internal For the repository's own comparison with LLVM. */
export { parseScript, type RunLine, Scratch } from './runner/script.js';
/** @internal */
export { ScriptError } from './runner/shell.js';
