// Shaders. The driver puts `inreg` arguments in SGPRs and the others in VGPRs. It takes integer results from SGPRs and
// floating-point ones from VGPRs, in code that it appends to the shader.
import type { Builder, CallValue, MachineFunction, Signature } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { Gen, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { sgpr } from '../registers.js';
import { Assignment } from './assignment.js';
import { handOver, receiveArguments } from './functions.js';

const SGPR_COUNT = 44;
const VGPR_COUNT = 136;

function startAssignment(fn: MachineFunction, firstSgpr: number): Assignment {
  const sgprs = Array.from({ length: SGPR_COUNT - firstSgpr }, (_, i) => sgpr(firstSgpr + i));
  return new Assignment(gpuOf(fn.subtarget), sgprs, VGPR_COUNT);
}

function checkFits(fn: MachineFunction, { stackSize }: Assignment, what: string): void {
  if (stackSize > 0) throw fn.error(undefined, `the ${what} of a shader must fit in registers`);
}

export function enterShader(b: Builder, { args, callingConvention }: Signature): void {
  const { fn } = b;
  const info = infoOf(fn);
  const { gen } = gpuOf(fn.subtarget);
  const firstSgpr = fn.machine.triple.system === 'mesa3d' ? 2 : 0;
  if (firstSgpr > 0) info.inputs.set('implicitBufferPtr', { reg: sgpr(0, 2) });
  const assignment = startAssignment(fn, firstSgpr);
  if (callingConvention === 'amdgpu_ps') placePixelArguments(fn, args, assignment);
  else for (const arg of args) assignment.add(arg);
  checkFits(fn, assignment, 'arguments');
  receiveArguments(b, assignment.placements);

  info.userSgprCount = firstSgpr + assignment.sgprsTaken;
  // From GFX9 on these stages are merged with the one before, and start with eight SGPRs of the hardware's.
  const isMerged = gen >= Gen.GFX9 && ['amdgpu_gs', 'amdgpu_hs'].includes(callingConvention);
  if (gen < Gen.GFX11)
    info.inputs.set('privateSegmentWaveByteOffset', { reg: sgpr(isMerged ? 5 : info.userSgprCount) });
}

const PIXEL_INPUTS = 16;
/** Bits of SPI_PS_INPUT_ENA. */
const [PERSPECTIVE, INTERPOLATED, POSITION_W] = [0xf, 0x7f, 1 << 11];

/** The hardware hangs unless it interpolates something, and can give W only along with a perspective mode. */
const wouldHang = (mask: number): boolean => !(mask & INTERPOLATED) || (!(mask & PERSPECTIVE) && !!(mask & POSITION_W));

/** The first sixteen per-lane arguments are the hardware's inputs. One that is not used takes no registers. */
function placePixelArguments(fn: MachineFunction, args: readonly CallValue[], assignment: Assignment): void {
  const masks = infoOf(fn).pixelInputs;
  const inputs = args.filter((arg) => !arg.inRegister).slice(0, PIXEL_INPUTS);
  inputs.forEach((arg, i) => (masks.enabled |= arg.unused ? 0 : 1 << i));
  masks.allocated = masks.enabled | Number(fn.symbol.attributes.get('InitialPSInputAddr') ?? 0);
  const declared = masks.allocated;
  if (wouldHang(declared)) {
    masks.allocated |= 1;
    assignment.skipVgprs(2);
  }
  if (wouldHang(masks.enabled)) masks.enabled |= masks.allocated & -masks.allocated;
  for (const arg of args) {
    const index = inputs.indexOf(arg);
    if (index < 0 || (declared >> index) & 1) assignment.add(arg);
  }
}

export function leaveShader(b: Builder, result: CallValue): void {
  const assignment = startAssignment(b.fn, 0);
  for (const part of result.parts) assignment.addPart(result, part, !part.isFloat || part.type.elementBits > 32);
  checkFits(b.fn, assignment, 'results');
  handOver(b, assignment.placements, () => b.insert(Op.SI_RETURN_TO_EPILOG, []));
}
