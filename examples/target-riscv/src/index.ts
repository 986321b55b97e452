import { GiselError, type PassExtensions, type Subtarget, type Target, s128 } from '@gisel/core';
import { Combines, type SupportTable, combinerPass, farBranchPass, obeyedIf, scalarBanks } from '@gisel/core/target';
import { frame, registerUsage } from './abi.js';
import { calls } from './calls.js';
import { assembly } from './code/assembly.js';
import { elf, machineCode } from './code/elf.js';
import { inlineAssembly } from './inline-assembly.js';
import { branches, longForms } from './instructions/control.js';
import { instructions } from './instructions/operands.js';
import { checking, legality } from './legality.js';
import { fprBank, gprBank, registers } from './registers.js';
import { selection } from './selection.js';

const EXTENSIONS = ['m', 'a', 'f', 'd'];
/** These change the ABI, or take a register that calls and far branches need. Any other feature may go unused. */
const REFUSED = /^(32bit|e|z[fdh]inx(min)?|tagged-globals|soft-float|reserve-x(1|6|1[0-7]|31))$/;
const LESSER_CPUS = /rv32|hazard3|^sifive-(e|s[25]1)|^syntacore-scr[13]/;

function checkSubtarget(subtarget: Subtarget): void {
  const abi = subtarget.machine.options.settings['target-abi'] ?? 'lp64d';
  if (abi !== 'lp64d') throw new GiselError(`the only RISC-V ABI that is supported is lp64d, not '${abi}'`);
  if (LESSER_CPUS.test(subtarget.cpu)) throw new GiselError(`${subtarget.cpu} is not an RV64 processor with doubles`);
  const refused = [...subtarget.features].find((name) => REFUSED.test(name));
  if (refused) throw new GiselError(`the riscv target does not support the feature '${refused}': turn it off`);
  const missing = EXTENSIONS.find((name) => !subtarget.has(name));
  if (missing) throw new GiselError(`the riscv target needs the '${missing}' extension`);
}

const support: SupportTable = {
  functionAttributes: { noimplicitfloat: 'obeyed' },
  conventions: { preserve_mostcc: 'obeyed' },
  clauses: { ifunc: 'obeyed' },
  moduleFlags: {
    'target-abi': obeyedIf(['lp64d'], 'the only ABI here is lp64d: compile with -mabi=lp64d'),
    '"Code Model"': obeyedIf(['1', '3'], 'compile with -mcmodel=medlow or -mcmodel=medany'),
  },
};

/** `j` reaches 1 MiB, and an assembler that does not compress may make the code twice as long as we do. */
const farBranches = farBranchPass({ reach: 2 ** 19, longForms, sizeOf: 32 });

/** Above -O0, core runs all its rules. */
const unoptimised: PassExtensions = {
  beforeLegalize: [combinerPass({ name: 'inline-copies', stage: 'beforeLegalize', groups: [Combines.blockMemory] })],
  afterLegalize: [combinerPass({ name: 'merge-offsets', stage: 'afterLegalize', groups: [Combines.pointers] })],
};

/** RV64 with the M, A, F, D and C extensions and the lp64d ABI. */
const riscv: Target = {
  name: 'riscv',
  architectures: ['riscv64'],
  defaultTriple: 'riscv64-linux-gnu',
  dataLayout: () => 'e-m:e-p:64:64-i64:64-i128:128-n32:64-S128',
  codeAlign: 4,
  defaultFeatures: () => [...EXTENSIONS, 'c'],
  checkSubtarget,
  registers,
  instructions,
  translation: { jumpTables: true, fencedAtomicBits: 64 },
  support,
  calls,
  library: () => ({ longDouble: s128 }),
  legality,
  checking,
  banks: scalarBanks(gprBank, fprBank),
  selection,
  registerUsage,
  frame,
  branches,
  assembly,
  machineCode,
  elf,
  inlineAssembly,
  passes: ({ optLevel }) => ({ ...(optLevel === 0 && unoptimised), beforeEmit: [farBranches] }),
};

export default riscv;
