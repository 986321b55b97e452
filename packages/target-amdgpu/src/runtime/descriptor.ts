// The kernel descriptor: 64 bytes that tell the HSA runtime how to start a kernel, or the directives that stand for them.
import { GlobalVariable } from '@gisel/core';
import { USER_SGPRS, WORK_GROUP_IDS } from '../calls/entry-inputs.js';
import { denormalMode } from '../function-info.js';
import { Gen } from '../gpu.js';
import { argumentSegmentSize } from './kernel-arguments.js';
import { littleEndian } from './notes.js';
import {
  type Program,
  computeResources1,
  computeResources2,
  computeResources3,
  userSgprBits,
  workItemAxes,
} from './program.js';
import { accumulationOffset, totalVgprs } from './resources.js';

export const DESCRIPTOR_SIZE = 64;

/** In the order of `USER_SGPRS`. */
const USER_SGPR_NAMES =
  'private_segment_buffer dispatch_ptr queue_ptr kernarg_segment_ptr dispatch_id flat_scratch_init';

/** What goes between `.amdhsa_kernel` and its end. A setting that the processor lacks is undefined. */
export function descriptorDirectives(program: Program, version: number): string[] {
  const { gpu, info, resources } = program;
  const { mode, inputs } = info;
  const isRdna = gpu.gen >= Gen.GFX10;
  const findsOwnScratch = gpu.hasArchitectedScratch;
  const hasModeBits = gpu.gen < Gen.GFX12;
  const settings: Record<string, number | boolean | undefined> = {
    group_segment_fixed_size: info.ldsSize,
    private_segment_fixed_size: resources.stackSize,
    kernarg_size: argumentSegmentSize(program, version),
    user_sgpr_count: info.userSgprCount,
  };
  USER_SGPR_NAMES.split(' ').forEach(
    (name, i) => (settings[`user_sgpr_${name}`] = inputs.has(USER_SGPRS[i][0]) || undefined),
  );
  WORK_GROUP_IDS.forEach((input, i) => (settings[`system_sgpr_workgroup_id_${'xyz'[i]}`] = inputs.has(input)));
  Object.assign(settings, {
    [findsOwnScratch ? 'enable_private_segment' : 'system_sgpr_private_segment_wavefront_offset']:
      resources.usesScratch,
    system_vgpr_workitem_id: workItemAxes(info),
    wavefront_size32: isRdna ? gpu.waveSize === 32 : undefined,
    uses_dynamic_stack: version >= 5 ? resources.hasDynamicStack : undefined,
    next_free_vgpr: totalVgprs(resources, gpu),
    accum_offset: gpu.cdna >= 2 ? accumulationOffset(resources) : undefined,
    next_free_sgpr: resources.sgprs,
    reserve_vcc: resources.usesVcc,
    reserve_flat_scratch: gpu.hasFlat && !findsOwnScratch ? resources.usesFlatScratch : undefined,
    float_denorm_mode_32: denormalMode(mode.f32),
    float_denorm_mode_16_64: denormalMode(mode.f64f16),
    dx10_clamp: hasModeBits ? mode.dx10Clamp : undefined,
    ieee_mode: hasModeBits ? mode.ieee : undefined,
    workgroup_processor_mode: isRdna ? gpu.groupSpansUnits : undefined,
    memory_ordered: isRdna || undefined,
    forward_progress: isRdna || undefined,
  });
  return Object.entries(settings).flatMap(([name, value]) =>
    value === undefined ? [] : `.amdhsa_${name} ${Number(value)}`,
  );
}

/** The variable `KERNEL.kd`, which links as the kernel does. */
export function descriptorVariable(program: Program, version: number): GlobalVariable {
  const { symbol, gpu, info, resources } = program;
  const properties =
    userSgprBits(info) |
    (Number(gpu.waveSize === 32) << 10) |
    (Number(version >= 5 && resources.hasDynamicStack) << 11);
  const variable = new GlobalVariable(`${symbol.name}.kd`);
  const { linkage, visibility, position } = symbol;
  Object.assign(variable, { linkage, visibility, position, section: '.rodata', constant: true });
  variable.size = variable.align = DESCRIPTOR_SIZE;
  variable.data = [
    littleEndian([info.ldsSize, resources.stackSize, argumentSegmentSize(program, version), 0]),
    { kind: 'address', size: 8, symbol, offset: 0, base: variable },
    { kind: 'zeros', size: 20 },
    littleEndian([computeResources3(program), computeResources1(program), computeResources2(program), properties, 0]),
  ];
  return variable;
}
