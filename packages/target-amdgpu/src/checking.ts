// What `gisel target check` needs to know, and what it would find if it were not declared here.
import { G, type LLT, s32, s64, s128 } from '@gisel/core';
import type { Checking, Omission } from '@gisel/core/target';
import { Pointer } from './address-spaces.js';
import { Gen, type Gpu, gpuOf } from './gpu.js';
import { opcodeNumbers } from './instructions/numbers.js';
import { ESTIMATED_FUNCTIONS, LIBRARY_FUNCTIONS } from './legalize/refusals.js';

const WORD_CONDITIONS = 'a 32-bit condition is legal only for bank selection to make, of uniform values';

const hasQuad = (types: readonly LLT[]): boolean => types.includes(s128);
const hasScratch = (types: readonly LLT[]): boolean => types.includes(Pointer.private);

// prettier-ignore
const omissions = (gpu: Gpu): Omission[] => [
  {
    of: [
      G.FCONSTANT, G.FPEXT, G.FPTRUNC, G.FPTOSI, G.FPTOUI, G.SITOFP, G.UITOFP, G.FCMP, G.FADD, G.FSUB, G.FMUL, G.FDIV,
      G.FREM, G.FMA, G.FNEG, G.FABS, G.FCANONICALIZE, G.FMINNUM, G.FMAXNUM, G.FMINNUM_IEEE, G.FMAXNUM_IEEE, G.FMINIMUM,
      G.FMAXIMUM, G.FMINIMUMNUM, G.FMAXIMUMNUM, G.FSQRT, G.FCEIL, G.FFLOOR, G.INTRINSIC_ROUNDEVEN, G.INTRINSIC_TRUNC,
      G.FLDEXP, G.FFREXP, G.FMODF, G.STRICT_FADD, G.STRICT_FSUB, G.STRICT_FMUL, G.STRICT_FMA, G.STRICT_FLDEXP,
    ],
    where: hasQuad,
    because: 'there is no fp128, and no runtime library to call',
  },
  {
    of: [...ESTIMATED_FUNCTIONS, G.FPOWI],
    where: ([{ elementBits }]) => elementBits >= s64.bits,
    because: 'transcendental functions of doubles come from a device library',
  },
  {
    of: LIBRARY_FUNCTIONS,
    because: 'these functions come from a device library',
  },
  {
    of: [
      G.STRICT_FDIV, G.STRICT_FREM, G.STRICT_FSQRT, G.INTRINSIC_FPTRUNC_ROUND, G.GET_ROUNDING, G.SET_ROUNDING,
      G.GET_FPENV, G.SET_FPENV, G.RESET_FPENV, G.GET_FPMODE, G.SET_FPMODE, G.RESET_FPMODE,
    ],
    because: 'the floating-point mode is fixed for each function',
  },
  { of: [G.GLOBAL_VALUE], where: hasScratch, because: 'no global lives in scratch memory' },
  { of: [G.VASTART, G.VAARG], because: 'there are no variadic functions' },
  { of: [G.BLOCK_ADDR, G.BRINDIRECT, G.CONSTANT_POOL], because: 'there are no computed branches and no constant pool' },
  { of: [G.READSTEADYCOUNTER], because: 'the real-time counter is not supported' },
  { of: [G.SADDE, G.SSUBE], because: 'additions with a signed carry are legal, and have no pattern' },
  { of: [G.SELECT, G.UADDO, G.USUBO, G.UADDE, G.USUBE], where: ([, flag]) => flag === s32, because: WORD_CONDITIONS },
  { of: [G.ICMP], where: ([flag]) => flag === s32, because: WORD_CONDITIONS },
  {
    of: [`G_ROTR(x, y) [vgpr s32] for ${gpu.gen >= Gen.GFX9 ? 'V_ALIGNBIT_B32_opsel_e64' : 'V_ALIGNBIT_B32_e64'}`],
    because: 'rotations become funnel shifts, but machine IR that is given to the selector may have one',
  },
  { of: gpu.gen >= Gen.GFX8 && gpu.gen <= Gen.GFX9 ? ['v_mul_lo_i32'] : [], because: 'GFX8 made it another name for the unsigned multiplication' },
];

export const checking: Checking = {
  addressSpaces: [0, 1, 3, 5],
  encodings: opcodeNumbers,
  omissions: (subtarget) => omissions(gpuOf(subtarget)),
};
