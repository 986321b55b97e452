import { checkArguments } from './arguments.js';
import { Checker } from './checker.js';
import { DirectiveReader, type Step } from './directives.js';
import type { FileCheckOptions } from './options.js';
import { StrayBracketError } from './pattern.js';
import { Report, type Diagnostic } from './report.js';
import { CheckError, encodingFault, Source } from './source.js';
import { Variables } from './variables.js';

export interface FileCheckResult {
  /** FileCheck's exit status: 0 if the input passes, 1 if it does not, 2 if it could not be checked. */
  readonly status: 0 | 1 | 2;
  readonly diagnostics: readonly Diagnostic[];
  /** The diagnostics as text, then the input around each failure. */
  readonly report: string;
}

/**
 * Checks `input` against the directives in `checks`. Faults in either are reported, never thrown. An argument of the
 * wrong type throws a `TypeError`.
 */
export function fileCheck(
  checks: string | Uint8Array,
  input: string | Uint8Array,
  options: FileCheckOptions = {},
): FileCheckResult {
  checkArguments(checks, input, options);
  const keepsBlanks = options.strictWhitespace ?? false;
  const checkSource = new Source(options.checkFile ?? '<checks>', checks, keepsBlanks);
  const inputSource = new Source(options.inputFile ?? '<input>', input, keepsBlanks);
  const report = new Report(inputSource, options);
  const finish = (status: 0 | 1 | 2): FileCheckResult => ({
    status,
    diagnostics: report.diagnostics,
    report: report.format(),
  });

  const variables = new Variables();
  const reader = new DirectiveReader(checkSource, variables, options);
  let steps: Step[];
  try {
    const fault = encodingFault(checkSource.text);
    if (fault !== undefined) throw new CheckError(fault);
    steps = reader.read();
  } catch (error) {
    if (!(error instanceof CheckError)) throw error;
    report.add('error', error.message, reader.source, error.offset);
    return finish(error instanceof StrayBracketError ? 1 : 2);
  }
  if (input.length === 0 && !options.allowEmpty) {
    report.add('error', 'the input is empty; -allow-empty accepts that', inputSource);
    return finish(2);
  }

  const findings = new Checker(inputSource.text, variables, options).run(steps);
  for (const finding of findings) report.addFinding(finding);
  return finish(findings.some(({ level }) => level === 0) ? 1 : 0);
}
