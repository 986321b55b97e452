// The words for flags and orderings, in the order in which MIR prints them. The reader uses the same tables.
import { InstrFlag } from '../ir/instr.js';
import { MemFlag, Ordering } from '../ir/memory.js';
import { RegFlag } from '../ir/register.js';

type Words<Value> = readonly (readonly [word: string, value: Value])[];

const instruction: Words<InstrFlag> = [
  ['frame-setup', InstrFlag.FrameSetup],
  ['frame-destroy', InstrFlag.FrameDestroy],
  ['nnan', InstrFlag.NoNaNs],
  ['ninf', InstrFlag.NoInfs],
  ['nsz', InstrFlag.NoSignedZeros],
  ['arcp', InstrFlag.AllowReciprocal],
  ['contract', InstrFlag.Contract],
  ['afn', InstrFlag.ApproximateFunctions],
  ['reassoc', InstrFlag.Reassociate],
  ['nuw', InstrFlag.NoUnsignedWrap],
  ['nsw', InstrFlag.NoSignedWrap],
  ['exact', InstrFlag.Exact],
  ['nofpexcept', InstrFlag.NoFloatExceptions],
  ['nomerge', InstrFlag.NoMerge],
  ['unpredictable', InstrFlag.Unpredictable],
  ['noconvergent', InstrFlag.NoConvergent],
  ['nneg', InstrFlag.NonNegative],
  ['disjoint', InstrFlag.Disjoint],
  ['nusw', InstrFlag.NoUnsignedSignedWrap],
  ['samesign', InstrFlag.SameSign],
  ['inbounds', InstrFlag.InBounds],
];

/** These follow `def`, `implicit` or `implicit-def`. */
const register: Words<RegFlag> = [
  ['internal', RegFlag.Internal],
  ['dead', RegFlag.Dead],
  ['killed', RegFlag.Kill],
  ['undef', RegFlag.Undef],
  ['early-clobber', RegFlag.EarlyClobber],
  ['renamable', RegFlag.Renamable],
];

const memory: Words<MemFlag> = [
  ['volatile', MemFlag.Volatile],
  ['non-temporal', MemFlag.NonTemporal],
  ['dereferenceable', MemFlag.Dereferenceable],
  ['invariant', MemFlag.Invariant],
];

const ordering: Words<Ordering> = [
  ['unordered', Ordering.Unordered],
  ['monotonic', Ordering.Monotonic],
  ['acquire', Ordering.Acquire],
  ['release', Ordering.Release],
  ['acq_rel', Ordering.AcquireRelease],
  ['seq_cst', Ordering.SequentiallyConsistent],
];

/** The metadata that a memory operand can carry. */
const memoryMetadata: readonly string[] = ['tbaa', 'alias.scope', 'noalias', 'noalias.addrspace', 'range'];

/** LLVM lacks this flag, so it is written as a comment after the operands. */
const frameBoundary = 'frame-boundary';

export const MirKeywords = { instruction, register, memory, ordering, memoryMetadata, frameBoundary } as const;

/** The word for each flag that is set, each followed by a space. */
export function formatFlags(words: Words<number>, flags: number): string {
  let text = '';
  if (flags !== 0) for (const [word, flag] of words) if (flags & flag) text += `${word} `;
  return text;
}
