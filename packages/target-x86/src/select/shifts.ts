// Shifts, rotates and funnel shifts. The processor takes each amount modulo the width.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import { type Emitter, P, rule } from '@gisel/core/target';
import { bySize } from '../instructions/index.js';
import { RCX, gprBank, partOf } from '../registers.js';
import { constantIn } from './addresses.js';
import { bitsIn, resized } from './operands.js';
import { byRoot } from './rule-sources.js';

type Sized = (bits: number) => Opcode;

interface Forms {
  readonly byConstant: Sized;
  readonly byCl: Sized;
  /** With BMI2. */
  readonly byAny: Sized | undefined;
}

const forms = (stem: string, sources = 'r', hasBmi2 = false): Forms => ({
  byConstant: bySize(`${stem}_${sources}i`),
  byCl: bySize(`${stem}_${sources}c`),
  byAny: hasBmi2 ? bySize(`${stem}X_rrr`) : undefined,
});

const FORMS = new Map<Opcode, Forms>([
  [G.SHL, forms('SHL', 'r', true)],
  [G.LSHR, forms('SHR', 'r', true)],
  [G.ASHR, forms('SAR', 'r', true)],
  [G.ROTL, forms('ROL')],
  [G.ROTR, forms('ROR')],
  [G.FSHL, forms('SHLD', 'rr')],
  [G.FSHR, forms('SHRD', 'rr')],
]);

const ADD = bySize('ADD_rr');
const RORX = bySize('RORX_rri');

/** The amount, without what changes none of the bits that count. */
export function bareAmount(user: Instr, amount: Reg, bits: number): Reg {
  const { regs } = user.fn;
  for (let left = 4; left > 0; left--) {
    const def = regs.def(amount);
    const isCast =
      def?.opcode === G.ZEXT || def?.opcode === G.SEXT || def?.opcode === G.ANYEXT || def?.opcode === G.TRUNC;
    const isMask = def?.opcode === G.AND && Number((regs.constant(def.reg(2)) ?? 0n) & BigInt(bits - 1)) === bits - 1;
    if (!def || !(isCast || isMask) || regs.bank(def.reg(1)) !== gprBank) break;
    amount = def.reg(1);
  }
  return amount;
}

function byConstant(b: Builder, root: Instr, { byConstant }: Forms, sources: readonly Reg[], amount: number): void {
  const { bits } = root.type(0);
  const [result, opcode] = [root.reg(0), root.opcode];
  if (opcode === G.SHL && amount === 1) b.insert(ADD(bits), [result, sources[0], sources[0]]);
  else if ((opcode === G.ROTL || opcode === G.ROTR) && b.fn.subtarget.has('bmi2'))
    b.insert(RORX(bits), [result, sources[0], (opcode === G.ROTR ? amount : -amount) & (bits - 1)]);
  else b.insert(byConstant(bits), [result, ...sources, amount]);
}

const shift =
  (each: Forms): Emitter =>
  (b, { root, fn }) => {
    const { bits } = root.type(0);
    const last = root.numOperands - 1;
    const sources = root.opcode === G.FSHR ? [root.reg(2), root.reg(1)] : root.regs(1, last);
    if (!Number.isNaN(constantIn(root, root.reg(last)))) {
      byConstant(b, root, each, sources, Number((fn.regs.constant(root.reg(last)) ?? 0n) & BigInt(bits - 1)));
      return;
    }
    const amount = bareAmount(root, root.reg(last), bits);
    if (each.byAny && fn.subtarget.has('bmi2'))
      b.insert(each.byAny(bits), [root.reg(0), sources[0], resized(b, amount, bits)]);
    else {
      b.copy(partOf(RCX, bitsIn(b, amount)), amount);
      b.insert(each.byCl(bits), [root.reg(0), ...sources]);
    }
  };

export const shiftRules = byRoot(
  ...Array.from(FORMS, ([root, each]) => [root, () => [rule(P.op(root, [], { bank: gprBank }), shift(each))]] as const),
);
