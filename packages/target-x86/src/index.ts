import type { Target } from '@gisel/core';
import { banks } from './banks.js';
import { calls } from './calls/index.js';
import { checking } from './checking.js';
import { assembly } from './emit/assembly.js';
import { elf, machineCode } from './emit/elf.js';
import { branches, flags } from './flags.js';
import { prefersFma } from './float/legalize.js';
import { floatExpansions } from './float/pseudos.js';
import { frame } from './frame.js';
import { protectionNote, stackGuard } from './hardening.js';
import { inlineAssembly } from './inline-assembly/index.js';
import { instructions } from './instructions/index.js';
import { integerExpansions } from './instructions/pseudos.js';
import { scalarIntrinsic } from './intrinsics/index.js';
import { legality } from './legalize/index.js';
import { optimizeHints, passes } from './optimise/index.js';
import { BASELINE, checkSubtarget, cpus, features } from './processors.js';
import { registerUsage } from './register-usage.js';
import { registers } from './registers.js';
import { selection } from './select/index.js';
import { jumpTableEntry } from './select/symbols.js';
import { support } from './support.js';
import { twoAddress } from './two-address.js';
import { vectorIntrinsic } from './vector/intrinsics.js';
import { vectorExpansions } from './vector/sse.js';
import { windowsParts } from './windows/index.js';
import { windowsEnvironment } from './windows/system.js';

/** @internal For the prover's report. */
export { x86Combines } from './optimise/combines.js';

const translation = { jumpTables: true, switchBits: 32, tailCallsPastJumps: true, prefersFma, stackGuard };

/** x86-64, for the System V ABI and for Windows. */
export const x86: Target = {
  name: 'x86',
  architectures: ['x86_64'],
  defaultTriple: 'x86_64-linux-gnu',
  dataLayout: (triple) =>
    `e-m:${windowsEnvironment(triple) ? 'w' : 'e'}-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128`,
  partsFor(triple) {
    const environment = windowsEnvironment(triple);
    return environment && windowsParts(environment, translation);
  },
  codeAlign: 1,
  cpus,
  features,
  defaultCpu: () => 'x86-64',
  defaultFeatures: () => BASELINE,
  checkSubtarget,
  registers,
  instructions,
  intrinsic: (name) => scalarIntrinsic(name) ?? vectorIntrinsic(name),

  translation,
  support,
  calls,
  optimizeHints,
  legality,
  banks,
  selection,
  flags,
  twoAddress,
  registerUsage,
  frame,
  expansions: [...integerExpansions, ...floatExpansions, ...vectorExpansions],
  branches,
  passes,

  assembly,
  machineCode,
  elf,
  jumpTableEntry,
  emitterHooks: protectionNote,
  inlineAssembly,
  checking,
};

export default x86;
