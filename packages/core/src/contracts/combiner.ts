// The combiner as a service.
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { CombineGroup } from './combine-rules.js';

export type CombineStage = 'beforeLegalize' | 'afterLegalize' | 'afterBanks';

/** What one combiner pass does. */
export interface CombinePlan {
  /** Of the pass. */
  readonly name: string;
  /** After the legalizer, rules build only what is legal. */
  readonly stage: CombineStage;
  /** Of two rules that apply, the earlier wins. */
  readonly groups: readonly CombineGroup[];
  /** Also erases what was dead before the pass began. What a rewrite leaves dead is always erased. */
  readonly sweep?: boolean;
  /** What rules build is folded, and shared with equal instructions in the block. */
  readonly cse?: boolean;
}

export interface Combiner {
  /** Applies rules until none applies. Throws a `GiselError` that names them if they undo each other for ever. */
  run(fn: MachineFunction, plan: CombinePlan): void;
  /** How often each rule has been applied, by name. */
  readonly fireCounts: ReadonlyMap<string, number>;
}

/** What an embedder or a plugin may change. A name is that of a rule or of a group. */
export interface CombineOptions {
  readonly disable?: readonly string[];
  /** Turns off all the others. */
  readonly only?: readonly string[];
  /** They are tried before the target's own. */
  readonly add?: Readonly<Partial<Record<CombineStage, readonly CombineGroup[]>>>;
  /** Is called after each rewrite. `root` is where it matched, and may have been erased. */
  readonly onFire?: (rule: string, root: Instr) => void;
}

/** What generic rules ask of a target. */
export interface CombineHints {
  /** The best type for the amount by which a value is shifted. By default, the value's. */
  shiftAmountType?(fn: MachineFunction, value: LLT): LLT;
  /** G_FMA or G_FMAD, if one is faster than a multiplication and an addition. G_FMAD must give the same result. */
  multiplyAdd?(fn: MachineFunction, type: LLT): readonly Opcode[];
}
