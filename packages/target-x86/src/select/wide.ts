// Arithmetic with a second result: a carry, an overflow, a high half or a remainder.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import { type Emitter, P, fitsSigned, rule } from '@gisel/core/target';
import { bySize, op } from '../instructions/index.js';
import { ZERO32 } from '../instructions/pseudos.js';
import { Condition } from '../instructions/row.js';
import { SMUL_WIDE, UMUL_WIDE } from '../legalize/pairs.js';
import { RAX, RDX, gprBank, partOf } from '../registers.js';
import { constantIn } from './addresses.js';
import { materialize } from './conditions.js';
import { foldableWhole, insertAccess, isRead, lowPart } from './operands.js';
import { byRoot } from './rule-sources.js';

/** A carry comes in through a register. Above -O0, core finds that it is still in the flags. */
function withCarry(stem: string, condition: Condition): Emitter {
  const [withRegister, withImmediate, withMemory] = (stem === 'IMUL' ? ['rr', 'rri', 'rm'] : ['rr', 'ri', 'rm']).map(
    (letters) => bySize(`${stem}_${letters}`),
  );
  return (b, { root }) => {
    const [result, carry, left, right] = root.regs(0);
    const { bits } = root.type(0);
    const constant = constantIn(root, right);
    const load = foldableWhole(right, root);
    if (root.numOperands === 5) b.insert(op('BTL_ri'), [lowPart(b, root.reg(4), 32), 0]);
    if (fitsSigned(constant, 32)) b.insert(withImmediate(bits), [result, left, constant]);
    else if (load) insertAccess(b, withMemory(bits), [result, left], load);
    else b.insert(withRegister(bits), [result, left, right]);
    if (isRead(b, carry)) materialize(b, carry, condition);
  };
}

/** An instruction on the accumulator and `operand`. */
function onAccumulator(stem: string): (b: Builder, root: Instr, operand: Reg) => void {
  const [withRegister, withMemory] = [bySize(`${stem}_r`), bySize(`${stem}_m`)];
  return (b, root, operand) => {
    const { bits } = root.type(0);
    const load = foldableWhole(operand, root);
    if (load) insertAccess(b, withMemory(bits), [], load);
    else b.insert(withRegister(bits), [operand]);
  };
}

const [MUL, IMUL, DIV, IDIV] = ['MUL', 'IMUL', 'DIV', 'IDIV'].map(onAccumulator);

/** `results` are where the instruction leaves those of the root. A further one is the overflow. */
const product =
  (multiply: typeof MUL, ...results: Reg[]): Emitter =>
  (b, { root }) => {
    const { bits } = root.type(0);
    const [left, right] = root.regs(root.numDefs);
    // A constant is made anew in the accumulator, where another value would be copied.
    const swaps = !Number.isNaN(constantIn(root, right)) || foldableWhole(left, root) !== undefined;
    b.copy(partOf(RAX, bits), swaps ? right : left);
    multiply(b, root, swaps ? left : right);
    takeResults(b, root, results);
    if (root.numDefs > results.length && isRead(b, root.reg(1))) materialize(b, root.reg(1), Condition.O);
  };

function takeResults(b: Builder, root: Instr, results: readonly Reg[]): void {
  for (const [i, reg] of results.entries())
    if (isRead(b, root.reg(i))) b.copy(root.reg(i), partOf(reg, root.type(i).bits));
}

const division =
  (isSigned: boolean, ...results: Reg[]): Emitter =>
  (b, { root }) => {
    const { bits } = root.type(0);
    const [dividend, divisor] = root.regs(root.numDefs);
    b.copy(partOf(RAX, bits), dividend);
    if (isSigned) b.insert(op(bits === 64 ? 'CQTO' : 'CLTD'), []);
    else b.insert(ZERO32, [partOf(RDX, 32)]);
    (isSigned ? IDIV : DIV)(b, root, divisor);
    takeResults(b, root, results);
  };

const EMITTERS: readonly (readonly [Opcode, () => Emitter])[] = [
  [G.UADDO, () => withCarry('ADD', Condition.B)],
  [G.SADDO, () => withCarry('ADD', Condition.O)],
  [G.USUBO, () => withCarry('SUB', Condition.B)],
  [G.SSUBO, () => withCarry('SUB', Condition.O)],
  [G.UADDE, () => withCarry('ADC', Condition.B)],
  [G.SADDE, () => withCarry('ADC', Condition.O)],
  [G.USUBE, () => withCarry('SBB', Condition.B)],
  [G.SSUBE, () => withCarry('SBB', Condition.O)],
  [G.SMULO, () => withCarry('IMUL', Condition.O)],
  [G.UMULO, () => product(MUL, RAX)],
  [G.UMULH, () => product(MUL, RDX)],
  [G.SMULH, () => product(IMUL, RDX)],
  [UMUL_WIDE, () => product(MUL, RAX, RDX)],
  [SMUL_WIDE, () => product(IMUL, RAX, RDX)],
  [G.UDIV, () => division(false, RAX)],
  [G.UREM, () => division(false, RDX)],
  [G.UDIVREM, () => division(false, RAX, RDX)],
  [G.SDIV, () => division(true, RAX)],
  [G.SREM, () => division(true, RDX)],
  [G.SDIVREM, () => division(true, RAX, RDX)],
];

export const wideRules = byRoot(
  ...EMITTERS.map(([root, emitter]) => [root, () => [rule(P.op(root, [], { bank: gprBank }), emitter())]] as const),
);
