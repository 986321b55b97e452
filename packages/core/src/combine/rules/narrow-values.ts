// Values that are narrower than a register. A processor keeps them extended anyway, so these rules choose the extension
// that their readers want, and spare the legalizer from adding another.
import { G } from '../../ir/generic-opcodes.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import * as E from '../../pattern/expression.js';
import { type Guard, type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import type { Node } from '../../pattern/term.js';
import { and, ashr, computed, icmp, load, neg, object, op, sextInReg, shl, trunc, where } from '../../pattern/terms.js';
import { address, c, inner, isScalar, scalarC, x, y } from './slots.js';

/** The load `inner` leaves the bits above `bits` undefined, so no other reader minds what `opcode` puts there. */
function defineHighBits(site: Site, opcode: Opcode, bits: number): boolean {
  const loaded = site.instr(inner);
  const { mem } = loaded;
  if (mem.bits !== bits || bits >= site.resultType.bits || mem.isAtomic) return false;
  if (!site.isLegal(opcode, [site.resultType, loaded.type(1)], mem) || !site.replaceWith(loaded.reg(0))) return false;
  loaded.setOpcode(opcode);
  return true;
}

function comparisons(): RewriteSpec[] {
  const predicate = object('predicate');
  const narrow = trunc(where(x, { type: isScalar }), { as: inner });
  const isWideBetter: Guard = (site) => {
    const isNative = (type: LLT): boolean => site.isLegal(G.XOR, [type]);
    return site.type(x).bits <= 32 || (isNative(site.type(x)) && !isNative(site.type(inner)));
  };
  const ignoresSign: Guard = ({ root }) => root.object(1, 'predicate').domain === 'unsigned';
  const spare = E.bits(x).minus(E.bits(inner));
  const fitsSigned = (slot: typeof x): Guard => E.signBits(slot).gt(spare);
  const fitsUnsigned = (slot: typeof x): Guard => E.activeBits(slot).le(E.bits(inner));
  const withConstant = icmp(predicate, narrow, scalarC);
  const withOther = icmp(predicate, narrow, trunc(where(y, { like: x })));
  const wide = (value: E.Expr): Node => icmp(predicate, x, computed(value, { like: x }));
  return [
    { match: withConstant, when: [isWideBetter, fitsSigned(x)], build: wide(E.signed(scalarC)) },
    { match: withConstant, when: [isWideBetter, ignoresSign, fitsUnsigned(x)], build: wide(E.unsigned(scalarC)) },
    { match: withOther, when: [isWideBetter, fitsSigned(x), fitsSigned(y)], build: icmp(predicate, x, y) },
    {
      match: withOther,
      when: [isWideBetter, ignoresSign, fitsUnsigned(x), fitsUnsigned(y)],
      build: icmp(predicate, x, y),
    },
  ];
}

export const narrowValues = combineGroup('narrow_value_combines', () => {
  const loaded = op(G.LOAD, [], { as: inner, type: isScalar });
  const byte = load(address, { memory: { bits: 8 } });
  return [
    combine(
      'define_loaded_bits',
      {
        match: and(loaded, scalarC),
        when: [E.isMask(E.unsigned(scalarC))],
        apply: (site) => defineHighBits(site, G.ZEXTLOAD, Math.log2(site.int(scalarC) + 1)),
        examples: [and(byte, 0xff)],
      },
      {
        match: sextInReg(loaded, c),
        apply: (site) => defineHighBits(site, G.SEXTLOAD, site.int(c)),
        examples: [sextInReg(byte, 8)],
      },
      {
        match: ashr(shl(loaded, scalarC), scalarC),
        apply: (site) => defineHighBits(site, G.SEXTLOAD, site.resultType.bits - site.int(scalarC)),
        examples: [ashr(shl(byte, 24), 24)],
      },
    ),
    combine('redundant_shift_pair', { match: ashr(shl(x, c), c), when: [E.signBits(x).gt(E.unsigned(c))], build: x }),
    /** Spreading the only bit that may be set is negation. */
    combine(
      'negate_truth',
      { match: sextInReg(x, 1), when: [E.activeBits(x).le(1)], build: neg(x) },
      { match: ashr(shl(x, c), c), when: [E.unsigned(c).plus(1).eq(E.bits(x)), E.activeBits(x).le(1)], build: neg(x) },
    ),
    combine('compare_extended', comparisons()),
  ];
});
