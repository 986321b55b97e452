import { type Target, s128 } from '@gisel/core';
import { banks } from './banks.js';
import { protectionNote } from './branch-protection.js';
import { branches } from './branches.js';
import { calls } from './calls/index.js';
import { checking } from './checking.js';
import { darwinParts } from './darwin/index.js';
import { DARWIN_LAYOUT, isDarwin } from './darwin/system.js';
import { assembly } from './emit/assembly.js';
import { elf, machineCode, mappingSymbols } from './emit/elf.js';
import { flags } from './flags.js';
import { frame } from './frame.js';
import { inlineAssembly } from './inline-assembly.js';
import { instructions } from './instructions/index.js';
import { expansions } from './instructions/pseudos.js';
import { prefersFma } from './legalize/float.js';
import { legality } from './legalize/index.js';
import { optimizeHints, passes } from './optimise/index.js';
import { BASELINE, checkSubtarget, cpus, features } from './processors.js';
import { registerUsage } from './register-usage.js';
import { registers } from './registers.js';
import { selection } from './select/index.js';
import { jumpTableEntry } from './select/symbols.js';
import { scalarIntrinsic } from './select/system.js';
import { support } from './support.js';
import { vectorIntrinsic } from './vector/intrinsics.js';

const LAYOUT = 'e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32';

/** Little-endian AArch64, with 64-bit pointers. */
export const aarch64: Target = {
  name: 'aarch64',
  architectures: ['aarch64', 'arm64'],
  defaultTriple: 'aarch64-linux-gnu',
  dataLayout: (triple) => (isDarwin(triple) ? DARWIN_LAYOUT : LAYOUT),
  partsFor: (triple) => (isDarwin(triple) ? darwinParts(triple) : undefined),
  codeAlign: 4,
  cpus,
  features,
  defaultCpu: (triple) => (isDarwin(triple) ? 'apple-m1' : 'generic'),
  defaultFeatures: () => BASELINE,
  checkSubtarget,
  registers,
  instructions,
  intrinsic: (name) => scalarIntrinsic(name) ?? vectorIntrinsic(name),

  translation: { jumpTables: true, switchBits: 32, tailCallsPastJumps: true, prefersFma },
  support,
  calls,
  library: () => ({ longDouble: s128 }),
  optimizeHints,
  legality,
  banks,
  selection,
  flags,
  registerUsage,
  frame,
  expansions,
  branches,
  passes,

  assembly,
  machineCode,
  elf,
  jumpTableEntry,
  emitterHooks: (module, output) => [...mappingSymbols(output), ...protectionNote(module, output)],
  inlineAssembly,
  checking,
};

export default aarch64;
