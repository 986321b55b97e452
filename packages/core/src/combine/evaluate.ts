// The value of an expression, where a pattern has matched.
import type { Site } from '../contracts/combine-site.js';
import { NO_REG } from '../ir/register.js';
import type { Expr, Fact, Operator } from '../pattern/expression.js';
import type { IntSlot, Slot } from '../pattern/term.js';
import { bitLength, popCount, trailingZeros } from '../support/math.js';

function operate(operator: Operator, a: bigint, b: bigint): bigint {
  // prettier-ignore
  switch (operator) {
    case 'plus': return a + b;
    case 'minus': return a - b;
    case 'times': return a * b;
    case 'and': return a & b;
    case 'or': return a | b;
    case 'xor': return a ^ b;
    case 'shl': return a << b;
    case 'shr': return a >> b;
    case 'min': return a < b ? a : b;
    case 'eq': return a === b ? 1n : 0n;
    case 'lt': return a < b ? 1n : 0n;
    case 'bitLength': return BigInt(bitLength(a));
    case 'trailingZeros': return BigInt(trailingZeros(a));
    case 'popCount': return BigInt(popCount(a));
  }
}

function constant(site: Site, slot: Slot, extend: (bits: number, value: bigint) => bigint): bigint {
  const value = site.big(slot as IntSlot);
  return site.reg(slot) === NO_REG ? value : extend(site.type(slot).elementBits, value);
}

const FACTS: Readonly<Record<Fact, (site: Site, slot: Slot) => bigint>> = {
  bits: (site, slot) => BigInt(site.type(slot).elementBits),
  signed: (site, slot) => constant(site, slot, (bits, value) => BigInt.asIntN(bits, value)),
  unsigned: (site, slot) => constant(site, slot, (bits, value) => BigInt.asUintN(bits, value)),
  knownZeros: (site, slot) => site.known.knownBits(site.reg(slot)).zeros,
  knownOnes: (site, slot) => site.known.knownBits(site.reg(slot)).ones,
  signBits: (site, slot) => BigInt(site.known.signBits(site.reg(slot))),
  knownPowerOfTwo: (site, slot) => BigInt(site.known.isPowerOfTwo(site.reg(slot))),
};

export function evaluate({ form }: Expr, site: Site): bigint {
  if (form.kind === 'number') return form.value;
  if (form.kind === 'fact') return FACTS[form.fact](site, form.slot);
  const { operator, operands } = form;
  return operate(operator, evaluate(operands[0], site), operands.length > 1 ? evaluate(operands[1], site) : 0n);
}
