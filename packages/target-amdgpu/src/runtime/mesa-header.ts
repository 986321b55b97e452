// The 256 bytes that Mesa reads in front of a kernel's code: `amd_kernel_code_t`, version 1.2.
import { argumentSegmentAlign, argumentSegmentSize } from './kernel-arguments.js';
import { type Program, computeResources1, computeResources2, ldsBlocks, userSgprBits } from './program.js';
import { totalSgprs } from './resources.js';
import { isaVersion } from './target-id.js';

const SIZE = 256;
const MACHINE_KIND = 1;
/** Alignments are given as logarithms, and are at least this. */
const LEAST_ALIGN = 4;
const NO_CALL_CONVENTION = 0xffffffff;

function codeProperties({ gpu, info, resources }: Program): number {
  const elementSize = Math.log2(gpu.maxPrivateElementSize) - 1;
  const hasWidePointers = 1;
  return (
    userSgprBits(info) |
    (Number(gpu.waveSize === 32) << 10) |
    (elementSize << 17) |
    (hasWidePointers << 19) |
    (Number(resources.hasDynamicStack) << 20) |
    (Number(gpu.subtarget.requested.get('xnack') === true) << 22)
  );
}

export function mesaHeader(program: Program, version: number): number[] {
  const { gpu, info, resources } = program;
  const [major, minor, stepping] = isaVersion(gpu.subtarget);
  const argumentAlign = Math.max(LEAST_ALIGN, Math.log2(argumentSegmentAlign(program)));
  const byOffset: Partial<Record<number, number>> = {
    0: 1,
    4: 2,
    8: MACHINE_KIND | (major << 16),
    12: minor | (stepping << 16),
    16: SIZE,
    48: computeResources1(program),
    52: computeResources2(program) | (ldsBlocks(program) << 15),
    56: codeProperties(program),
    60: resources.stackSize,
    64: info.ldsSize,
    68: info.gdsSize,
    72: argumentSegmentSize(program, version),
    84: totalSgprs(resources, gpu) | (resources.vgprs << 16),
    100: argumentAlign | (LEAST_ALIGN << 8) | (LEAST_ALIGN << 16) | (Math.log2(gpu.waveSize) << 24),
    104: NO_CALL_CONVENTION,
  };
  return Array.from({ length: SIZE / 4 }, (_, word) => byOffset[4 * word] ?? 0);
}
