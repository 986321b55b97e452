// Memory as a set of objects. Each has an address of its own below 2^32, with a gap after it, so that an access which
// strays from its object finds none.
import { alignUp } from '../../target.js';
import { type Lane, POISON } from './value.js';

const FIRST_ADDRESS = 0x1000;
const GAP = 64;

/** Stands in `bytes` for what is no number. */
const UNWRITTEN = -1;
const POISONED = -2;

export class MemoryObject {
  /** Writing to it is undefined behaviour. */
  isConstant = false;
  private readonly bytes: Int16Array;

  constructor(
    readonly address: number,
    readonly size: number,
    readonly addressSpace: number,
  ) {
    this.bytes = new Int16Array(size).fill(UNWRITTEN);
  }

  /** None if it was never written. */
  byte(offset: number): Lane | undefined {
    const byte = this.bytes[offset];
    return byte === UNWRITTEN ? undefined : byte === POISONED ? POISON : BigInt(byte);
  }

  setByte(offset: number, byte: Lane | undefined): void {
    this.bytes[offset] = byte === undefined ? UNWRITTEN : byte === POISON ? POISONED : Number(byte);
  }

  write(offset: number, bytes: ArrayLike<number>): void {
    this.bytes.set(bytes, offset);
  }
}

export class Memory {
  /** By address. */
  private readonly objects: MemoryObject[] = [];

  /** Its bytes are undefined until they are written. */
  allocate(size: number, align = 1, addressSpace = 0): MemoryObject {
    const last = this.objects.at(-1);
    const address = alignUp(last ? last.address + last.size + GAP : FIRST_ADDRESS, align);
    const object = new MemoryObject(address, size, addressSpace);
    this.objects.push(object);
    return object;
  }

  free(object: MemoryObject): void {
    this.objects.splice(this.objects.lastIndexOf(object), 1);
  }

  /** The object that holds all `size` bytes at `address`. */
  find(address: bigint, size: number): MemoryObject | undefined {
    const { objects } = this;
    let low = 0;
    for (let high = objects.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (objects[middle].address <= address) low = middle;
      else high = middle - 1;
    }
    const object = objects.at(low);
    return object && address >= object.address && address <= object.address + object.size - size ? object : undefined;
  }
}
