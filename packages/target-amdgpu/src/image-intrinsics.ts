// The hundreds of image intrinsics are one grammar, `image.OPERATION.MODIFIERS.DIMENSION`: a name gives its arguments.

export interface ImageDimension {
  /** The value of an instruction's `dim` field. */
  readonly encoding: number;
  readonly coordinates: number;
  readonly gradients: number;
  /** It has layers or faces. */
  readonly isArray: boolean;
}

/** In the order of their encodings. */
export const DIMENSIONS: Readonly<Record<string, ImageDimension>> = {
  '1d': { encoding: 0, coordinates: 1, gradients: 2, isArray: false },
  '2d': { encoding: 1, coordinates: 2, gradients: 4, isArray: false },
  '3d': { encoding: 2, coordinates: 3, gradients: 6, isArray: false },
  cube: { encoding: 3, coordinates: 3, gradients: 4, isArray: true },
  '1darray': { encoding: 4, coordinates: 2, gradients: 2, isArray: true },
  '2darray': { encoding: 5, coordinates: 3, gradients: 4, isArray: true },
  '2dmsaa': { encoding: 6, coordinates: 3, gradients: 4, isArray: false },
  '2darraymsaa': { encoding: 7, coordinates: 4, gradients: 4, isArray: true },
};

/** The numbers are places among the arguments, or -1. */
export interface ImageOperation {
  /** Such as `sample.c.l` or `atomic.add`. */
  readonly operation: string;
  readonly access: 'load' | 'store' | 'atomic' | 'query';
  readonly dimension: ImageDimension;
  readonly dmask: number;
  /** The address runs from here up to the resource: offset, bias and depth, then gradients, then coordinates. */
  readonly address: number;
  readonly gradients: number;
  readonly coordinates: number;
  readonly resource: number;
  /** The flag for unnormalised coordinates follows it. */
  readonly sampler: number;
  /** `texfailctrl`. The cache policy follows it. */
  readonly controls: number;
}

/** The last operand of a legal image instruction says which parts of its address have 16 bits. */
export enum ShortAddress {
  Coordinates = 1,
  Gradients = 2,
}

/** The bits of the argument `texfailctrl`, which ask for a report of failures: the instruction's `tfe` and `lwe`. */
export const TexFail = { Failure: 1, LevelOfDetail: 2 };

const NAME = /^llvm\.amdgcn\.image\.([a-z0-9.]+)\.(\w+)$/;
const OPERATION =
  /^((load|store)(\.mip)?|getresinfo|getlod|(sample|gather4)(\.c)?(\.(b|l|lz|d|cd))?(\.cl)?(\.o)?|atomic\.(swap|cmpswap|add|sub|[suf]min|[suf]max|and|or|xor|inc|dec))$/;

export function imageOperation(name: string): ImageOperation | undefined {
  const [, operation = '', shape = ''] = NAME.exec(name) ?? [];
  if (!OPERATION.test(operation) || !Object.hasOwn(DIMENSIONS, shape)) return undefined;
  const dimension = DIMENSIONS[shape];
  const [verb, ...modifiers] = operation.split('.');
  const count = (...names: string[]): number => modifiers.filter((each) => names.includes(each)).length;
  const access = verb === 'store' || verb === 'atomic' ? verb : verb.startsWith('get') ? 'query' : 'load';
  const data = access === 'store' || access === 'atomic' ? 1 + count('cmpswap') : 0;
  const address = access === 'atomic' ? data : data + 1;
  const gradients = address + count('o', 'b', 'c');
  const coordinates = gradients + count('d', 'cd') * dimension.gradients;
  const resource = coordinates + (verb === 'getresinfo' ? 1 : dimension.coordinates + count('l', 'cl', 'mip'));
  const samples = verb === 'sample' || verb === 'gather4' || verb === 'getlod';
  const [sampler, controls] = samples ? [resource + 1, resource + 3] : [-1, resource + 1];
  const dmask = access === 'atomic' ? -1 : data;
  return { operation, access, dimension, dmask, address, gradients, coordinates, resource, sampler, controls };
}
