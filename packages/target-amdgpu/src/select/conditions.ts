// Booleans. A uniform one is a word that passes through SCC; a divergent one is a lane mask, with a bit for each lane.
import {
  type Block,
  type Builder,
  G,
  type Instr,
  InstrFlag,
  type MachineFunction,
  type Opcode,
  type Predicate,
  Pseudo,
  type Reg,
  isVirtual,
  s1,
  s32,
} from '@gisel/core';
import { type Emitter, type Match, P, type RegClass, type SelectionRule, out, rule } from '@gisel/core/target';
import { hasScalarComparison } from '../banks/conditions.js';
import { comparesScalarFloats } from '../banks/floats.js';
import type { Gpu } from '../gpu.js';
import { comparisonName } from '../instructions/comparisons.js';
import { Op, isAvailable, opcodeNamed } from '../instructions/index.js';
import { SCALAR_CONDITIONS } from '../instructions/scalar.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { usesWholeWave } from '../whole-wave/uses.js';
import {
  constantIn,
  definesMask,
  emit,
  emitIgnoringScc,
  forWave,
  gpuFor,
  inSgpr,
  inVgpr,
  isLaneMask,
  isSgpr,
  ofBits,
  type On,
  same,
  scalarConstant,
  scalarFloatTypes,
  upToBits,
  x,
  y,
  z,
} from './common.js';
import { floatSource } from './modifiers.js';

const copiesValueToMask = ({ fn, root }: Match): boolean =>
  isLaneMask(fn, root.reg(0)) && isVirtual(root.reg(1)) && !isLaneMask(fn, root.reg(1));

/** Unless a user has asked for a class, `reg` gets the widest that can hold it. */
function unlessConstrained({ fn }: Builder, reg: Reg, regClass: RegClass): Reg {
  if (!fn.regs.regClass(reg)) fn.regs.setClass(reg, regClass);
  return reg;
}

/** Only the lowest bit of the value counts. */
const valueToMask: Emitter = (b, { fn, root }) => {
  const mask = unlessConstrained(b, root.reg(0), gpuFor(b).anyMaskClass);
  const value = root.reg(1);
  const constant = constantIn(fn, value);
  if (constant !== undefined) {
    emit(b, forWave(gpuFor(b), Op.S_MOV_B32, Op.S_MOV_B64), mask, constant & 1n ? -1n : 0n);
    return;
  }
  const bit = isSgpr(fn, value)
    ? emitIgnoringScc(b, Op.S_AND_B32, RC.sreg_32, 1n, value)
    : emit(b, Op.V_AND_B32_e32, RC.vgpr_32, 1n, value);
  emit(b, Op.V_CMP_NE_U32_e64, mask, 0n, bit);
};

/** The opcode for each predicate and size, found by name once. */
function comparisonTable(nameOf: (predicate: Predicate, bits: number) => string): (mi: Instr) => Opcode {
  const known = new Map<Predicate, Opcode[]>();
  return (mi) => {
    const predicate = mi.object(1, 'predicate');
    const { bits } = mi.type(2);
    let bySize = known.get(predicate);
    if (!bySize) known.set(predicate, (bySize = []));
    return (bySize[bits >> 5] ??= opcodeNamed(nameOf(predicate, bits)));
  };
}

const compareToWord =
  (opcodeFor: (mi: Instr) => Opcode): Emitter =>
  (b, { root }) => {
    emit(b, opcodeFor(root), root.reg(2), root.reg(3));
    b.copy(root.reg(0), R.scc);
  };

function integerComparisons(gpu: Gpu, root: Opcode): SelectionRule[] {
  const scalar = comparisonTable((predicate, bits) => `S_CMP_${SCALAR_CONDITIONS.get(predicate) ?? ''}${bits}`);
  const vector = comparisonTable(comparisonName);
  const sizes = gpu.has16BitInsts ? [16, 32, 64] : [32, 64];

  const toMask: Emitter = (b, { root }) => {
    emit(b, vector(root), unlessConstrained(b, root.reg(0), gpu.anyMaskClass), root.reg(2), root.reg(3));
  };

  return [
    rule(P.op(root), toMask, (m) => definesMask(m) && sizes.includes(m.root.type(2).bits)),
    rule(P.op(root, [], inSgpr()), compareToWord(scalar), (m) => !definesMask(m) && hasScalarComparison(m.root, gpu)),
  ];
}

function floatComparisons(gpu: Gpu, root: Opcode): SelectionRule[] {
  const opcodeFor = comparisonTable(comparisonName);
  const [left, right] = ['x', 'y'].map((name) => floatSource(name, scalarFloatTypes(gpu)));
  const compare: Emitter = (b, m) => {
    // GFX12 has dropped the comparisons that always or never hold.
    if (!isAvailable(opcodeFor(m.root), gpu)) {
      const holds = m.root.object(1, 'predicate').outcomes !== 0;
      emit(b, forWave(gpu, Op.S_MOV_B32, Op.S_MOV_B64), m.root.reg(0), holds ? gpu.exec : 0n);
      return;
    }
    const operands = [
      m.root.reg(0),
      m.int(left.modifiers),
      left.value(m, b),
      m.int(right.modifiers),
      right.value(m, b),
      0,
    ];
    b.insert(opcodeFor(m.root), operands, m.root.flags | InstrFlag.NoFloatExceptions);
  };
  const scalar = comparisonTable((predicate, bits) => comparisonName(predicate, bits).replace(/^V(.*)_e64$/, 'S$1'));

  const inScalarUnit = (m: Match): boolean => gpu.hasScalarFloats && !definesMask(m) && comparesScalarFloats(m.root);
  return [
    rule(P.op(root, [P.object('predicate'), left.term, right.term]), compare, definesMask),
    rule(P.op(root, [], inSgpr()), compareToWord(scalar), inScalarUnit),
  ];
}

/** The hardware numbers the classes as G_IS_FPCLASS does. */
function classTests(gpu: Gpu, root: Opcode): SelectionRule[] {
  const classes = P.int('classes');
  return scalarFloatTypes(gpu).map((type) => {
    const source = floatSource('x', type, { exact: true });
    const mask = (m: Match, b: Builder): Reg => scalarConstant(b, m.int(classes));
    const test = out(opcodeNamed(`V_CMP_CLASS_F${type.bits}_e64`), source.modifiers, source.value, mask);
    return rule(P.op(root, [source.term, classes]), test, definesMask);
  });
}

const scalarSelect =
  (opcode: Opcode): Emitter =>
  (b, { root }) => {
    b.copy(R.scc, root.reg(1));
    emit(b, opcode, root.reg(0), root.reg(2), root.reg(3));
  };

function selections(): SelectionRule[] {
  const [ifTrue, ifFalse] = ['y', 'z'].map((name) => floatSource(name, s32, { exact: true }));
  const byMask = ({ fn, root }: Match): boolean => isLaneMask(fn, root.reg(1));
  const byWord = (m: Match): boolean => !byMask(m);
  return [
    rule(P.select(x, y, z, inSgpr(upToBits(32))), scalarSelect(Op.S_CSELECT_B32), byWord),
    rule(P.select(x, y, z, inSgpr(ofBits(64))), scalarSelect(Op.S_CSELECT_B64), byWord),
    same(
      P.select(x, ifTrue.term, ifFalse.term, inVgpr(s32)),
      out(Op.V_CNDMASK_B32_e64, ifFalse.modifiers, ifFalse.value, ifTrue.modifiers, ifTrue.value, x),
      byMask,
    ),
    rule(P.select(x, y, z, inVgpr(upToBits(32))), out(Op.V_CNDMASK_B32_e64, 0, z, 0, y, x), byMask),
  ];
}

/** How many instructions `isZeroInInactiveLanes` looks at. */
const SEARCH_LIMIT = 16;

/** A comparison writes 0 for the lanes that are not active, and logic on such masks keeps it so. */
function isZeroInInactiveLanes({ regs }: MachineFunction, mask: Reg, block?: Block): boolean {
  const pending = [mask];
  for (let i = 0; i < pending.length; i++) {
    const def = regs.def(pending[i]);
    if (!def || i === SEARCH_LIMIT || (block && def.block !== block)) return false;
    const { opcode } = def;
    if (opcode === G.COPY) pending.push(def.reg(1));
    else if (opcode === G.AND || opcode === G.OR || opcode === G.XOR) pending.push(def.reg(1), def.reg(2));
    else if (opcode !== G.ICMP && opcode !== G.FCMP && def.intrinsic !== 'llvm.amdgcn.class') return false;
  }
  return true;
}

/** `mask` with the bits of inactive lanes cleared. Where it matters which lanes those are, give the `block`. */
export function inActiveLanes(b: Builder, mask: Reg, block?: Block): Reg {
  const gpu = gpuFor(b);
  if (isZeroInInactiveLanes(b.fn, mask, block) && !usesWholeWave(b.fn)) return mask;
  return emitIgnoringScc(b, forWave(gpu, Op.S_AND_B32, Op.S_AND_B64), gpu.anyMaskClass, mask, gpu.exec);
}

/** A branch on a lane mask is uniform here: divergent ones have become SI_IF and its kin. */
const branch: Emitter = (b, { fn, root }) => {
  const isMask = isLaneMask(fn, root.reg(0));
  const gpu = gpuFor(b);
  const condition = isMask ? inActiveLanes(b, root.reg(0)) : root.reg(0);
  b.copy(isMask ? gpu.vcc : R.scc, unlessConstrained(b, condition, isMask ? gpu.anyMaskClass : RC.sreg_32));
  emit(b, isMask ? Op.S_CBRANCH_VCCNZ : Op.S_CBRANCH_SCC1, root.object(1, 'block'));
};

const LOGIC = [
  [G.AND, 'AND'],
  [G.OR, 'OR'],
  [G.XOR, 'XOR'],
  [G.ADD, 'XOR'],
  [G.SUB, 'XOR'],
] as const;

export function conditionRules(on: On): void {
  on([Pseudo.COPY, G.TRUNC], (_, root) => [rule(P.op(root), valueToMask, copiesValueToMask)]);
  on(G.ICMP, integerComparisons);
  on(G.FCMP, floatComparisons);
  on(G.IS_FPCLASS, classTests);
  on(G.SELECT, selections);
  on(G.BRCOND, (_, root) => [rule(P.op(root), branch)]);
  on(G.XOR, (gpu) => [
    same(P.not(P.or(x, y, { oneUse: true }), { type: s1 }), out(Op[`S_NOR_B${gpu.waveSize}`], x, y), definesMask),
  ]);
  for (const [root, name] of LOGIC) {
    on(root, (gpu) => [
      same(P.op(root, [x, y], { type: s1 }), out(Op[`S_${name}_B${gpu.waveSize}`], x, y), definesMask),
      same(P.op(root, [x, y], inSgpr(s1)), out(Op[`S_${name}_B32`], x, y)),
    ]);
  }
}
