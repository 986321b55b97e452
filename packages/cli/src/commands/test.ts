import { availableParallelism } from 'node:os';
import { findTests, runTests, type Outcome, type TestResult, type ToolIO } from '@gisel/filecheck/runner';
import { count, joined, parseCommandLine, toggle } from '../command-line.js';
import { attempt, CommandExit } from '../errors.js';
import { toolbox, workerScript } from '../toolbox.js';

export const SYNTAX = {
  name: 'test',
  description: 'Runs the RUN lines of files, and of the .ll, .mir and .test files under folders.',
  operands: '<paths...>',
  flags: {
    j: joined(count('use at most this many threads (default: one for each core)')),
    v: toggle('also list the tests that pass'),
  },
};

const OUTCOMES: Record<Outcome, { readonly tag: string; readonly isFailure: boolean }> = {
  passed: { tag: 'PASS', isFailure: false },
  'failed as expected': { tag: 'XFAIL', isFailure: false },
  unsupported: { tag: 'UNSUPPORTED', isFailure: false },
  'passed unexpectedly': { tag: 'XPASS', isFailure: true },
  failed: { tag: 'FAIL', isFailure: true },
};

const CLEAR_LINE = '\r\x1b[K';
/** Without a terminal, progress is a line now and then. */
const PROGRESS_INTERVAL_MS = 10_000;

function describe({ file, line, outcome, reason, command, output = '' }: TestResult): string {
  const heading = `${OUTCOMES[outcome].tag}: ${file}${line ? `:${line}` : ''}${reason ? `: ${reason}` : ''}\n`;
  if (command === undefined) return heading;
  return `${heading}${output.replace(/^(?=.)/gm, '  ').replace(/[^\n]$(?![^])/, '$&\n')}To repeat it:\n  ${command}\n\n`;
}

export async function run(args: readonly string[], io: ToolIO): Promise<number> {
  const { flags, operands } = parseCommandLine(SYNTAX, args, io);
  const { cwd, env, isTerminal } = io;
  const files = [...new Set(operands.flatMap((path) => attempt(`read ${path}`, () => findTests(path, cwd))))];
  if (files.length === 0) throw new CommandExit(`there is no .ll, .mir or .test file in ${operands.join(' or ')}`);

  const started = performance.now();
  let [finished, failures, lastProgress] = [0, 0, started];
  const onResult = (result: TestResult): void => {
    const { isFailure } = OUTCOMES[result.outcome];
    failures += Number(isFailure);
    if (isTerminal) io.stderr(CLEAR_LINE);
    if (isFailure || result.outcome === 'unsupported' || flags.v) io.stdout(describe(result));
    if (++finished === files.length || (!isTerminal && performance.now() - lastProgress < PROGRESS_INTERVAL_MS)) return;
    io.stderr(`${finished} of ${files.length} tests, ${failures} failed${isTerminal ? '' : '\n'}`);
    lastProgress = performance.now();
  };
  const threads = { count: flags.j ?? availableParallelism(), workerScript };
  const results = await runTests(files, { cwd, env, toolbox, threads, onResult });

  const totals = Object.keys(OUTCOMES).flatMap((outcome) => {
    const total = results.filter((result) => result.outcome === outcome).length;
    return total > 0 ? [`${total} ${outcome}`] : [];
  });
  io.stdout(`${totals.join(', ')} in ${((performance.now() - started) / 1000).toFixed(2)} s\n`);
  return failures > 0 ? 1 : 0;
}
