// The pairs of instructions that the hardware does not keep apart by itself: "Manually Inserted Wait States" in the
// manuals up to GFX9, and the errata of GFX10.1 and GFX11.
import { type Builder, type Instr, type MachineFunction, NO_REG, type Reg, RegFlag } from '@gisel/core';
import { isAgprWord, isVectorWord, wordsOf } from '../frame/words.js';
import { Gen, type Gpu } from '../gpu.js';
import { SdwaSelect } from '../instructions/immediates.js';
import { Op, formOf } from '../instructions/index.js';
import { isMfma } from '../instructions/matrix.js';
import { type Availability, between, only8And9, since11, sinceCdna, until7, until9 } from '../instructions/row.js';
import { Modifier } from '../instructions/vector-formats.js';
import { isWmma } from '../instructions/wmma.js';
import { operandsOf, regNamed } from '../operand-legality.js';
import { readsPhysical as reads, writesPhysical as writes } from '../physical-operands.js';
import { R, registers } from '../registers.js';
import { Counter, decodeLimits } from './counters.js';
import { Dependency, waitFor, waitsFor, waitsForVectorResults } from './dependencies.js';
import { Kind, hasMatrixProducts, kindOf, reachesGds } from './kinds.js';

export interface Hazard {
  readonly on: Availability;
  /** The `Kind`s of the earlier instruction and of the later one. */
  readonly first: number;
  readonly second: number;
  /** Whether an instruction can be the later one. By default, any of its kind. */
  readonly affects?: (second: Instr) => boolean;
  readonly conflicts: (first: Instr, second: Instr, gpu: Gpu) => boolean;
  /** How many instructions must lie between them. If there is a `workaround`, how far back the earlier one is sought. */
  readonly distance: number;
  /** The `Kind`s that count towards the distance. By default, all. */
  readonly counts?: number;
  /** An instruction between them that makes them safe. */
  readonly endsAt?: (mi: Instr, gpu: Gpu, second: Instr) => boolean;
  /** Builds one before the later instruction. By default, S_NOPs make up the distance. */
  readonly workaround?: (b: Builder, second: Instr) => void;
  /** The workaround goes after the later instruction instead. */
  readonly follows?: boolean;
}

/** The distance of a hazard that time does not end. */
const LASTING = Infinity;

const isScalar = (reg: Reg): boolean => reg !== R.scc && reg !== R.mode && !isVectorWord(wordsOf(reg)[0]);
const isNamedScalar = (reg: Reg): boolean => isScalar(reg) && !registers.overlap(reg, R.exec);
const isVector = (reg: Reg): boolean => isVectorWord(wordsOf(reg)[0]);
const any = (): boolean => true;

function touches(mi: Instr, isDef: boolean, test: (reg: Reg) => boolean): boolean {
  for (let i = 0; i < mi.numOperands; i++)
    if (mi.reg(i) !== NO_REG && mi.isDef(i) === isDef && test(mi.reg(i))) return true;
  return false;
}

const writesScalar = (mi: Instr): boolean => touches(mi, true, isScalar);

const isCalled =
  (pattern: RegExp) =>
  (mi: Instr): boolean =>
    pattern.test(mi.opcode.name);

/** The earlier one writes a register of some sort that the later one reads. */
const feeds =
  (sort: (reg: Reg) => boolean) =>
  (first: Instr, second: Instr): boolean =>
    touches(first, true, (reg) => sort(reg) && reads(second, reg));
/** The later one writes what the earlier one reads. */
const overwrites =
  (sort: (reg: Reg) => boolean) =>
  (first: Instr, second: Instr): boolean =>
    feeds(sort)(second, first);
/** The later one reads or writes what the earlier one writes. */
const touchesResult = (first: Instr, second: Instr): boolean =>
  touches(first, true, (reg) => reads(second, reg) || writes(second, reg));
const sets =
  (reg: Reg) =>
  (first: Instr): boolean =>
    writes(first, reg);

const isDpp = (mi: Instr): boolean => formOf(mi.opcode)?.encoding === 'dpp';
const isSetter = ({ opcode }: Instr): boolean => opcode === Op.S_SETREG_B32 || opcode === Op.S_SETREG_IMM32_B32;
const readsLane = isCalled(/^V_READ(FIRST)?LANE/);
const isMatrix = ({ opcode }: Instr): boolean => isMfma(opcode);
const isTranscendental = isCalled(/^V_(RCP|RSQ|SQRT|LOG|EXP|SIN|COS)_/);
const hardwareRegister = (mi: Instr): number => mi.imm(1) & 63;
const setsSameRegister = (first: Instr, second: Instr): boolean =>
  isSetter(first) && hardwareRegister(first) === hardwareRegister(second);

/** More than two words of data are read a cycle late, unless an SGPR offset has delayed the store. */
function overwritesWideData(store: Instr, second: Instr): boolean {
  const data = store.opcode.mayStore ? regNamed(store, 'data') : NO_REG;
  return wordsOf(data).length > 2 && regNamed(store, 'soffset') === NO_REG && writes(second, data);
}

/** After a page fault, a run of accesses of one kind is replayed from its start, so none may overwrite a source. */
function breaksReplay(first: Instr, second: Instr): boolean {
  if (feeds(any)(second, first)) return true;
  if (first.numDefs === 0) return false;
  return second.opcode.mayStore || feeds(any)(second, second) || feeds(any)(first, second) || feeds(any)(first, first);
}

const isVectorAlu = (mi: Instr): boolean => kindOf(mi.opcode) === Kind.VectorAlu;
const drainsStores = (mi: Instr): boolean => mi.opcode === Op.S_WAITCNT_VSCNT && mi.imm(1) === 0;
const drainStores = (b: Builder): unknown => b.insert(Op.S_WAITCNT_VSCNT, [R.sgpr_null, 0]);
/** The hardware drops V_NOP, so it takes a move that changes nothing. */
function moveSourceToItself(b: Builder, mi: Instr): void {
  const source = regNamed(mi, 'src0');
  b.insert(Op.V_MOV_B32_e32, [source, source]).setRegFlag(1, RegFlag.Undef);
}
const isSegmented = (mi: Instr): boolean => formOf(mi.opcode)?.encoding !== 'flat';

/** The two lie on either side of a branch. Every way into a block is taken for one. */
const acrossBranch = (first: Instr, second: Instr): boolean =>
  first.block !== second.block || !first.block.comesBefore(first, second);

/** The register from which it takes one bit for each lane. */
function maskOf(mi: Instr): Reg {
  if (mi.opcode.reads.includes(R.vcc)) return R.vcc;
  const i = operandsOf(mi.opcode).findIndex(({ kind, value }) => kind === 'use' && value === 'mask');
  return i < 0 ? NO_REG : mi.reg(i);
}

/** Most SGPRs never hold a lane mask, and a write to one of those needs no search. */
function findMaskWords(fn: MachineFunction): Set<Reg> {
  const words = new Set<Reg>();
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      const mask = isVectorAlu(mi) ? maskOf(mi) : NO_REG;
      if (mask !== NO_REG && isNamedScalar(mask)) for (const word of wordsOf(mask)) words.add(word);
    }
  }
  return words;
}

const writesMask = (mi: Instr): boolean =>
  touches(mi, true, (reg) => wordsOf(reg).some((word) => mi.fn.get(findMaskWords).has(word)));

/** `mi` writes every SGPR that `second` does, and so has been waited for in its place. */
const writesAllOf = (mi: Instr, second: Instr): boolean =>
  !touches(second, true, (reg) => isNamedScalar(reg) && !wordsOf(reg).every((word) => writes(mi, word)));

/** The second half of a wave reads its lane mask late, so that a reader of the next value may see the old one. */
const afterMaskRead = (second: number, dependency: number, affects: (mi: Instr) => boolean = any): Hazard => ({
  on: gfx11Wave64,
  first: Kind.VectorAlu,
  second,
  distance: LASTING,
  affects: (mi) => writesMask(mi) && affects(mi),
  conflicts: (first, later) => maskOf(first) !== NO_REG && writes(later, maskOf(first)),
  endsAt: (mi, _, later) => writesAllOf(mi, later),
  workaround: waitFor(dependency),
  follows: true,
});

/** It reads one VGPR that was written since `change`, and another that may have been written just before. */
function readsFromBothSides(change: Instr, mi: Instr): boolean {
  const sources = mi.regs(mi.numDefs).filter((reg) => reg !== NO_REG && isVector(reg));
  if (new Set(sources.flatMap(wordsOf)).size < 2) return false;
  for (let between = mi.prev; between !== change; between = between.prev) {
    if (!between) return true;
    if (isVectorAlu(between) && feeds(isVector)(between, mi)) return true;
  }
  return false;
}

/** It writes part of a register. For a packed instruction, the same bit says that it reads the high half. */
function writesPart(mi: Instr): boolean {
  const { opcode } = mi;

  const selector = opcode.operandIndex('dstSel');
  if (selector >= 0) return mi.imm(selector) !== SdwaSelect.Whole;
  return opcode.operandIndex('opSel') >= 0 && (mi.imm(opcode.operandIndex('mods0')) & Modifier.OpSelHigh) !== 0;
}

const isDot = isCalled(/^V_DOT/);
/** A chain of one kind of dot product hands its sum on at once. */
const onlyAccumulates = (first: Instr, second: Instr): boolean =>
  first.opcode === second.opcode && ['src0', 'src1'].every((name) => regNamed(second, name) !== first.reg(0));

/** The most passes that a matrix product of some size takes. One of doubles counts as the next size. */
const PASSES: readonly (readonly [shape: RegExp, passes: number])[] = [
  [/^V_MFMA_[FI]32_4X4X/, 2],
  [/^V_S?MFMAC?_([FI]32_16X16|F64_4X4)X/, 8],
  [/^V_S?MFMAC?_([FI]32_32X32|F64_16X16)X/, 16],
];

const addendOf = (mi: Instr): Reg => regNamed(mi, mi.opcode.operandIndex('old') < 0 ? 'src2' : 'old');

/** A run of one product on one sum needs no pause, unless it is of the smallest size. */
const continuesSum = (first: Instr, second: Instr): boolean =>
  first.opcode === second.opcode &&
  !first.opcode.name.includes('_4X4X') &&
  addendOf(second) === first.reg(0) &&
  ['src0', 'src1'].every((name) => !registers.overlap(regNamed(second, name), first.reg(0))) &&
  (second.opcode.operandIndex('old') < 0 || !registers.overlap(regNamed(second, 'src2'), first.reg(0)));

function overwritesAddend(first: Instr, second: Instr): boolean {
  const addend = addendOf(first);
  return addend !== NO_REG && !isMatrix(second) && writes(second, addend);
}

/** A call or a return hands on registers, to code that knows nothing of the product. */
const afterProduct = ([shape, passes]: (typeof PASSES)[number]): Hazard => ({
  on: gfx90a,
  first: Kind.VectorAlu,
  second: Kind.VectorAlu | Kind.VectorMemory | Kind.DataShare | Kind.ScalarAlu,
  distance: passes + 4,
  affects: (mi) => mi.fn.get(hasMatrixProducts),
  conflicts: (first, second) =>
    shape.test(first.opcode.name) &&
    (leavesFunction(second) ||
      (touchesResult(first, second) && !continuesSum(first, second)) ||
      overwritesAddend(first, second)),
});

const leavesFunction = ({ opcode }: Instr): boolean => opcode.isCall || opcode.isReturn;
const isDoubleProduct = isCalled(/^V_MFMA_F64/);

const gfx6 = between(Gen.GFX6, Gen.GFX6);
const gfx10_1: Availability = ({ gen, isGfx10_3 }) => gen === Gen.GFX10 && !isGfx10_3;
const gfx11 = between(Gen.GFX11, Gen.GFX11);
const gfx11Wave64: Availability = (gpu) => gfx11(gpu) && gpu.waveSize === 64;
const withMatrixUnit: Availability = ({ cdna }) => cdna === 1;
const [gfx90a, gfx940] = [sinceCdna(2), sinceCdna(3)];
const replays: Availability = (gpu) => gpu.xnack;

const { ScalarAlu, Control, ScalarMemory, VectorAlu, VectorMemory, DataShare } = Kind;

// prettier-ignore
export const HAZARDS: readonly Hazard[] = [
  { on: gfx6, first: VectorAlu, second: ScalarMemory, distance: 4, conflicts: feeds(isScalar) },
  { on: gfx6, first: ScalarAlu, second: ScalarMemory, distance: 4, affects: isCalled(/^S_BUFFER/), conflicts: feeds(isScalar) },
  { on: only8And9, first: VectorAlu, second: VectorMemory, distance: 5, conflicts: feeds(isScalar) },
  { on: only8And9, first: VectorAlu | VectorMemory | DataShare, second: VectorAlu, distance: 2, affects: isDpp, conflicts: feeds(isVector) },
  { on: only8And9, first: VectorAlu, second: VectorAlu, distance: 5, affects: isDpp, conflicts: sets(R.exec) },
  { on: until9, first: VectorAlu, second: VectorAlu, distance: 4, conflicts: sets(R.vcc),
    affects: ({ opcode }) => opcode === Op.V_DIV_FMAS_F32_e64 || opcode === Op.V_DIV_FMAS_F64_e64 },
  { on: until9, first: VectorAlu, second: VectorAlu, distance: 4, conflicts: (first, second) => writes(first, regNamed(second, 'src1')),
    affects: (mi) => (mi.opcode === Op.V_READLANE_B32 || mi.opcode === Op.V_WRITELANE_B32) && mi.isReg(2) },
  { on: until9, first: ScalarAlu, second: ScalarAlu, distance: 2, affects: (mi) => mi.opcode === Op.S_GETREG_B32, conflicts: setsSameRegister },
  { on: until7, first: ScalarAlu, second: ScalarAlu, distance: 1, affects: isSetter, conflicts: setsSameRegister },
  { on: only8And9, first: ScalarAlu, second: ScalarAlu, distance: 2, affects: isSetter, conflicts: setsSameRegister },
  { on: between(Gen.GFX7, Gen.GFX9), first: VectorMemory, second: VectorAlu, distance: 1, conflicts: overwritesWideData },
  { on: between(Gen.GFX9, Gen.GFX9), first: ScalarAlu, second: ScalarAlu | VectorAlu, distance: 1, conflicts: sets(R.m0),
    affects: (mi) => mi.opcode.reads.includes(R.m0) && /^(S_MOVREL|V_INTERP)/.test(mi.opcode.name) },
  { on: only8And9, first: ScalarAlu, second: Control | DataShare, distance: 1, conflicts: sets(R.m0),
    affects: (mi) => (kindOf(mi.opcode) === Control ? mi.opcode.reads.includes(R.m0) : reachesGds(mi)) },
  ...[ScalarMemory, VectorMemory].map((kind): Hazard => (
    { on: replays, first: kind, second: kind, distance: LASTING, conflicts: breaksReplay,
      endsAt: (mi) => !(kindOf(mi.opcode) & kind), workaround: (b) => b.insert(Op.S_NOP, [0]) })),

  // The matrix unit. Its longest operation takes 16 passes, and all are treated as that one.
  { on: withMatrixUnit, first: VectorAlu, second: VectorAlu, distance: 3, affects: isCalled(/^V_(MFMA|ACCVGPR)/),
    conflicts: (first, second) => feeds(isVector)(first, second) || (isAgprWord(second.reg(0)) && writes(first, second.reg(0))) },
  { on: withMatrixUnit, first: VectorAlu, second: VectorMemory | DataShare, distance: 1, conflicts: isCalled(/^V_ACCVGPR/) },
  { on: withMatrixUnit, first: VectorAlu, second: VectorAlu, distance: 4, affects: isCalled(/^V_(MFMA|ACCVGPR_WRITE)/), conflicts: sets(R.exec) },
  { on: withMatrixUnit, first: VectorAlu, second: VectorAlu, distance: 18, affects: isCalled(/^V_(MFMA|ACCVGPR)/),
    conflicts: (first, second) => isMatrix(first) && touchesResult(first, second) },
  { on: withMatrixUnit, first: VectorAlu, second: VectorAlu, distance: 13, affects: isCalled(/^V_ACCVGPR_WRITE/),
    conflicts: (first, second) => isMatrix(first) && overwrites(isVector)(first, second) },
  { on: withMatrixUnit, first: VectorAlu, second: VectorMemory | DataShare, distance: 2,
    conflicts: (first, second) => isAgprWord(first.reg(1)) && feeds(isVector)(first, second) },

  { on: gfx90a, first: VectorAlu, second: VectorAlu | VectorMemory | DataShare, distance: 3,
    conflicts: (first, second) => isDot(first) && touchesResult(first, second) && !onlyAccumulates(first, second) },
  ...PASSES.map(afterProduct),
  { on: gfx90a, first: VectorAlu, second: VectorAlu, distance: 4, affects: isMatrix, conflicts: sets(R.exec) },
  { on: gfx90a, first: VectorAlu, second: VectorAlu, distance: 2, affects: isMatrix, conflicts: (first, second) => !isMatrix(first) && feeds(isVector)(first, second) },
  { on: gfx90a, first: VectorAlu, second: VectorAlu | VectorMemory | DataShare, distance: 2, conflicts: isDoubleProduct,
    affects: (mi) => kindOf(mi.opcode) !== VectorAlu || /^V_FMAC?_F64/.test(mi.opcode.name) },
  { on: gfx940, first: VectorMemory, second: VectorAlu, distance: 2, conflicts: overwritesWideData },
  { on: gfx940, first: VectorAlu, second: VectorAlu, distance: 1,
    conflicts: (first, second) => (isTranscendental(first) && !isTranscendental(second) && feeds(isVector)(first, second)) ||
      (writesPart(first) && touchesResult(first, second)) },
  { on: gfx940, first: VectorAlu, second: VectorAlu, distance: 2, conflicts: feeds(isNamedScalar) },
  { on: gfx940, first: VectorAlu, second: VectorAlu, distance: 2, affects: (mi) => mi.regs(mi.numDefs, mi.numExplicit).some((reg) => reg !== NO_REG && registers.overlap(reg, R.exec)),
    conflicts: sets(R.exec) },
  { on: gfx940, first: VectorAlu, second: VectorAlu, distance: 1, affects: readsLane, conflicts: feeds(isVector) },
  { on: gfx940, first: VectorAlu, second: VectorAlu, distance: 4, affects: isCalled(/^V_(READ(FIRST)?|WRITE)LANE/), conflicts: sets(R.exec) },

  { on: gfx10_1, first: VectorMemory | DataShare, second: ScalarAlu | ScalarMemory, distance: LASTING, affects: writesScalar,
    conflicts: overwrites(isScalar), workaround: waitFor(Dependency.VectorSources),
    endsAt: (mi) => isVectorAlu(mi) || waitsFor(mi, Dependency.VectorSources) || (mi.opcode === Op.S_WAITCNT && mi.imm(0) === 0) },
  { on: gfx10_1, first: ScalarMemory, second: VectorAlu, distance: LASTING, affects: writesScalar,
    conflicts: overwrites(isScalar), workaround: (b) => b.insert(Op.S_MOV_B32, [R.sgpr_null, 0n]),
    endsAt: (mi, { gen }) => mi.opcode === Op.S_WAITCNT ? decodeLimits(mi.imm(0), gen)[Counter.Lgkm] === 0
      : kindOf(mi.opcode) === ScalarAlu && !mi.opcode.name.startsWith('S_WAITCNT') },
  { on: gfx10_1, first: ~VectorAlu, second: VectorAlu, distance: LASTING, affects: sets(R.exec),
    conflicts: (first) => reads(first, R.exec), workaround: waitFor(Dependency.ScalarResults),
    endsAt: (mi) => waitsFor(mi, Dependency.ScalarResults) || (isVectorAlu(mi) && !readsLane(mi) && touches(mi, true, isNamedScalar)) },
  { on: gfx10_1, first: DataShare, second: VectorMemory, distance: LASTING, conflicts: acrossBranch,
    workaround: drainStores, endsAt: (mi) => drainsStores(mi) || ((kindOf(mi.opcode) & VectorMemory) !== 0 && isSegmented(mi)) },
  { on: gfx10_1, first: VectorMemory, second: DataShare, distance: LASTING, conflicts: acrossBranch,
    workaround: drainStores, endsAt: (mi) => drainsStores(mi) || kindOf(mi.opcode) === DataShare },
  { on: (gpu) => gfx10_1(gpu) || since11(gpu), first: VectorAlu, second: VectorAlu, distance: LASTING, affects: isCalled(/^V_PERMLANE/),
    conflicts: sets(R.exec), workaround: moveSourceToItself, endsAt: (mi) => isVectorAlu(mi) && !mi.opcode.name.startsWith('V_NOP') },
  { on: between(Gen.GFX10, Gen.GFX10), first: VectorMemory, second: Control, distance: 3, affects: (mi) => mi.opcode === Op.S_DENORM_MODE,
    conflicts: isCalled(/_ATOMIC_(F|M.._F64)/), endsAt: (mi) => isVectorAlu(mi) || mi.opcode.name.startsWith('S_WAITCNT') },

  // Before GFX11.5, the result of a transcendental is not ready for five more vector instructions.
  { on: (gpu) => gfx11(gpu) && !gpu.hasScalarFloats, first: VectorAlu, second: VectorAlu, distance: 6, counts: VectorAlu, workaround: waitFor(Dependency.VectorResults),
    conflicts: (first, second) => isTranscendental(first) && feeds(isVector)(first, second),
    endsAt: waitsForVectorResults },
  // In a wave of 64 lanes, a result may be forwarded to one half only if EXEC has changed since it was computed.
  { on: gfx11Wave64, first: ScalarAlu, second: VectorAlu, distance: 8, counts: VectorAlu, workaround: waitFor(Dependency.VectorResults),
    conflicts: (first, second) => writes(first, R.exec) && readsFromBothSides(first, second),
    endsAt: waitsForVectorResults },
  { on: since11, first: VectorAlu, second: VectorAlu, distance: 1, counts: VectorAlu, affects: (mi) => isWmma(mi.opcode),
    workaround: (b) => b.insert(Op.V_NOP_e32, []),
    conflicts: (first, second) => isWmma(first.opcode) && second.opcode.operands.some(({ kind, tiedTo }, i) => kind === 'use' && !tiedTo && writes(first, second.reg(i))) },
  afterMaskRead(ScalarAlu, Dependency.ScalarResults),
  afterMaskRead(VectorAlu, Dependency.VccResults, sets(R.vcc)),
  afterMaskRead(VectorAlu, Dependency.MaskResults, (mi) => !writes(mi, R.vcc)),
];
