export { fileCheck, type FileCheckResult } from './file-check.js';
export type { FileCheckOptions } from './options.js';
export type { Diagnostic } from './report.js';
