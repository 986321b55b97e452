// The list of kernels and their arguments that the HSA runtime reads, for code objects of versions 4 to 6.
import { alignUp } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import type { FunctionInfo, KernelArgument } from '../function-info.js';
import { Gen } from '../gpu.js';
import type { Mapping } from './notes.js';
import type { Program } from './program.js';
import { totalSgprs } from './resources.js';

/** Its name, offset and size, and what must hold for the runtime to be asked for it. */
type Hidden = readonly [name: string, offset: number, size: number, when?: (program: Program) => boolean];

const perAxis = (name: string, offset: number, size: number): Hidden[] =>
  ['x', 'y', 'z'].map((axis, i) => [`${name}_${axis}`, offset + i * size, size]);

const unless =
  (waiver: string) =>
  ({ symbol }: Program): boolean =>
    !symbol.attributes.has(`amdgpu-no-${waiver}`);

const lacksApertures = ({ gpu }: Program): boolean => !gpu.hasApertureRegs;

function hiddenArguments(version: number): Hidden[] {
  const services = (hostcall: number, queue: number, multigrid: number): Hidden[] => [
    ['hostcall_buffer', hostcall, 8, unless('hostcall-ptr')],
    ['default_queue', queue, 8, unless('default-queue')],
    ['completion_action', queue + 8, 8, unless('completion-action')],
    ['multigrid_sync_arg', multigrid, 8, unless('multigrid-sync-arg')],
  ];
  if (version === 4) return [...perAxis('global_offset', 0, 8), ...services(24, 32, 48)];
  return [
    ...perAxis('block_count', 0, 4),
    ...perAxis('group_size', 12, 2),
    ...perAxis('remainder', 18, 2),
    ...perAxis('global_offset', 40, 8),
    ['grid_dims', 64, 2],
    ...services(80, 104, 88),
    ['heap_v1', 96, 8, unless('heap-ptr')],
    ['dynamic_lds_size', 120, 4],
    ['private_base', 192, 4, lacksApertures],
    ['shared_base', 196, 4, lacksApertures],
    ['queue_ptr', 200, 8, (program) => lacksApertures(program) || unless('queue-ptr')(program)],
  ];
}

export function argumentSegmentSize(info: FunctionInfo, version: number): number {
  if (info.readsHiddenArguments) return info.hiddenArgumentsOffset + (version === 4 ? 56 : 256);
  const last = info.kernelArguments.at(-1);
  // The last word is read whole.
  return last ? alignUp(last.offset + last.size, 4) : 0;
}

const SPACE_NAMES = ['generic', 'global', 'region', 'local', 'constant', 'private'];
/** Enough for OpenCL's largest type, since a pointer does not say what it points to. */
const LOCAL_ALIGN = 128;

function describeArgument({ offset, size, addressSpace }: KernelArgument): Mapping {
  const space = addressSpace === undefined ? undefined : SPACE_NAMES.at(addressSpace);
  const isLocal = addressSpace === AddressSpace.Local;
  return {
    '.offset': offset,
    '.size': size,
    '.value_kind': isLocal ? 'dynamic_shared_pointer' : space ? 'global_buffer' : 'by_value',
    '.address_space': space,
    '.pointee_align': isLocal ? LOCAL_ALIGN : undefined,
  };
}

function describeKernel(program: Program, version: number): Mapping {
  const { symbol, gpu, info, resources } = program;
  const hidden = (info.readsHiddenArguments ? hiddenArguments(version) : [])
    .filter(([, , , when]) => !when || when(program))
    .sort((a, b) => a[1] - b[1])
    .map(([name, offset, size]) => ({
      '.offset': info.hiddenArgumentsOffset + offset,
      '.size': size,
      '.value_kind': `hidden_${name}`,
    }));
  const largestGroup = Number(symbol.attributes.get('amdgpu-flat-work-group-size')?.split(',')[1]);
  return {
    '.name': symbol.name,
    '.symbol': `${symbol.name}.kd`,
    '.args': [...info.kernelArguments.map(describeArgument), ...hidden],
    '.kernarg_segment_size': argumentSegmentSize(info, version),
    '.kernarg_segment_align': info.kernelArguments.reduce((most, { align }) => Math.max(most, align), 8),
    '.group_segment_fixed_size': info.ldsSize,
    '.private_segment_fixed_size': resources.stackSize,
    '.uses_dynamic_stack': version >= 5 ? resources.hasDynamicStack : undefined,
    '.max_flat_workgroup_size': largestGroup >>> 0 || 1024,
    '.uniform_work_group_size':
      version >= 5 && symbol.attributes.get('uniform-work-group-size') === 'true' ? 1 : undefined,
    '.wavefront_size': gpu.waveSize,
    '.workgroup_processor_mode': version >= 5 && gpu.gen >= Gen.GFX10 ? Number(gpu.groupSpansUnits) : undefined,
    '.sgpr_count': totalSgprs(resources, gpu),
    '.vgpr_count': resources.vgprs,
  };
}

export function hsaMetadata(kernels: readonly Program[], target: string | undefined, version: number): Mapping {
  return {
    'amdhsa.version': [1, version === 4 ? 1 : 2],
    'amdhsa.target': target,
    'amdhsa.kernels': kernels.map((kernel) => describeKernel(kernel, version)),
  };
}
