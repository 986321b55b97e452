// Sums, differences and products, with what each can do to its last source for free.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import {
  type Emitter,
  P,
  type SelectionRule,
  fitsSigned,
  fitsUnsigned,
  isPowerOf2,
  log2,
  rule,
} from '@gisel/core/target';
import { fitsArithmetic, moveImmediate } from '../instructions/immediates.js';
import { type Sized, op, sized } from '../instructions/index.js';
import { Condition, Extend } from '../instructions/operands.js';
import { constantOpcode } from '../instructions/pseudos.js';
import { WZR, generalClassOf, generalLetter, gpr32, gprBank } from '../registers.js';
import { ADD, ADDS, SUB, SUBS, insertArithmetic, isModified } from './forms.js';
import { isComparison, setFlags } from './comparisons.js';
import {
  bitsIn,
  constantIn,
  extensionBy,
  nearby,
  onIntegers,
  onlyFor,
  orZero,
  resized,
  shiftedIn,
} from './operands.js';

const [CINC, CSET, CSETM, CNEG, NEG] = ['CINC?', 'CSET?', 'CSETM?', 'CNEG?', 'NEG?'].map((name) => sized(name));

/** The low word of `reg`, if the rest only extends that. */
function wordIn(user: Instr, reg: Reg, extend: Extend): ((b: Builder) => Reg) | undefined {
  const constant = constantIn(user, reg);
  if ((extend === Extend.SXTW ? fitsSigned : fitsUnsigned)(constant, 32))
    return (b) => b.insert(constantOpcode(32), [gpr32, constant | 0]).reg(0);
  const def = user.fn.regs.def(reg);
  const extension = extensionBy(def);
  return extension?.by === extend.valueOf() && nearby(user, reg) ? (b) => resized(b, extension.reg, 32) : undefined;
}

// prettier-ignore
const LONG_FORMS = [['U', Extend.UXTW], ['S', Extend.SXTW]] as const;

/** Builds `mul`, `madd` or `msub`, or its long form. */
function insertProduct(b: Builder, stem: string, result: Reg, product: Instr, ...addend: Reg[]): void {
  const factors = product.regs(1);
  const { bits } = product.type(0);
  for (const [sign, extend] of bits === 64 ? LONG_FORMS : []) {
    const [x, y] = factors.map((reg) => wordIn(product, reg, extend));
    if (!x || !y) continue;
    b.insert(op(`${sign}${stem}LX`), [result, x(b), y(b), ...addend]);
    return;
  }
  b.insert(op(stem + generalLetter(bits)), [result, ...factors, ...addend]);
}

const multiply: Emitter = (b, { root }) => {
  const [[result, x, y], { bits }] = [root.regs(0), root.type(0)];
  const factor = constantIn(root, y);
  const isSmall = Math.abs(factor) < 2 ** 30;
  if (isSmall && isPowerOf2(factor - 1)) b.insert(ADD.shifted(bits), [result, x, x, log2(factor - 1)]);
  else if (isSmall && isPowerOf2(1 - factor)) b.insert(SUB.shifted(bits), [result, x, x, log2(1 - factor)]);
  else insertProduct(b, 'MUL', result, root);
};

/** A product that is not better made by shifting. */
function productIn(user: Instr, reg: Reg): Instr | undefined {
  const def = onlyFor(user, reg);
  const factor = def?.opcode === G.MUL ? constantIn(def, def.reg(2)) : 0;
  return def?.opcode === G.MUL && !(factor < 2 ** 30 && isPowerOf2(factor - 1)) ? def : undefined;
}

/** The comparison that makes `reg` 0 or 1. */
function comparisonIn(user: Instr, reg: Reg): Reg | undefined {
  const def = onlyFor(user, reg);
  if (def?.opcode === G.ZEXT) return comparisonIn(user, def.reg(1));
  return def && isComparison(def) ? reg : undefined;
}

/** Two additions take no register, and no longer than making the constant would. */
function addInTwoSteps(b: Builder, result: Reg, base: Reg, constant: number): boolean {
  const [size, bits] = [Math.abs(constant), bitsIn(b, result)];
  if (!(size < 2 ** 24) || fitsArithmetic(size) || moveImmediate(BigInt(constant), bits) !== undefined) return false;
  const forms = constant < 0 ? SUB : ADD;
  const high = b.insert(forms.high(bits), [generalClassOf(bits), base, size & ~0xfff]).reg(0);
  b.insert(forms.immediate(bits), [result, high, size & 0xfff]);
  return true;
}

/** Returns false unless `last` is a product or a comparison, which one instruction can add to `rest`. */
function foldAddend(b: Builder, root: Instr, rest: Reg, last: Reg): boolean {
  const [product, condition] = [productIn(root, last), comparisonIn(root, last)];
  if (product) insertProduct(b, 'MADD', root.reg(0), product, rest);
  else if (condition) b.insert(CINC(root.type(0).bits), [root.reg(0), rest, setFlags(b, root, condition)]);
  return (product ?? condition) !== undefined;
}

const add: Emitter = (b, { root, fn }) => {
  const [result, x, y] = root.regs(0);
  const constant = constantIn(root, y);
  const base = fn.regs.def(x);
  if (base?.opcode === G.FRAME_INDEX && constant >= 0 && constant < 0x1000) {
    b.insert(op('ADDXri'), [result, base.object(1, 'frame-object'), constant]);
    return;
  }
  if (addInTwoSteps(b, result, x, constant)) return;
  if (Number.isNaN(constant) && (foldAddend(b, root, x, y) || foldAddend(b, root, y, x))) return;
  const swaps = Number.isNaN(constant) && !isModified(root, y) && isModified(root, x);
  insertArithmetic(b, root, ADD, [result], swaps ? y : x, swaps ? x : y);
};

const subtract: Emitter = (b, { root }) => {
  const [[result, x, y], { bits }] = [root.regs(0), root.type(0)];
  const product = productIn(root, y);
  if (product) insertProduct(b, 'MSUB', result, product, orZero(root, x));
  else if (constantIn(root, x) !== 0) insertArithmetic(b, root, SUB, [result], x, y);
  else {
    const [condition, shifted] = [comparisonIn(root, y), shiftedIn(root, y)];
    if (condition) b.insert(CSETM(bits), [result, setFlags(b, root, condition)]);
    else b.insert(NEG(bits), [result, shifted?.reg ?? y, shifted?.by ?? 0]);
  }
};

const absolute: Emitter = (b, { root }) => {
  const { bits } = root.type(0);
  b.insert(op(bits === 64 ? 'CMPXri' : 'CMPWri'), [root.reg(1), 0]);
  b.insert(CNEG(bits), [root.reg(0), root.reg(1), Condition.MI]);
};

function setCarry(b: Builder, carry: Reg, condition: Condition): void {
  if (b.fn.regs.useCount(carry) > 0) b.insert(CSET(bitsIn(b, carry)), [carry, condition]);
}

const withOverflow =
  (forms: typeof ADD, condition: Condition): Emitter =>
  (b, { root }) => {
    insertArithmetic(b, root, forms, [root.reg(0)], root.reg(2), root.reg(3));
    setCarry(b, root.reg(1), condition);
  };

/** A carry comes in through a register. Above -O0, core finds that it is still in the flags. A borrow is its opposite. */
const withCarry =
  (opcode: Sized, borrows: boolean, condition: Condition): Emitter =>
  (b, { root }) => {
    const [result, carry, x, y, before] = root.regs(0);
    if (borrows) b.insert(op('CMPWrs'), [WZR, resized(b, before, 32), 0]);
    else b.insert(op('CMPWri'), [resized(b, before, 32), 1]);
    b.insert(opcode(root.type(0).bits), [result, orZero(root, x), orZero(root, y)]);
    setCarry(b, carry, condition);
  };

/** The instruction that has the root's own operands. */
export const direct =
  (opcode: Sized): Emitter =>
  (b, { root }) =>
    void b.insert(opcode(root.type(0).bits), root.regs(0));

const DIRECT: readonly (readonly [Opcode, string])[] = [
  [G.SDIV, 'SDIV?'],
  [G.UDIV, 'UDIV?'],
  [G.SMULH, 'SMULH?'],
  [G.UMULH, 'UMULH?'],
];

export function arithmeticRules(): SelectionRule[] {
  const { HS, LO, VS } = Condition;
  const [ADCS, SBCS] = [sized('ADCS?'), sized('SBCS?')];
  const constant = P.int('constant');
  return [
    rule(P.op(G.CONSTANT, [constant], { bank: gprBank }), (b, m) => {
      b.insert(constantOpcode(m.root.type(0).bits), [m.root.reg(0), m.big(constant)]);
    }),
    ...onIntegers(add, G.ADD, G.PTR_ADD),
    ...onIntegers(subtract, G.SUB),
    ...onIntegers(multiply, G.MUL),
    ...onIntegers(absolute, G.ABS),
    ...DIRECT.flatMap(([root, name]) => onIntegers(direct(sized(name)), root)),
    ...onIntegers(withOverflow(ADDS, HS), G.UADDO),
    ...onIntegers(withOverflow(ADDS, VS), G.SADDO),
    ...onIntegers(withOverflow(SUBS, LO), G.USUBO),
    ...onIntegers(withOverflow(SUBS, VS), G.SSUBO),
    ...onIntegers(withCarry(ADCS, false, HS), G.UADDE),
    ...onIntegers(withCarry(ADCS, false, VS), G.SADDE),
    ...onIntegers(withCarry(SBCS, true, LO), G.USUBE),
    ...onIntegers(withCarry(SBCS, true, VS), G.SSUBE),
  ];
}
