// Runs one suite.
import { readFileSync } from 'node:fs';
import { inParallel } from '../measure.js';
import type { Case } from './judges.js';
import { countGivenUp } from './listing.js';
import type { Run } from './run-lines.js';
import type { Suite } from './suites.js';
import { llvm } from './tools.js';

export interface Result {
  readonly run: Run;
  readonly cases: readonly Case[];
  /** llc-22 refuses the line or crashes, so there is nothing to compare with. */
  readonly isRefused: boolean;
  /** The functions that llc-22 gives up on, which are no cases either. */
  readonly givenUp: number;
}

export function runSuite({ judge }: Suite, runs: readonly Run[]): Promise<Result[]> {
  return inParallel(runs, async (run) => {
    const [flags, source] = [judge.flagsFor(run), readFileSync(run.path)];
    const { status, stdout: reference } = await llvm(['llc-22', ...flags], source);
    if (status !== 0) return { run, cases: [], isRefused: true, givenUp: 0 };
    const cases = await judge.judge({ run, flags, source, reference });
    return { run, cases, isRefused: false, givenUp: countGivenUp(reference) };
  });
}
