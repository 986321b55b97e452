// Which instructions may touch which memory. Two accesses are apart if their offsets from one pointer are, if they are
// to different variables, if one is to a local whose address has not escaped, or if the front end says so by their types.
import type { Block } from '../../ir/block.js';
import type { FrameObject } from '../../ir/frame.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { MemFlag, type MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import { isCall } from '../calls/sites.js';
import { writtenThrough } from '../calls/effects.js';
import { isReadOnly } from '../values/constant-data.js';
import { type Address, Addresses, areDistinct, escapingObjects, isBlockOperation } from '../../alias/addresses.js';

export interface Location extends Address {
  /** In bytes. Infinity stands for any part of the object, even below the address. */
  readonly size: number;
  /** Of a load or a store. */
  readonly access?: MemOperand;
}

/** Whether one place lies wholly in another. */
export const covers = (outer: Location, inner: Location): boolean =>
  outer.base === inner.base &&
  outer.size < Infinity &&
  outer.offset <= inner.offset &&
  inner.offset + inner.size <= outer.offset + outer.size;

export const touchesMemory = ({ opcode }: Instr): boolean =>
  opcode.mayLoad || opcode.mayStore || (opcode.hasSideEffects && opcode !== Pseudo.ABSTRACT_ENTRY);

/** Neither volatile nor atomic, and of just the bytes of its value. */
export const isPlain = (mi: Instr): boolean =>
  (mi.opcode === G.LOAD || mi.opcode === G.STORE) && mi.mem.isSimple && mi.mem.type === mi.type(0);

export function memoryInstructions(block: Block): Instr[] {
  const found: Instr[] = [];
  for (let mi = block.first; mi; mi = mi.next) if (touchesMemory(mi)) found.push(mi);
  return found;
}

export class Aliasing {
  private readonly addresses: Addresses;
  private escaping: Set<FrameObject> | undefined = undefined;
  /** None for an instruction that may write anything that has escaped. */
  private readonly written = new Map<Instr, readonly Location[] | undefined>();

  constructor(private readonly fn: MachineFunction) {
    this.addresses = new Addresses(fn);
  }

  at(pointer: Reg, size: number, access?: MemOperand): Location {
    const { base, offset, object } = this.addresses.of(pointer);
    return { base, offset, object, size, access };
  }

  /** Of a load or a store, or of one end of a block operation. */
  locationOf(mi: Instr, end = 0): Location {
    if (!isBlockOperation(mi)) return this.at(mi.reg(1), mi.mem.bytes, mi.mem);
    const size = this.fn.regs.constant(mi.reg(2));
    return this.at(mi.reg(end), size === undefined || size < 0n ? Infinity : Number(size));
  }

  /** Call it when a pointer has been replaced, for answers that are as good as they can be. */
  forget(): void {
    this.written.clear();
  }

  overlap(a: Location, b: Location): boolean {
    if (a.base === b.base && a.size + b.size < Infinity)
      return a.offset < b.offset + b.size && b.offset < a.offset + a.size;
    if (a.object !== b.object) {
      if (typeof a.object !== 'number' && typeof b.object !== 'number') return !areDistinct(a.object, b.object);
      if (this.isPrivate(a) || this.isPrivate(b) || this.isNewerThan(a, b) || this.isNewerThan(b, a)) return false;
    }
    return !a.access || !b.access || (this.fn.module.typesMayAlias?.(a.access, b.access) ?? true);
  }

  mayWrite(mi: Instr, location: Location): boolean {
    const { object, access } = location;
    if (access?.has(MemFlag.Invariant)) return false;
    if (typeof object === 'object' && object.kind === 'variable' && isReadOnly(this.fn.module, object)) return false;
    if (!this.written.has(mi)) this.written.set(mi, this.findWritten(mi));
    return this.written.get(mi)?.some((other) => this.overlap(other, location)) ?? !this.isPrivate(location);
  }

  /** A call may end the program, and what runs then may read anything. */
  mayRead(mi: Instr, location: Location): boolean {
    if (!isAccess(mi)) return !this.isPrivate(location);
    if (!mi.hasSimpleAccesses && !this.isPrivate(location)) return true;
    return mi.opcode.mayLoad && this.overlap(this.locationOf(mi, 1), location);
  }

  /** It is in a local variable that only this function's own loads and stores can reach. */
  isPrivate({ object }: Address): boolean {
    return (
      typeof object === 'object' &&
      object.kind === 'frame-object' &&
      !(this.escaping ??= escapingObjects(this.fn)).has(object)
    );
  }

  /** No argument points into the function's own frame. */
  private isNewerThan({ object }: Address, other: Address): boolean {
    const isArgument =
      typeof other.object === 'number' && this.fn.regs.def(other.object)?.opcode === Pseudo.ABSTRACT_ENTRY;
    return isArgument && typeof object === 'object' && object.kind === 'frame-object';
  }

  private findWritten(mi: Instr): readonly Location[] | undefined {
    if (isCall(mi)) return writtenThrough(mi)?.map((pointer) => this.at(pointer, Infinity));
    if (!isAccess(mi)) return writtenThrough(mi) && [];
    const location = this.locationOf(mi);
    if (mi.memory.some((access) => access.isAtomic) && !this.isPrivate(location)) return undefined;
    return mi.opcode.mayStore ? [location] : [];
  }
}

const isAccess = (mi: Instr): boolean => mi.opcode === G.LOAD || mi.opcode === G.STORE || isBlockOperation(mi);
