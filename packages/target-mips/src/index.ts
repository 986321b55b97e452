import type { Target } from '@gisel/core';
import { expandBranches } from './branches/branch-expansion.js';
import { branches } from './branches/branches.js';
import { fillDelaySlots } from './branches/delay-slots.js';
import { banks } from './banks.js';
import { o32 } from './calls/o32.js';
import { checking } from './checking.js';
import { postLegalizerCombiner, preLegalizerCombiner, wideCombiner } from './combine/index.js';
import { callThroughT9 } from './calls/through-t9.js';
import { assembly } from './emit/assembly.js';
import { elf } from './emit/elf.js';
import { jumpTableEntry, machineCode } from './emit/machine-code.js';
import { expansions } from './instructions/expansions.js';
import { frameLowering } from './frame/frame-lowering.js';
import { registerUsage } from './register-usage.js';
import { inlineAssembly } from './inline-assembly.js';
import { semantics } from './instructions/generic.js';
import { instructions } from './instructions/index.js';
import { legality } from './legalize/index.js';
import { msaIntrinsic } from './legalize/msa.js';
import { mir } from './mir.js';
import { foldOperands } from './optimise/fold-operands.js';
import { registers } from './registers.js';
import { expandAtomics } from './select/atomics.js';
import { selection } from './select/index.js';
import { checkSubtarget, cpus, features } from './subtarget.js';
import { support } from './support.js';

/** @internal For the prover's report. */
export { mipsCombines } from './combine/index.js';

const ARCHITECTURES = ['mipsel', 'mips', 'mipsisa32r6el', 'mipsisa32r6'];

/** 32-bit MIPS with the o32 ABI, in either byte order. */
export const mips: Target = {
  name: 'mips',
  architectures: ARCHITECTURES,
  defaultTriple: 'mipsel-linux-gnu',
  dataLayout: ({ architecture }) =>
    `${architecture.endsWith('el') ? 'e' : 'E'}-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64`,
  codeAlign: 4,
  cpus,
  features,
  defaultCpu: ({ architecture }) => (architecture.includes('r6') ? 'mips32r6' : 'mips32'),
  checkSubtarget,
  registers,
  instructions,
  translation: { jumpTables: true, fencedAtomicBits: 32 },
  support,
  calls: o32,
  assembly,
  machineCode,
  elf,
  jumpTableEntry,
  inlineAssembly,
  mir,
  semantics,
  checking,

  optimizeHints: { foldsOffset: (_, offset) => offset >= -0x8000 && offset < 0x7ff8, mostInlinedStores: 12 },
  legality,
  intrinsic: msaIntrinsic,
  banks,
  selection,

  registerUsage,
  frame: frameLowering,
  expansions,
  branches,

  passes: ({ optLevel, matchLLVM }) => ({
    beforeLegalize: optLevel > 0 ? [preLegalizerCombiner, wideCombiner] : [preLegalizerCombiner],
    afterLegalize: [postLegalizerCombiner],
    afterSelect: optLevel > 0 || !matchLLVM ? [foldOperands, callThroughT9] : [callThroughT9],
    beforeEmit: [expandAtomics, fillDelaySlots, expandBranches],
  }),
};

export default mips;
