// What a caller asks for, and the checks that it fits the kernel.
import { fail } from '../errors.js';
import type { Kernel, Program } from '../loader/load.js';

export type KernelArgument =
  /** Global or constant memory. What the kernel writes is there once it has ended without a fault. */
  | { readonly buffer: ArrayBufferView }
  /** The bytes of a scalar, vector or structure, such as `Uint32Array.of(7)`. */
  | { readonly value: ArrayBufferView }
  /** For a pointer to local memory: how many bytes each group gets. */
  | { readonly local: number };

export interface Launch {
  /** May be left out when the code object has one kernel. */
  readonly kernel?: string;
  /** How many work-groups, in up to three dimensions. */
  readonly groups: readonly number[];
  /** How many work-items in each, in up to three dimensions. */
  readonly groupSize: readonly number[];
  readonly args: readonly KernelArgument[];
  /** The run stops after this many wave instructions; by default 100 million. */
  readonly maxSteps?: number;
  /** Bytes for each lane's stack, where the kernel recurses or allocates as it runs; by default 16 KB. */
  readonly stackSize?: number;
}

export interface Grid {
  readonly groups: readonly number[];
  readonly groupSize: readonly number[];
  readonly dimensions: number;
}

const MAX_GROUP_SIZE = 1024;

export const volumeOf = ([x, y, z]: readonly number[]): number => x * y * z;

export const coordinatesOf = (index: number, [x, y]: readonly number[]): number[] => [
  index % x,
  Math.floor(index / x) % y,
  Math.floor(index / (x * y)),
];

export function findKernel({ kernels }: Program, name: string | undefined): Kernel {
  if (kernels.length === 0) fail('the code object has no kernel');
  const normal = kernels.filter(({ kind }) => kind === 'normal');
  const found = name === undefined && normal.length === 1 ? normal[0] : kernels.find((kernel) => kernel.name === name);
  const problem = name === undefined ? 'name a kernel' : `there is no kernel '${name}'`;
  return found ?? fail(`${problem}; the kernels are ${kernels.map((kernel) => kernel.name).join(', ')}`);
}

function extent(sizes: readonly number[], what: string): number[] {
  if (sizes.length < 1 || sizes.length > 3 || !sizes.every((size) => size >= 1 && size === size >>> 0)) {
    fail(`${what} must be one to three whole numbers, each from 1 to 4294967295`);
  }
  return [...sizes, 1, 1].slice(0, 3);
}

export function gridOf({ name, maxGroupSize, requiredGroupSize }: Kernel, launch: Launch): Grid {
  const [groups, groupSize] = [extent(launch.groups, 'the groups'), extent(launch.groupSize, 'the group size')];
  const most = Math.min(maxGroupSize, MAX_GROUP_SIZE);
  if (volumeOf(groupSize) > most) fail(`'${name}' allows groups of ${most} work-items, not ${volumeOf(groupSize)}`);
  if (requiredGroupSize?.some((size, axis) => size !== groupSize[axis])) {
    fail(`'${name}' requires a group size of ${requiredGroupSize.join(',')}`);
  }
  return { groups, groupSize, dimensions: Math.max(launch.groups.length, launch.groupSize.length) };
}
