// Shaders. The driver puts `inreg` arguments in SGPRs and the others in VGPRs. It takes integer results from SGPRs and
// floating-point ones from VGPRs, in code that it appends to the shader.
import type { CallValue, MachineFunction, Reg, Signature } from '@gisel/core';
import { Assignment, type Placement, conventionCalls } from '@gisel/core/target';
import { infoOf, isMergedStage } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { sgpr, vgpr } from '../registers.js';
import { assign, functionConvention, range } from './functions.js';
import { passingOf } from './words.js';

const SGPR_COUNT = 44;
const VGPRS = range(vgpr, 0, 136);

function checkFits(fn: MachineFunction, { stackSize }: Assignment, what: string): void {
  if (stackSize > 0) throw fn.error(undefined, `the ${what} of a shader must fit in registers`);
}

function placeArguments(fn: MachineFunction, { args, callingConvention }: Signature): Assignment {
  const info = infoOf(fn);
  const { gen, hasArchitectedScratch } = gpuOf(fn.subtarget);
  const firstSgpr = fn.machine.triple.system === 'mesa3d' ? 2 : 0;
  if (firstSgpr > 0) info.inputs.set('implicitBufferPtr', { reg: sgpr(0, 2) });
  const assignment = new Assignment(fn.subtarget);
  const sgprs = range(sgpr, firstSgpr, SGPR_COUNT);
  if (callingConvention === 'amdgpu_ps') placePixelArguments(fn, args, assignment, sgprs);
  else for (const arg of args) assign(assignment, fn, arg, sgprs, VGPRS);
  checkFits(fn, assignment, 'arguments');

  info.userSgprCount = firstSgpr + assignment.taken(sgprs);
  const isMerged = isMergedStage(callingConvention, gen);
  if (!hasArchitectedScratch)
    info.inputs.set('privateSegmentWaveByteOffset', { reg: sgpr(isMerged ? 5 : info.userSgprCount) });
  return assignment;
}

const PIXEL_INPUTS = 16;
/** Bits of SPI_PS_INPUT_ENA. */
const [PERSPECTIVE, INTERPOLATED, POSITION_W] = [0xf, 0x7f, 1 << 11];

/** The hardware hangs unless it interpolates something, and can give W only along with a perspective mode. */
const wouldHang = (mask: number): boolean => !(mask & INTERPOLATED) || (!(mask & PERSPECTIVE) && !!(mask & POSITION_W));

/** The first sixteen per-lane arguments are the hardware's inputs. One that is not used takes no registers. */
function placePixelArguments(
  fn: MachineFunction,
  args: readonly CallValue[],
  assignment: Assignment,
  sgprs: Reg[],
): void {
  const masks = infoOf(fn).pixelInputs;
  const inputs = args.filter((arg) => !arg.inRegister).slice(0, PIXEL_INPUTS);
  inputs.forEach((arg, i) => (masks.enabled |= arg.unused ? 0 : 1 << i));
  masks.allocated = masks.enabled | Number(fn.symbol.attributes.get('InitialPSInputAddr') ?? 0);
  const declared = masks.allocated;
  if (wouldHang(declared)) {
    masks.allocated |= 1;
    assignment.skipTo(VGPRS, 2);
  }
  if (wouldHang(masks.enabled)) masks.enabled |= masks.allocated & -masks.allocated;
  for (const arg of args) {
    const index = inputs.indexOf(arg);
    if (index < 0 || (declared >> index) & 1) assign(assignment, fn, arg, sgprs, VGPRS);
  }
}

function placeResult(fn: MachineFunction, result: CallValue): Placement[] {
  const assignment = new Assignment(fn.subtarget);
  const sgprs = range(sgpr, 0, SGPR_COUNT);
  for (const part of result.parts) {
    const isScalar = !part.isFloat || part.type.elementBits > 32;
    assignment.split(isScalar ? [sgprs, VGPRS] : [VGPRS], passingOf(result, part, gpuOf(fn.subtarget)));
  }
  checkFits(fn, assignment, 'results');
  return assignment.placements;
}

export const shaders = conventionCalls({
  ...functionConvention,
  placeArguments: (signature, _, { fn }) => placeArguments(fn, signature),
  placeResult: (result, _, { fn }) => placeResult(fn, result),
  buildReturn: (b) => b.insert(Op.SI_RETURN_TO_EPILOG, []),
});
