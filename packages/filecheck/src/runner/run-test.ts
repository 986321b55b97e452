// Runs one test file. Its RUN lines run in order, up to the first that fails; if any needs a missing tool, none runs.
import { readFileSync } from 'node:fs';
import { findTool, formatPipelines, Shell } from './execute.js';
import { pathFrom } from './paths.js';
import { parseScript, Scratch, type RunLine } from './script.js';
import { ScriptError } from './shell.js';
import type { TestEnvironment } from './tool.js';

export type Outcome = 'passed' | 'failed' | 'unsupported' | 'failed as expected' | 'passed unexpectedly';

export interface TestResult {
  readonly file: string;
  readonly outcome: Outcome;
  /** The line of the file that decided the outcome. */
  readonly line?: number;
  /** Why the test did not pass, in a few words. */
  readonly reason?: string;
  /** A shell command that repeats the failed RUN line, and what that printed. */
  readonly command?: string;
  readonly output?: string;
}

export async function runTest(file: string, environment: TestEnvironment): Promise<TestResult> {
  const { cwd, toolbox } = environment;
  const scratch = new Scratch();
  let current: RunLine | undefined;
  let shell: Shell | undefined;
  const failure = (reason: string): TestResult => ({
    file,
    outcome: 'failed',
    line: current?.line,
    reason,
    command: shell && current && formatPipelines(current.pipelines, toolbox),
    output: shell?.log,
  });

  const run = async (): Promise<TestResult> => {
    const path = pathFrom(cwd, file);
    const { runLines, isExpectedToFail } = parseScript(path, readFileSync(path, 'utf8'), toolbox.features, scratch);
    for (current of runLines) {
      for (const command of current.pipelines.flatMap(({ commands }) => commands)) findTool(command, toolbox);
    }
    for (current of runLines) {
      shell = new Shell(environment);
      const status = await shell.run(current.pipelines);
      if (status === 0) continue;
      return isExpectedToFail ? { file, outcome: 'failed as expected' } : failure(`exit status ${status}`);
    }
    return { file, outcome: isExpectedToFail ? 'passed unexpectedly' : 'passed' };
  };

  const result = await run().catch((error: unknown): TestResult => {
    if (!(error instanceof ScriptError)) return failure(error instanceof Error ? error.message : String(error));
    return { file, outcome: error.outcome, line: error.line ?? current?.line, reason: error.message };
  });
  // The command of a failure may need the files that earlier lines wrote.
  if (result.command === undefined) scratch.remove();
  return result;
}
