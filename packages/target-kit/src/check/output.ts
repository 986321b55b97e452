// Takes functions the rest of the way: through allocation and the frame, to assembly and to an object file.
import {
  GiselError,
  type MachineFunction,
  type ModuleSource,
  type Pipeline,
  type PipelineOptions,
  RuleError,
  createPipeline,
} from '@gisel/core';
import { ruleFault } from './coverage.js';
import { type Fault, type Form, describeTypes } from './finding.js';
import { frameTrials } from './frame-trials.js';
import { sourceOf } from './trial-function.js';
import type { Trial } from './trials.js';

const FRAME = 'prologepilog';

/** What each kind of output reads in an instruction's row. */
const COLUMNS = {
  syntax: { output: 'assembly', advice: "give its row a 'syntax', or list it in the target's 'expansions'" },
  encoding: { output: 'an object file', advice: "give its row an 'encoding', or list it in the target's 'expansions'" },
} as const;

interface Attempt {
  readonly source: ModuleSource;
  /** By default the stage that fails, since one cause there tends to stop many instructions. */
  readonly subject?: string;
  readonly detail: string;
  readonly forms?: readonly Form[];
}

class OutputChecker {
  private readonly pipeline: Pipeline;
  /** The pass that is running, and the function as the one before it left it. */
  private pass = '';
  private fn: MachineFunction | undefined = undefined;

  constructor(options: PipelineOptions) {
    const before = (pass: string): void => void (this.pass = pass);
    const after = (_: string, fn: MachineFunction | undefined): void => void (this.fn = fn ?? this.fn);
    this.pipeline = createPipeline({ ...options, verify: true, listener: { before, after } });
  }

  check(attempt: Attempt): Fault[] {
    const { pipeline } = this;
    const faults = this.run(attempt, 'syntax', () => pipeline.emitAssembly(attempt.source));
    if (!pipeline.target.elf || (faults.length > 0 && !this.isEmitting)) return faults;
    return [...faults, ...this.run(attempt, 'encoding', () => pipeline.emitObject(attempt.source))];
  }

  private get isEmitting(): boolean {
    return !this.pipeline.passNames.includes(this.pass);
  }

  private run({ subject, detail, forms }: Attempt, column: keyof typeof COLUMNS, emit: () => unknown): Fault[] {
    try {
      emit();
      return [];
    } catch (error) {
      if (!(error instanceof GiselError)) throw error;
      if (error instanceof RuleError) return [ruleFault(error, forms)];
      const lacking = this.isEmitting ? this.rowsWithout(column) : [];
      // A target with an emitter of its own needs no such column, and has failed for another reason.
      if (lacking.some((fault) => error.message.includes(fault.subject))) return lacking;
      const kind = this.pass === FRAME ? 'frame' : 'failure';
      const stage = this.isEmitting ? `writing ${COLUMNS[column].output}` : this.pass;
      const advice = `mend what says "${error.diagnostics[0].message}" in ${stage}`;
      return [{ kind, subject: subject ?? stage, detail, advice, forms }];
    }
  }

  private rowsWithout(column: keyof typeof COLUMNS): Fault[] {
    const { instructions } = this.pipeline.target;
    const { output, advice } = COLUMNS[column];
    const opcodes = new Set(this.fn?.blocks().flatMap((block) => block.instructions().map(({ opcode }) => opcode)));
    return [...opcodes]
      .filter((opcode) => {
        const row = instructions.row(opcode);
        // Several lines of syntax are assembled.
        return row && !opcode.isMeta && !row[column] && !row.syntax?.includes('\n');
      })
      .map(({ name }) => ({ kind: `no-${column}`, subject: name, detail: `cannot be written to ${output}`, advice }));
  }
}

export interface OutputCoverage {
  readonly trials: number;
  readonly faults: readonly Fault[];
}

/** `selected` are trials that have been selected, and between them use every instruction that any does. */
export function checkOutput(options: PipelineOptions, selected: readonly Trial[]): OutputCoverage {
  const [plain, optimising] = ([0, 2] as const).map((optLevel) => new OutputChecker({ ...options, optLevel }));
  const frames = frameTrials(options.target.frame?.probes !== undefined);
  const ofInstructions = selected.flatMap((trial) =>
    plain.check({ source: sourceOf(trial), detail: `${trial.opcode.name} ${describeTypes(trial)}`, forms: [trial] }),
  );
  const ofFrames = frames.flatMap(({ name: subject, source }) => [
    ...plain.check({ source, subject, detail: 'at -O0' }),
    ...optimising.check({ source, subject, detail: 'at -O2' }),
  ]);
  return { trials: 2 * frames.length, faults: [...ofFrames, ...ofInstructions] };
}
