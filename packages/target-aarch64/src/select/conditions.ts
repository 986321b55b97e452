// What reads a condition: branches, selects, and conditions as values.
import { type Block, type Builder, G, type Instr, IntPredicate, type Reg } from '@gisel/core';
import { type Emitter, P, type SelectionRule, conditionDef, out, rule } from '@gisel/core/target';
import { type Sized, op, sized } from '../instructions/index.js';
import { Shift, invert } from '../instructions/operands.js';
import { fprBank, zeroOf } from '../registers.js';
import { runOf } from './bit-fields.js';
import { compare, isComparison, isCondition, setFlags } from './comparisons.js';
import { MAX_DEPTH, bigConstantIn, bitsIn, constantIn, onIntegers, onlyFor, orZero } from './operands.js';

const [CSET, CSEL, CSINC, CSINV, CSNEG] = ['CSET?', 'CSEL?', 'CSINC?', 'CSINV?', 'CSNEG?'].map((name) => sized(name));
const [CBZ, CBNZ, TBZ, TBNZ] = ['CBZ?', 'CBNZ?', 'TBZ?', 'TBNZ?'].map((name) => sized(name));
const [FCSEL, AND] = [sized('FCSEL?', 'SD'), sized('AND?rs')];

const value: Emitter = (b, { root }) => void b.insert(CSET(root.type(0).bits), [root.reg(0), compare(b, root, root)]);

/** The same bit, in what `reg` was shifted, extended or cut from. */
function bitBefore(user: Instr, reg: Reg, bit: number, depth = MAX_DEPTH): readonly [Reg, number] {
  const def = depth > 0 ? onlyFor(user, reg) : undefined;
  let moved = NaN;
  if (def?.opcode === G.SEXT_INREG) moved = Math.min(bit, def.imm(2) - 1);
  else if (def?.opcode === G.LSHR || def?.opcode === G.ASHR) moved = bit + constantIn(def, def.reg(2));
  else if (def?.opcode === G.TRUNC || def?.opcode === G.ZEXT || def?.opcode === G.ANYEXT) moved = bit;
  return def && moved >= 0 && moved < def.type(1).bits ? bitBefore(user, def.reg(1), moved, depth - 1) : [reg, bit];
}

function branchOnBit(b: Builder, root: Instr, reg: Reg, bit: number, isSet: boolean, target: Block): void {
  const [source, place] = bitBefore(root, reg, bit);
  b.insert((isSet ? TBNZ : TBZ)(bitsIn(b, source)), [source, place, target]);
}

/** Returns false if a mask makes `tst` the better way. */
function branchOnZero(b: Builder, root: Instr, reg: Reg, isZero: boolean, target: Block): boolean {
  const bits = bitsIn(b, reg);
  const def = onlyFor(root, reg);
  const run = def?.opcode === G.AND ? runOf(bigConstantIn(def, def.reg(2)), bits) : undefined;
  if (def && run && run[1] === run[0] + 1) branchOnBit(b, root, def.reg(1), run[0], !isZero, target);
  else if (def?.opcode === G.AND) return false;
  else b.insert((isZero ? CBZ : CBNZ)(bits), [reg, target]);
  return true;
}

/** Core finds that a test of such a bit repeats what the flags hold. */
function isOverflow(root: Instr, reg: Reg, depth = MAX_DEPTH): boolean {
  const def = root.fn.regs.def(reg);
  if (def?.block !== root.block || depth === 0) return false;
  return def.opcode === G.AND
    ? constantIn(def, def.reg(2)) === 1 && isOverflow(root, def.reg(1), depth - 1)
    : def.opcode.roles[1] === 'carry' && def.reg(1) === reg;
}

function branchWithoutFlags(b: Builder, root: Instr, target: Block): boolean {
  const def = conditionDef(root, root.reg(0));
  if (isOverflow(root, root.reg(0))) return false;
  if (def?.opcode !== G.ICMP)
    return !(def && (isComparison(def) || isCondition(def))) && branchOnZero(b, root, root.reg(0), false, target);
  const { eq, slt, sge, sgt, sle } = IntPredicate;
  const [predicate, x, constant] = [def.object(1, 'predicate'), def.reg(2), constantIn(def, def.reg(3))];
  if (predicate.isEquality) return constant === 0 && branchOnZero(b, root, x, predicate === eq, target);
  const [negative, other] = constant === 0 ? [slt, sge] : constant === -1 ? [sle, sgt] : [];
  if (predicate !== negative && predicate !== other) return false;
  branchOnBit(b, root, x, bitsIn(b, x) - 1, predicate === negative, target);
  return true;
}

const branch: Emitter = (b, { root }) => {
  const target = root.object(1, 'block');
  if (!branchWithoutFlags(b, root, target)) b.insert(op('Bcc'), [setFlags(b, root, root.reg(0)), target]);
};

/** An instruction that makes `reg` from its last source where its condition fails, and that source. */
function selectFormOf(user: Instr, reg: Reg, other: Reg): readonly [Sized, Reg] | undefined {
  const [constant, known] = [bigConstantIn(user, reg), bigConstantIn(user, other)];
  if (constant === 1n || constant === -1n) return [constant > 0n ? CSINC : CSINV, zeroOf(user.type(0).bits)];
  if (known !== undefined && constant === known + 1n) return [CSINC, orZero(user, other)];
  const def = onlyFor(user, reg);
  if (def?.opcode === G.SUB) return constantIn(def, def.reg(1)) === 0 ? [CSNEG, def.reg(2)] : undefined;
  if (def?.opcode === G.XOR) return constantIn(def, def.reg(2)) === -1 ? [CSINV, def.reg(1)] : undefined;
  const isSum = def?.opcode === G.ADD || def?.opcode === G.PTR_ADD;
  return isSum && constantIn(def, def.reg(2)) === 1 ? [CSINC, def.reg(1)] : undefined;
}

/** `x < 0 ? y : 0` */
function maskBySign(b: Builder, root: Instr): boolean {
  const [[result, condition, ifTrue, ifFalse], { bits }] = [root.regs(0), root.type(0)];
  const def = onlyFor(root, condition);
  const testsSign =
    def?.opcode === G.ICMP && def.object(1, 'predicate') === IntPredicate.slt && constantIn(def, def.reg(3)) === 0;
  if (!testsSign || def.type(2).bits !== bits || constantIn(root, ifFalse) !== 0) return false;
  b.insert(AND(bits), [result, ifTrue, def.reg(2), Shift.ASR + bits - 1]);
  return true;
}

const select: Emitter = (b, { root }) => {
  if (maskBySign(b, root)) return;
  const [result, condition, ifTrue, ifFalse] = root.regs(0);
  const ofFalse = selectFormOf(root, ifFalse, ifTrue);
  const ofTrue = ofFalse ? undefined : selectFormOf(root, ifTrue, ifFalse);
  const [opcode, last] = ofFalse ?? ofTrue ?? [CSEL, orZero(root, ifFalse)];
  const holds = invert(setFlags(b, root, condition), ofTrue !== undefined);
  b.insert(opcode(root.type(0).bits), [result, orZero(root, ofTrue ? ifFalse : ifTrue), last, holds]);
};

const selectFloat: Emitter = (b, { root }) => {
  const [result, condition, ifTrue, ifFalse] = root.regs(0);
  b.insert(FCSEL(root.type(0).bits), [result, ifTrue, ifFalse, setFlags(b, root, condition)]);
};

export function conditionRules(): SelectionRule[] {
  const [target, x] = [P.object('target'), P.reg('x')];
  return [
    ...onIntegers(value, G.ICMP, G.FCMP),
    ...onIntegers(select, G.SELECT),
    rule(P.op(G.SELECT, [], { bank: fprBank, type: ({ bits }) => bits <= 64 }), selectFloat),
    rule(P.op(G.BRCOND), branch),
    rule(P.op(G.BR, [target]), out(op('B'), target)),
    rule(P.op(G.BRINDIRECT, [x]), out(op('BR'), x)),
  ];
}
