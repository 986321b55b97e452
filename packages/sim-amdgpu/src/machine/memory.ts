// One flat address space. Each region is alone in a window of 64 GB, so that a stray address never lands in another,
// and finding a region is one division. Addresses are numbers: all that are mapped lie below 2^48.
import { fail, hex } from '../errors.js';
import { alignUp, TWO_32 } from '../numbers.js';

const WINDOW = 2 ** 36;

/** The apertures through which flat addresses reach local and private memory. */
export const LOCAL_BASE = WINDOW;
export const PRIVATE_BASE = 2 * WINDOW;
/** What scratch descriptors and FLAT_SCRATCH point to. Only scratch addressing reaches it. */
export const SCRATCH_BASE = 3 * WINDOW;
export const IMAGE_BASE = 4 * WINDOW;

/** What registers, local memory and scratch hold at first: not zero, so that code which relies on zero goes wrong. */
export const GARBAGE = 0xcdcdcdcd;

/** Compilers widen a load up to its alignment, so one that begins in a region may end in this much padding. */
const PADDING = 16;

export class Region {
  readonly bytes: Uint8Array;
  readonly view: DataView;

  constructor(
    readonly name: string,
    readonly base: number,
    readonly size: number,
    readonly writableFrom = 0,
  ) {
    this.bytes = new Uint8Array(alignUp(size, PADDING)).fill(GARBAGE);
    this.view = new DataView(this.bytes.buffer);
  }
}

export class Memory {
  private readonly windows: (Region | undefined)[] = [];
  private nextWindow = IMAGE_BASE / WINDOW + 1;

  map(region: Region): Region {
    return (this.windows[Math.floor(region.base / WINDOW)] = region);
  }

  /** The copy begins just below a multiple of 4 GB, so that address arithmetic which loses a carry is caught. */
  allocate(name: string, contents: Uint8Array, isWritable: boolean): Region {
    const base = this.nextWindow++ * WINDOW + TWO_32 - 256;
    const region = this.map(new Region(name, base, contents.length, isWritable ? 0 : Infinity));
    region.bytes.set(contents);
    return region;
  }

  regionOf(address: number, size: number, isWrite: boolean): Region {
    const region = this.windows[Math.floor(address / WINDOW)];
    if (!region) return fail(`${describeAccess(size, isWrite)} at ${hex(address)}, outside any buffer`);
    const offset = address - region.base;
    if (offset < 0 || offset >= region.size || offset + size > (isWrite ? region.size : region.bytes.length)) {
      fail(`${describeAccess(size, isWrite)} at offset ${offset}, outside ${region.name} (${region.size} bytes)`);
    }
    if (isWrite && offset < region.writableFrom) fail(`a write to a read-only part of ${region.name}`);
    return region;
  }
}

const describeAccess = (size: number, isWrite: boolean): string => `a ${size}-byte ${isWrite ? 'write' : 'read'}`;
