// The state of an interpreted program outside its registers: memory, the addresses of symbols, and the stack.
import { type Addressable, type DataItem, type FrameObject, type Module, type Reg, sizeOfData } from '../../index.js';
import { Memory, type MemoryObject } from './memory.js';
import type { Real } from './real.js';

/** What one call owns. */
export class Activation {
  readonly frame = new Map<FrameObject, MemoryObject>();
  /** From G_DYN_STACKALLOC and G_STACKSAVE, oldest first. */
  readonly dynamic: MemoryObject[] = [];
  /** The results of instructions that may be contracted, before rounding. */
  readonly unrounded = new Map<Reg, Real[]>();
  /** Where the variable arguments lie. */
  variadic: MemoryObject | undefined = undefined;
}

export class Run {
  readonly memory = new Memory();
  activation = new Activation();
  /**
   * Floating-point instructions also take the liberties that only a rewrite may take for them: they may skip the
   * rounding between contracted instructions, and hand on a signaling NaN.
   */
  takesLiberties = false;
  /** A floating-point result has been rounded, or was not finite. */
  wasInexact = false;
  private readonly addresses = new Map<Addressable, MemoryObject>();
  private readonly symbols = new Map<bigint, Addressable>();
  private readonly unfilled: [MemoryObject, readonly DataItem[]][] = [];

  constructor(
    readonly module: Module,
    readonly choose: (bits: number) => bigint,
  ) {}

  /** A symbol gets its place, and its contents, when it is first named. */
  addressOf(symbol: Addressable): bigint {
    const address = this.place(symbol);
    for (let next; (next = this.unfilled.pop());) this.fill(...next);
    return address;
  }

  symbolAt(address: bigint): Addressable | undefined {
    return this.symbols.get(address);
  }

  private place(named: Addressable): bigint {
    let symbol = named;
    let offset = 0;
    for (; symbol.kind === 'alias' && symbol.aliasee && !symbol.isIndirect; symbol = symbol.aliasee)
      offset += symbol.offset;
    let object = this.addresses.get(symbol);
    if (!object) {
      this.addresses.set(symbol, (object = this.allocate(symbol)));
      this.symbols.set(BigInt(object.address), symbol);
    }
    return BigInt(object.address + offset);
  }

  /** What is not data takes no room. */
  private allocate(symbol: Addressable): MemoryObject {
    if (symbol.kind !== 'variable' && symbol.kind !== 'pool-constant') return this.memory.allocate(0, 16);
    const data = symbol.data ?? [];
    const isVariable = symbol.kind === 'variable';
    const size = isVariable ? symbol.size : sizeOfData(data);
    const object = this.memory.allocate(size, symbol.align, isVariable ? symbol.addressSpace : 0);
    object.isConstant = !isVariable || symbol.constant;
    this.unfilled.push([object, data]);
    return object;
  }

  private fill(object: MemoryObject, data: readonly DataItem[]): void {
    let offset = 0;
    for (const item of data) {
      object.write(offset, this.bytesOf(item));
      offset += sizeOfData([item]);
    }
  }

  private bytesOf(item: DataItem): Uint8Array {
    if (item.kind === 'bytes') return item.bytes;
    const bytes = new Uint8Array(item.size);
    if (item.kind === 'zeros') return bytes;
    const value = this.place(item.symbol) + BigInt(item.offset) - (item.base ? this.place(item.base) : 0n);
    bytes.forEach((_, i) => (bytes[i] = Number(BigInt.asUintN(8, value >> BigInt(8 * i)))));
    return this.module.machine.dataLayout.isBigEndian ? bytes.reverse() : bytes;
  }
}
