// Logic, shifts, casts and counts of bits.
import { type Builder, G, type Instr, type Opcode, Pseudo, type Reg, s32, s64 } from '@gisel/core';
import { type Emitter, P, type SelectionRule, allOnes, narrowClass, out, rule } from '@gisel/core/target';
import { fitsLogical } from '../instructions/immediates.js';
import { WHOLE, op, sized } from '../instructions/index.js';
import { Shift } from '../instructions/operands.js';
import { fpr16, fpr32, fpr64, generalClassOf, gprBank, sub16, sub32 } from '../registers.js';
import { direct } from './arithmetic.js';
import { fieldOf, isOneMove, moveBitField } from './bit-fields.js';
import { isCondition, setFlags } from './comparisons.js';
import { MAX_DEPTH, bigConstantIn, constantIn, nearby, onIntegers, onlyFor, resized, shiftedIn } from './operands.js';

const [MVN, EXTR, BFI, BFXIL, CSET] = ['MVN?', 'EXTR?', 'BFI?', 'BFXIL?', 'CSET?'].map((name) => sized(name));
const [RBIT, CLZ, ROR_BY_CONSTANT] = ['RBIT?', 'CLZ?', 'ROR?i'].map((name) => sized(name));

function invertedIn(user: Instr, reg: Reg): Reg | undefined {
  const def = nearby(user, reg);
  return def?.opcode === G.XOR && constantIn(def, def.reg(2)) === -1 ? def.reg(1) : undefined;
}

function logic(stem: string, inverting: string): (b: Builder, root: Instr) => void {
  const [withMask, plain, inverted] = [`${stem}?ri`, `${stem}?rs`, `${inverting}?rs`].map((name) => sized(name));
  return (b, root) => {
    const [[result, x, y], { bits }] = [root.regs(0), root.type(0)];
    const mask = bigConstantIn(root, y);
    const gain = (reg: Reg): number => (invertedIn(root, reg) ? 2 : shiftedIn(root, reg, true) ? 1 : 0);
    if (isCondition(root)) b.insert(CSET(bits), [result, setFlags(b, root, result)]);
    else if (mask !== undefined && fitsLogical(mask, bits)) b.insert(withMask(bits), [result, x, mask]);
    else {
      const [first, last] = gain(x) > gain(y) ? [y, x] : [x, y];
      const source = invertedIn(root, last) ?? last;
      const shifted = shiftedIn(root, source, true);
      b.insert((source === last ? plain : inverted)(bits), [result, first, shifted?.reg ?? source, shifted?.by ?? 0]);
    }
  };
}

const [AND, ORR, EOR] = [logic('AND', 'BIC'), logic('ORR', 'ORN'), logic('EOR', 'EON')];

/** `(high << n) | (low >> (bits - n))` */
function extractFromPair(b: Builder, root: Instr, x: Reg, y: Reg): boolean {
  const [high, low] = [shiftedIn(root, x), shiftedIn(root, y)];
  const { bits } = root.type(0);
  if (!high || !low || high.by === 0 || high.by >= bits || low.by !== Shift.LSR + bits - high.by) return false;
  b.insert(EXTR(bits), [root.reg(0), high.reg, low.reg, bits - high.by]);
  return true;
}

/** `(rest & ~mask) | field` */
function insertField(b: Builder, root: Instr, x: Reg, y: Reg): boolean {
  const [rest, inserted] = [onlyFor(root, x), onlyFor(root, y)];
  const { bits } = root.type(0);
  const kept = rest?.opcode === G.AND ? bigConstantIn(rest, rest.reg(2)) : undefined;
  if (!rest || !inserted || kept === undefined) return false;
  const field = fieldOf(inserted, (each) => {
    const fillsHole = BigInt.asUintN(bits, ~kept) === allOnes(each.width) << BigInt(each.position);
    return fillsHole && isOneMove(each) && !each.isSigned && each.lsb + each.width <= bits;
  });
  if (!field) return false;
  const { source, lsb, position, width } = field;
  b.insert((position > 0 ? BFI : BFXIL)(bits), [
    root.reg(0),
    rest.reg(1),
    resized(b, source, bits),
    lsb + position,
    width,
  ]);
  return true;
}

const and: Emitter = (b, { root }) => {
  if (isCondition(root) || !moveBitField(b, root)) AND(b, root);
};

const or: Emitter = (b, { root }) => {
  const [, x, y] = root.regs(0);
  if (![extractFromPair, insertField].some((form) => form(b, root, x, y) || form(b, root, y, x))) ORR(b, root);
};

const xor: Emitter = (b, { root }) => {
  const shifted = shiftedIn(root, root.reg(1), true);
  if (constantIn(root, root.reg(2)) !== -1) EOR(b, root);
  else b.insert(MVN(root.type(0).bits), [root.reg(0), shifted?.reg ?? root.reg(1), shifted?.by ?? 0]);
};

/** The processor reads only the low bits of an amount, so a mask or an extension of it may go. */
function bareAmount(user: Instr, reg: Reg, bits: number, depth = MAX_DEPTH): Reg {
  const def = depth > 0 ? user.fn.regs.def(reg) : undefined;
  const keepsLowBits =
    def?.opcode === G.AND &&
    (Number(BigInt.asUintN(6, bigConstantIn(def, def.reg(2)) ?? 0n)) & (bits - 1)) === bits - 1;
  const isCast = def?.opcode === G.ZEXT || def?.opcode === G.SEXT;
  return (keepsLowBits || isCast) && nearby(user, reg) ? bareAmount(user, def.reg(1), bits, depth - 1) : reg;
}

function shift(name: string): Emitter {
  const byRegister = sized(name);
  return (b, { root }) => {
    const [[result, x, amount], { bits }] = [root.regs(0), root.type(0)];
    const known = root.opcode === G.ROTR ? bigConstantIn(root, amount) : undefined;
    if (known !== undefined) b.insert(ROR_BY_CONSTANT(bits), [result, x, Number(known & BigInt(bits - 1))]);
    else if (!moveBitField(b, root))
      b.insert(byRegister(bits), [result, x, resized(b, bareAmount(root, amount, bits), bits)]);
  };
}

const extend: Emitter = (b, { root }) => {
  if (!moveBitField(b, root)) b.copy(root.reg(0), root.reg(1));
};

const trailingZeros: Emitter = (b, { root }) => {
  const { bits } = root.type(0);
  b.insert(CLZ(bits), [root.reg(0), b.insert(RBIT(bits), [generalClassOf(bits), root.reg(1)]).reg(0)]);
};

/** Only the vector unit counts ones. */
const popCount: Emitter = (b, { root }) => {
  const isWide = root.type(0).bits === 64;
  const whole = isWide ? root.reg(1) : b.insert(op(`MOVWr${WHOLE}`), [generalClassOf(64), root.reg(1)]).reg(0);
  const counts = b.insert(op('CNTv8b'), [fpr64, b.insert(op('FMOVDX'), [fpr64, whole]).reg(0)]).reg(0);
  const sum = b.insert(op('UADDLVv8br'), [fpr16, counts]).reg(0);
  narrowClass(b.fn, root.reg(0), generalClassOf(root.type(0).bits));
  const moved = b.insert(op('FMOVWS'), [
    generalClassOf(32),
    b.insert(Pseudo.SUBREG_TO_REG, [fpr32, 0, sum, sub16]).reg(0),
  ]);
  b.insert(op(`ANDWri${isWide ? WHOLE : ''}`), [root.reg(0), moved.reg(0), 0xff]);
};

const DIRECT: readonly (readonly [Opcode, string])[] = [
  [G.BSWAP, 'REV?'],
  [G.BITREVERSE, 'RBIT?'],
  [G.CTLZ, 'CLZ?'],
  [G.CTLZ_ZERO_UNDEF, 'CLZ?'],
];

export function logicRules(): SelectionRule[] {
  const x = P.reg('x');
  return [
    rule(P.trunc(x, { bank: gprBank, type: s32 }), out(Pseudo.EXTRACT_SUBREG, x, sub32)),
    rule(P.anyext(x, { bank: gprBank, type: s64 }), out(Pseudo.SUBREG_TO_REG, 0, x, sub32)),
    ...onIntegers(extend, G.ZEXT, G.SEXT, G.SEXT_INREG),
    ...onIntegers(and, G.AND),
    ...onIntegers(or, G.OR),
    ...onIntegers(xor, G.XOR),
    ...onIntegers(shift('LSL?'), G.SHL),
    ...onIntegers(shift('LSR?'), G.LSHR),
    ...onIntegers(shift('ASR?'), G.ASHR),
    ...onIntegers(shift('ROR?'), G.ROTR),
    ...onIntegers(trailingZeros, G.CTTZ, G.CTTZ_ZERO_UNDEF),
    ...onIntegers(popCount, G.CTPOP),
    ...DIRECT.flatMap(([root, name]) => onIntegers(direct(sized(name)), root)),
  ];
}
