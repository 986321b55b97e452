// Most instructions negate a source for free. A negation that its users cannot absorb moves up, to the sources of the
// instruction that it negates.
import { G, type Instr, InstrFlag, type Opcode, type Reg } from '@gisel/core';
import { P, type RewriteSpec, type Site, combine, combineGroup, splatSource } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { isInverse2Pi } from '../inline-constants.js';
import { AG } from '../instructions/generic.js';
import { intrinsicName } from '../intrinsics.js';
import { type Operation, inner, operationOf, x, y, z } from './slots.js';

// prettier-ignore
const WITHOUT_MODIFIERS: readonly Operation[] = [
  G.COPY, G.PHI, G.SELECT, G.FDIV, G.FREM, G.BITCAST, G.ANYEXT, G.BUILD_VECTOR, G.BUILD_VECTOR_TRUNC,
  'div.scale', 'interp.p1', 'interp.p2', 'interp.mov', 'interp.p1.f16', 'interp.p2.f16',
];

/** How many users may grow to the long encoding for the sake of a modifier. */
const GROWTH_ALLOWED = 4;

const takesModifiers = (mi: Instr): boolean =>
  mi.memory.length === 0 && !mi.opcode.hasSideEffects && !WITHOUT_MODIFIERS.includes(operationOf(mi));

const isLongAlready = (mi: Instr): boolean =>
  mi.numOperands > (mi.intrinsic ? 4 : 3) || mi.fn.regs.typeIf(mi.reg(0))?.elementBits === 64;

function usersCanNegate(site: Site, reg: Reg, growthAllowed: number): boolean {
  const users = site.fn.regs.users(reg);
  return users.every(takesModifiers) && users.filter((user) => !isLongAlready(user)).length <= growthAllowed;
}

function isWorthMoving(site: Site): boolean {
  const source = site.reg(inner);
  if (site.fn.regs.hasOneUse(source)) return !usersCanNegate(site, site.result, 0);
  return !usersCanNegate(site, site.result, GROWTH_ALLOWED) && usersCanNegate(site, source, GROWTH_ALLOWED);
}

/** These are inline constants, and their negations are not. */
function keepsInlineConstant(site: Site): boolean {
  const { regs, subtarget } = site.fn;
  const constant = splatSource(regs, regs.skipCopies(site.reg(y)), G.FCONSTANT, 'defined')?.object(1, 'float');
  if (!constant) return true;
  return constant.bits !== 0n && !(gpuOf(subtarget).hasInv2Pi && isInverse2Pi(constant));
}

interface Form {
  readonly sources: number;
  /** Negating either of the first two sources will do. Otherwise every source is negated. */
  readonly product?: boolean;
  /** A sum that is 0 has a sign that does not follow those of its terms. */
  readonly flags?: number;
  readonly becomes?: Opcode;
}

function moveNegation(site: Site, { sources, product, becomes }: Form): boolean {
  const { b, fn } = site;
  const mi = site.instr(inner);
  const first = mi.numOperands - sources;
  const negationOf = (i: number): Instr | undefined => site.defOf(mi.reg(i), G.FNEG);
  const negate = (i: number): Instr => mi.setReg(i, negationOf(i)?.reg(1) ?? b.unary(G.FNEG, mi.type(i), mi.reg(i)));
  b.before(mi);
  if (product) negate(negationOf(first) ? first : first + 1);
  for (let i = product ? first + 2 : first; i < mi.numOperands; i++) negate(i);
  if (becomes) mi.setOpcode(becomes);
  const old = mi.reg(0);
  if (!fn.regs.hasOneUse(old)) {
    mi.setReg(0, fn.regs.clone(old));
    b.after(mi).unary(G.FNEG, old, mi.reg(0), site.root.flags);
  }
  b.before(site.root);
  site.forward(site.result, mi.reg(0));
  return site.done();
}

function through(operation: Operation, form: Form): RewriteSpec {
  const sources = [x, y, z].slice(0, form.sources);
  const constraints = { as: inner, flags: form.flags, commutes: false };
  const match = P.fneg(
    typeof operation === 'string'
      ? P.intrinsic(intrinsicName(operation), sources, constraints)
      : P.op(operation, sources, constraints),
  );
  const when = form.becomes ? [keepsInlineConstant, isWorthMoving] : [isWorthMoving];
  return { match, when, apply: (site) => moveNegation(site, form), examples: [match] };
}

export const negation = combineGroup('amdgpu_negation', () => {
  const flags = InstrFlag.NoSignedZeros;
  // prettier-ignore
  const odd = [
    G.FPEXT, G.FPTRUNC, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN, G.FRINT, G.FNEARBYINT,
    G.FSIN, G.FCANONICALIZE, AG.RCP_IFLAG, 'rcp', 'rcp.legacy', 'sin',
  ];
  const opposites: [Opcode, Opcode][] = [
    [G.FMINNUM, G.FMAXNUM],
    [G.FMINNUM_IEEE, G.FMAXNUM_IEEE],
    [G.FMINIMUM, G.FMAXIMUM],
    [AG.FMIN_LEGACY, AG.FMAX_LEGACY],
  ];
  return [
    combine(
      'move_fneg_up',
      odd.map((operation) => through(operation, { sources: 1 })),
      opposites.flatMap(([min, max]) => [
        through(min, { sources: 2, becomes: max }),
        through(max, { sources: 2, becomes: min }),
      ]),
      [G.FADD, G.FSUB].map((opcode) => through(opcode, { sources: 2, flags })),
      through(G.FMUL, { sources: 2, product: true }),
      // Its product with a zero is +0, whatever the signs.
      through('fmul.legacy', { sources: 2, product: true, flags }),
      [G.FMA, G.FMAD, 'fma.legacy'].map((operation) => through(operation, { sources: 3, product: true, flags })),
      // With a NaN it is a minimum, which negation would make a maximum.
      through('fmed3', { sources: 3, flags: InstrFlag.NoNaNs }),
    ),
  ];
});
