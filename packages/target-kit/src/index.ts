export { type CheckOptions, checkTarget } from './check/check-target.js';
export type { Finding, FindingKind, Report } from './check/finding.js';
export { type ReportFormat, formatReport } from './check/format.js';
export { type ScaffoldOptions, scaffoldTarget } from './scaffold.js';
