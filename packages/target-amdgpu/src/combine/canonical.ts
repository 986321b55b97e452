// Arithmetic already gives canonical values: no signaling NaN, and no denormal that the mode would flush.
import { G, type MachineFunction, type Reg } from '@gisel/core';
import { type Node, P, lazy, combine, combineGroup, splatSource } from '@gisel/core/target';
import { FunctionInfo, infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { AG, FROM_BYTE } from '../instructions/generic.js';
import { type Operation, operationOf, x, y } from './slots.js';

// prettier-ignore
const canonicalizing = lazy(() => new Set<Operation>([
  G.FCANONICALIZE, G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FREM, G.FMA, G.FMAD, G.FSQRT, G.FPOW, G.FLOG, G.FLOG2, G.FLOG10,
  G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUNDEVEN, G.INTRINSIC_FPTRUNC_ROUND,
  G.FPEXT, G.FPTRUNC, AG.RCP_IFLAG, ...FROM_BYTE,
  'fmul.legacy', 'fmad.ftz', 'fmed3', 'sqrt', 'rsq', 'rsq.clamp', 'rsq.legacy', 'rcp', 'rcp.legacy', 'sin', 'cos',
  'log', 'log.clamp', 'exp2', 'div.fmas', 'div.fixup', 'fract', 'frexp.mant', 'trig.preop', 'cvt.pkrtz',
  'cubeid', 'cubema', 'cubesc', 'cubetc', 'fdot2',
]));

const MAX_DEPTH = 5;

/** What a constant means is for the function's attributes to say, even where MIR sets another mode. */
const declared = (fn: MachineFunction): FunctionInfo => new FunctionInfo(fn);

function isCanonical(fn: MachineFunction, reg: Reg, depth: number): boolean {
  const { regs } = fn;
  const source = regs.skipCopies(reg);
  const def = regs.def(source);
  if (!def || depth > MAX_DEPTH) return false;
  const { elementBits } = regs.type(reg);
  const constant = splatSource(regs, source, G.FCONSTANT, 'defined')?.object(1, 'float');
  if (constant)
    return !constant.isSignalingNaN && (!constant.isDenormal || fn.get(declared).keepsDenormals(elementBits));
  const allSources = (): boolean => def.regs(1).every((each) => isCanonical(fn, each, depth + 1));
  switch (def.opcode) {
    case G.FNEG:
    case G.FABS:
    case G.FCOPYSIGN:
      return isCanonical(fn, def.reg(1), depth + 1);
    case G.FMINNUM:
    case G.FMAXNUM:
    case G.FMINNUM_IEEE:
    case G.FMAXNUM_IEEE:
    case G.FMINIMUM:
    case G.FMAXIMUM:
      return gpuOf(fn.subtarget).minMaxFlushesDenormals || infoOf(fn).keepsDenormals(elementBits) || allSources();
    case G.BUILD_VECTOR:
      return allSources();
    default:
      return canonicalizing().has(operationOf(def));
  }
}

export const canonicalValues = combineGroup('amdgpu_canonical_values', () => {
  const canonicalize = (source: P.TermLike): Node => P.op(G.FCANONICALIZE, [source]);
  return [
    combine('redundant_fcanonicalize', {
      match: canonicalize(x),
      apply: (site) => isCanonical(site.fn, site.reg(x), 0) && site.replaceWith(site.reg(x)),
      examples: [
        canonicalize(P.fneg(P.fmul(x, y))),
        canonicalize(P.floatLiteral(2.5)),
        canonicalize(P.op(G.FMINNUM_IEEE, [x, y])),
      ],
    }),
  ];
});
