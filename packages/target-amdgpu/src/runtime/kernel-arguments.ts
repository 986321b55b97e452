// How the HSA runtime is to fill a kernel's argument segment: the kernel's own arguments, then the hidden ones.
import type { GlobalFunction, Module } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import { AddressSpace, isShared } from '../address-spaces.js';
import { isDynamic } from '../calls/shared-memory.js';
import type { KernelArgument } from '../function-info.js';
import type { Mapping } from './notes.js';
import type { Program } from './program.js';

/** Its name, offset and size, and whether the runtime is asked for it. */
type Hidden = readonly [name: string, offset: number, size: number, isWanted?: boolean];

const perAxis = (name: string, offset: number, size: number): Hidden[] =>
  ['x', 'y', 'z'].map((axis, i) => [`${name}_${axis}`, offset + i * size, size]);

const hasDynamicLds = ({ globals }: Module): boolean =>
  [...globals.values()].some((symbol) => symbol.kind === 'variable' && isShared(symbol) && isDynamic(symbol));

function hiddenArguments(module: Module, { symbol, gpu, info }: Program, version: number): Hidden[] {
  const unless = (waiver: string): boolean => !symbol.attributes.has(`amdgpu-no-${waiver}`);
  const prints = module.metadata.has('llvm.printf.fmts');
  const hostcall = (offset: number): Hidden => ['hostcall_buffer', offset, 8, unless('hostcall-ptr')];
  const multigrid = (offset: number): Hidden => ['multigrid_sync_arg', offset, 8, unless('multigrid-sync-arg')];
  const enqueue = (offset: number): Hidden[] => [
    ['default_queue', offset, 8, unless('default-queue')],
    ['completion_action', offset + 8, 8, unless('completion-action')],
  ];
  if (version === 4) {
    const services: Hidden[] = [prints ? ['printf_buffer', 24, 8] : hostcall(24), ...enqueue(32), multigrid(48)];
    const slots = services.map(([name, offset, size, isWanted = true]): Hidden => [
      isWanted ? name : 'none',
      offset,
      size,
    ]);
    return [...perAxis('global_offset', 0, 8), ...slots];
  }
  const takesLds = info.kernelArguments.some(({ addressSpace }) => addressSpace === AddressSpace.Local);
  return [
    ...perAxis('block_count', 0, 4),
    ...perAxis('group_size', 12, 2),
    ...perAxis('remainder', 18, 2),
    ...perAxis('global_offset', 40, 8),
    ['grid_dims', 64, 2],
    ['printf_buffer', 72, 8, prints],
    hostcall(80),
    multigrid(88),
    ['heap_v1', 96, 8, unless('heap-ptr')],
    ...enqueue(104),
    ['dynamic_lds_size', 120, 4, takesLds || module.get(hasDynamicLds)],
    ['private_base', 192, 4, !gpu.hasApertureRegs],
    ['shared_base', 196, 4, !gpu.hasApertureRegs],
    ['queue_ptr', 200, 8, !gpu.hasApertureRegs || unless('queue-ptr')],
  ];
}

/** Where apertures are among them, our own code reads beyond what an attribute may allow for. */
function hiddenBytes({ symbol, gpu, info }: Program, version: number): number {
  if (!info.readsHiddenArguments) return 0;
  const usual = version === 4 ? 56 : 256;
  const given = Number(symbol.attributes.get('amdgpu-implicitarg-num-bytes') ?? usual);
  return gpu.hasApertureRegs || version === 4 ? given : Math.max(given, usual);
}

export function argumentSegmentSize(program: Program, version: number): number {
  const { hiddenArgumentsOffset, kernelArguments } = program.info;
  const hidden = hiddenBytes(program, version);
  const last = kernelArguments.at(-1);
  // The last word is read whole.
  return alignUp(hidden > 0 ? hiddenArgumentsOffset + hidden : last ? last.offset + last.size : 0, 4);
}

export const argumentSegmentAlign = ({ info }: Program): number =>
  info.kernelArguments.reduce((most, { align }) => Math.max(most, align), info.readsHiddenArguments ? 8 : 4);

const SPACE_NAMES = ['generic', 'global', 'region', 'local', 'constant', 'private'];
const ACCESSES = ['read_only', 'write_only', 'read_write'];
const OPAQUE_TYPE = /^(image)[123]d(?:_array|_buffer|_msaa|_depth)*_t$|^(sampler|queue)_t$/;
/** Enough for OpenCL's largest type, for a pointer that does not say. */
const LOCAL_ALIGN = 128;

function describeArgument({ description }: GlobalFunction, argument: KernelArgument, index: number): Mapping {
  const { offset, size, addressSpace } = argument;
  const text = (key: string): string | undefined => {
    const value = description?.metadata.get(`kernel_arg_${key}`)?.at(index);
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const parameter = description?.parameters.at(index);
  const has = (attribute: string): boolean => parameter?.attributes.has(attribute) ?? false;
  const qualifiers = text('type_qual')?.split(' ') ?? [];
  const isLocal = addressSpace === AddressSpace.Local;
  const space = addressSpace === undefined ? undefined : SPACE_NAMES.at(addressSpace);
  const opaque = qualifiers.includes('pipe')
    ? 'pipe'
    : OPAQUE_TYPE.exec(text('base_type') ?? '')
        ?.slice(1)
        .find(Boolean);
  const onlyReads = has('readonly') || has('readnone');
  const actualAccess = onlyReads ? 'read_only' : has('writeonly') ? 'write_only' : undefined;
  return {
    '.name': text('name') ?? parameter?.name,
    '.type_name': text('type'),
    '.offset': offset,
    '.size': size,
    '.value_kind': opaque ?? (isLocal ? 'dynamic_shared_pointer' : space ? 'global_buffer' : 'by_value'),
    '.address_space': opaque ? undefined : space,
    '.pointee_align': isLocal ? Number(parameter?.attributes.get('align') ?? LOCAL_ALIGN) : undefined,
    '.access': ACCESSES.find((access) => access === text('access_qual')),
    // Without `noalias`, the same memory may be reached through another argument.
    '.actual_access': has('noalias') ? actualAccess : undefined,
    ...Object.fromEntries(
      ['const', 'restrict', 'volatile', 'pipe'].map((name) => [`.is_${name}`, qualifiers.includes(name) || undefined]),
    ),
  };
}

export function describeArguments(module: Module, program: Program, version: number): Mapping[] {
  const { symbol, info } = program;
  const end = hiddenBytes(program, version);
  const hidden = hiddenArguments(module, program, version)
    .filter(([, offset, size, isWanted = true]) => isWanted && offset + size <= end)
    .map(([name, offset, size]) => ({
      '.offset': info.hiddenArgumentsOffset + offset,
      '.size': size,
      '.value_kind': `hidden_${name}`,
    }));
  return [...info.kernelArguments.map((argument, i) => describeArgument(symbol, argument, i)), ...hidden];
}
