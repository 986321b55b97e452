// The list of kernels that the HSA runtime reads, for code objects of versions 4 to 6.
import type { GlobalFunction, GlobalVariable, MetadataTuple, Module } from '@gisel/core';
import { isKernel } from '../function-info.js';
import { Gen } from '../gpu.js';
import { LARGEST_GROUP, statedGroupSize } from '../occupancy.js';
import { argumentSegmentAlign, argumentSegmentSize, describeArguments } from './kernel-arguments.js';
import type { Mapping } from './notes.js';
import type { Program } from './program.js';
import { totalSgprs, totalVgprs } from './resources.js';
import { codeObjectVersion } from './target-id.js';

const attached = ({ description }: GlobalFunction, name: string): MetadataTuple | undefined =>
  description?.metadata.get(name);

/** The variable in which the runtime says how to launch a kernel that the device enqueues. */
export function runtimeHandleOf(symbol: GlobalFunction): GlobalVariable | undefined {
  const handle = attached(symbol, 'associated')?.at(0);
  const isHandle =
    typeof handle === 'object' && handle?.kind === 'variable' && handle.section === '.amdgpu.kernel.runtime.handle';
  return isHandle && isKernel(symbol) ? handle : undefined;
}

const INTEGER_NAMES: Partial<Record<string, string>> = { i8: 'char', i16: 'short', i32: 'int', i64: 'long' };

/** From a value of the type, and whether it is signed. */
function openClTypeName([value, isSigned]: MetadataTuple): string | undefined {
  if (typeof value !== 'object' || value?.kind !== 'type') return undefined;
  const [, lanes = '', scalar = value.name] = /^<(\d+) x (\w+)>$/.exec(value.name) ?? [];
  const integer = INTEGER_NAMES[scalar];
  return (integer ? (isSigned ? '' : 'u') + integer : scalar) + lanes;
}

/** What the source says of how the kernel is launched. */
function describeLaunch(module: Module, symbol: GlobalFunction, version: number): Mapping {
  const { attributes } = symbol;
  const numbers = (name: string, tuple: MetadataTuple | undefined, count: number): number[] | undefined => {
    if (!tuple || (tuple.length === count && tuple.every((each) => typeof each === 'number')))
      return tuple?.map(Number);
    throw module.source.error(symbol.position, `!${name} must have ${count} integers`);
  };
  const size = (name: string): number[] | undefined => numbers(name, attached(symbol, name), 3);
  const openCl = numbers('opencl.ocl.version', module.metadata.get('opencl.ocl.version')?.at(0), 2);
  const typeHint = attached(symbol, 'vec_type_hint');
  const mostGroups = attributes.get('amdgpu-max-num-workgroups')?.split(',').map(Number) ?? [];
  const isLimit = (count: number): boolean => count > 0 && count < 2 ** 32 - 1;
  return {
    '.language': openCl && 'OpenCL C',
    '.language_version': openCl,
    '.kind': ['init', 'fini'].find((kind) => attributes.has(`device-${kind}`)),
    '.reqd_workgroup_size': size('reqd_work_group_size'),
    '.workgroup_size_hint': size('work_group_size_hint'),
    '.vec_type_hint': typeHint && openClTypeName(typeHint),
    // Before LLVM 21, an attribute named it.
    '.device_enqueue_symbol': runtimeHandleOf(symbol)?.name ?? attributes.get('runtime-handle'),
    '.max_flat_workgroup_size': statedGroupSize(symbol) ?? LARGEST_GROUP,
    '.uniform_work_group_size': version >= 5 && attributes.get('uniform-work-group-size') === 'true' ? 1 : undefined,
    ...Object.fromEntries(
      mostGroups.map((count, axis) => [`.max_num_workgroups_${'xyz'[axis]}`, isLimit(count) ? count : undefined]),
    ),
  };
}

function describeKernel(module: Module, program: Program, version: number): Mapping {
  const { symbol, gpu, info, resources } = program;
  return {
    ...describeLaunch(module, symbol, version),
    '.name': symbol.name,
    '.symbol': `${symbol.name}.kd`,
    '.args': describeArguments(module, program, version),
    '.kernarg_segment_size': argumentSegmentSize(program, version),
    '.kernarg_segment_align': argumentSegmentAlign(program),
    '.group_segment_fixed_size': info.ldsSize,
    '.private_segment_fixed_size': resources.stackSize,
    '.uses_dynamic_stack': version >= 5 ? resources.hasDynamicStack : undefined,
    '.wavefront_size': gpu.waveSize,
    '.workgroup_processor_mode': version >= 5 && gpu.gen >= Gen.GFX10 ? Number(gpu.groupSpansUnits) : undefined,
    '.sgpr_count': totalSgprs(resources, gpu),
    '.vgpr_count': totalVgprs(resources, gpu),
    '.agpr_count': gpu.hasMatrixInsts ? resources.agprs : undefined,
  };
}

export function hsaMetadata(module: Module, kernels: readonly Program[], target: string | undefined): Mapping {
  const version = codeObjectVersion(module);
  const formats = module.metadata.get('llvm.printf.fmts')?.map(([format]) => format);
  return {
    'amdhsa.version': [1, version === 4 ? 1 : 2],
    'amdhsa.target': target,
    'amdhsa.printf': formats?.filter((format) => typeof format === 'string'),
    'amdhsa.kernels': kernels.map((kernel) => describeKernel(module, kernel, version)),
  };
}
