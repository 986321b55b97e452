// What the runtime puts in memory before a launch: the arguments, the hidden ones after them, the dispatch packet
// and the queue.
import { fail } from '../errors.js';
import type { Kernel } from '../loader/load.js';
import type { Parameter } from '../loader/metadata.js';
import { IMAGE_BASE, LOCAL_BASE, type Memory, PRIVATE_BASE, type Region } from '../machine/memory.js';
import { TWO_32, alignUp } from '../numbers.js';
import { Gen } from '../processors.js';
import type { Grid, KernelArgument } from './launch.js';

export interface Segments {
  readonly argumentAddress: number;
  readonly packetAddress: number;
  readonly queueAddress: number;
  /** With what the arguments ask for. */
  readonly localSize: number;
  readonly buffers: ReadonlyMap<ArrayBufferView, Region>;
}

const mostLocalMemory = (gen: Gen): number => (gen === Gen.GFX950 ? 160 : 64) * 1024;
const KINDS = new Map([
  ['global_buffer', 'buffer'],
  ['by_value', 'value'],
  ['dynamic_shared_pointer', 'local'],
]);

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function put(bytes: Uint8Array, offset: number, size: number, value: number): void {
  for (let i = 0; i < Math.min(size, 8); i++) bytes[offset + i] = Math.floor(value / 256 ** i) % 256;
}

const overlap = (a: ArrayBufferView, b: ArrayBufferView): boolean =>
  a.buffer === b.buffer && a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;

const isHidden = ({ kind }: Parameter): boolean => kind.startsWith('hidden_');

/** Those that are not here are zero: offsets, remainders, and the buffers of services that need a host. */
function hiddenValues(grid: Grid, queueAddress: number, dynamicLocalSize: number): Map<string, number> {
  return new Map([
    ...['x', 'y', 'z'].flatMap((axis, i): [string, number][] => [
      [`hidden_block_count_${axis}`, grid.groups[i]],
      [`hidden_group_size_${axis}`, grid.groupSize[i]],
    ]),
    ['hidden_grid_dims', grid.dimensions],
    ['hidden_dynamic_lds_size', dynamicLocalSize],
    ['hidden_shared_base', LOCAL_BASE / TWO_32],
    ['hidden_private_base', PRIVATE_BASE / TWO_32],
    ['hidden_queue_ptr', queueAddress],
  ]);
}

function queue(): Uint8Array {
  const bytes = new Uint8Array(256);
  put(bytes, 64, 4, LOCAL_BASE / TWO_32);
  put(bytes, 68, 4, PRIVATE_BASE / TWO_32);
  return bytes;
}

function packet(kernel: Kernel, grid: Grid, localSize: number, argumentAddress: number): Uint8Array {
  const KERNEL_DISPATCH = 2;
  const bytes = new Uint8Array(64);
  put(bytes, 0, 2, KERNEL_DISPATCH);
  put(bytes, 2, 2, grid.dimensions);
  grid.groupSize.forEach((size, axis) => {
    put(bytes, 4 + 2 * axis, 2, size);
    put(bytes, 12 + 4 * axis, 4, size * grid.groups[axis]);
  });
  put(bytes, 24, 4, kernel.privateSize);
  put(bytes, 28, 4, localSize);
  put(bytes, 32, 8, IMAGE_BASE + kernel.offset);
  put(bytes, 40, 8, argumentAddress);
  return bytes;
}

export function placeSegments(
  gen: Gen,
  memory: Memory,
  kernel: Kernel,
  grid: Grid,
  args: readonly KernelArgument[],
): Segments {
  const explicit = kernel.parameters.filter((parameter) => !isHidden(parameter));
  if (args.length !== explicit.length) fail(`'${kernel.name}' takes ${explicit.length} arguments, not ${args.length}`);
  // Code may read the segment in loads of up to 64 bytes.
  const bytes = new Uint8Array(alignUp(kernel.argumentSize, 64));
  const buffers = new Map<ArrayBufferView, Region>();
  let localSize = kernel.localSize;
  explicit.forEach(({ kind, offset, size, alignment }, index) => {
    const [argument, what] = [args[index], `argument ${index + 1}`];
    const wanted = KINDS.get(kind) ?? fail(`${what} is of the kind '${kind}', which is not simulated`);
    if (!(wanted in argument))
      fail(`${what} of '${kernel.name}' must be a ${wanted === 'local' ? 'local size' : wanted}`);
    if ('value' in argument) {
      const { byteLength } = argument.value;
      if (byteLength !== size) fail(`${what} of '${kernel.name}' has ${size} bytes, not ${byteLength}`);
      bytes.set(bytesOf(argument.value), offset);
    } else if ('buffer' in argument) {
      const { buffer } = argument;
      // Buffers are copied in and out, so one copy would undo the other's writes.
      if ([...buffers.keys()].some((other) => other !== buffer && overlap(other, buffer))) {
        fail(`${what} overlaps another buffer; to share memory, pass the same array twice`);
      }
      const region = buffers.get(buffer) ?? memory.allocate(`the buffer of ${what}`, bytesOf(buffer), true);
      buffers.set(buffer, region);
      put(bytes, offset, size, region.base);
    } else {
      if (argument.local !== argument.local >>> 0) fail(`${what} must be a whole number of bytes`);
      put(bytes, offset, size, alignUp(localSize, alignment));
      localSize = alignUp(localSize, alignment) + argument.local;
    }
  });
  const most = mostLocalMemory(gen);
  if (localSize > most) fail(`a group needs ${localSize} bytes of local memory; there are ${most}`);
  const queueAddress = memory.allocate('the queue', queue(), false).base;
  const hidden = hiddenValues(grid, queueAddress, localSize - kernel.localSize);
  for (const { kind, offset, size } of kernel.parameters.filter(isHidden))
    put(bytes, offset, size, hidden.get(kind) ?? 0);
  const argumentAddress = memory.allocate('the kernel arguments', bytes, false).base;
  const packetAddress = memory.allocate(
    'the dispatch packet',
    packet(kernel, grid, localSize, argumentAddress),
    false,
  ).base;
  return { argumentAddress, packetAddress, queueAddress, localSize, buffers };
}
