// Signs of floating-point values, and fused multiplication.
import { FAST_MATH, type Guard, type RewriteSpec, combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { mayContract } from '../../ir/contraction.js';
import { G } from '../../ir/generic-opcodes.js';
import { InstrFlag } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import type { NodeConstraints } from '../../pattern/term.js';
import { fabs, fadd, floatLiteral, fmul, fneg, fsub, op } from '../../pattern/terms.js';
import { inner, x, y, z } from './slots.js';

const keep = { keep: FAST_MATH };

const targetPrefers =
  (opcode: Opcode): Guard =>
  ({ fn, resultType }) =>
    fn.machine.target.combineHints?.multiplyAdd?.(fn, resultType).includes(opcode) ?? false;

/** Of two products in a sum, the one with fewer users is the likelier to die. */
function isBestProduct(site: Site): boolean {
  const { regs } = site.fn;
  const addend = site.reg(z);
  return !site.defOf(addend, G.FMUL) || regs.useCount(site.reg(inner)) <= regs.useCount(addend);
}

function fusions(opcode: Opcode, required: NodeConstraints, ...guards: Guard[]): RewriteSpec[] {
  const product = fmul(x, y, { ...required, as: inner, commutes: false });
  const when = [...guards, targetPrefers(opcode)];
  return [
    { match: fadd(product, z, required), when: [...when, isBestProduct], build: op(opcode, [x, y, z]) },
    { match: fadd(product, z, required), when, build: op(opcode, [x, y, z]) },
    { match: fsub(product, z, required), when, build: op(opcode, [x, y, fneg(z)]) },
    { match: fsub(z, product, required), when, build: op(opcode, [fneg(x), y, z]) },
  ];
}

export const floats = combineGroup('float_combines', () => {
  const negation = fneg(op(G.FCANONICALIZE, [x]));
  return [
    combine('fneg_of_fneg', { match: fneg(fneg(x)), build: x }),
    combine('fabs_of_fneg', { match: fabs(fneg(x)), build: fabs(x, keep) }),
    combine('fmul_by_minus_one', { match: fmul(x, floatLiteral(-1)), build: fneg(x, keep) }),
    combine(
      'fsub_to_fneg',
      { match: fsub(floatLiteral(-0), x), build: negation },
      { match: fsub(floatLiteral(0), x, { flags: InstrFlag.NoSignedZeros }), build: negation },
    ),
    combine(
      'absorb_fneg',
      { match: fadd(x, fneg(y)), build: fsub(x, y, keep) },
      { match: fsub(x, fneg(y)), build: fadd(x, y, keep) },
      [G.FMUL, G.FDIV].map((opcode) => ({
        match: op(opcode, [fneg(x), fneg(y)], { commutes: false }),
        build: op(opcode, [x, y], keep),
      })),
      [G.FMA, G.FMAD].map((opcode) => ({
        match: op(opcode, [fneg(x), fneg(y), z]),
        build: op(opcode, [x, y, z], keep),
      })),
    ),
    /** G_FMAD rounds twice, as the pair does. G_FMA rounds once, so a flag or `-fp-contract` must allow it. */
    combine(
      'fuse_multiply_add',
      fusions(G.FMAD, {}, (site) => site.stage !== 'beforeLegalize').map((each) => ({ ...each, isLegal: true })),
      fusions(G.FMA, { flags: InstrFlag.Contract }, ({ fn }) => mayContract(fn)),
      fusions(G.FMA, {}, ({ fn }) => mayContract(fn, 0)),
    ),
  ];
});
