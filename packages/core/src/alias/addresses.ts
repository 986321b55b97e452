// Where pointers point, and where they go.
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import type { GlobalVariable } from '../ir/symbols.js';
import { addTo } from '../support/maps.js';

/** How many additions are looked through. */
const LONGEST_CHAIN = 12;
/** Keeps sums of offsets exact, and too small to wrap round an address space. */
const FARTHEST = 2n ** 27n;

export interface Address {
  /** The pointer is `offset` bytes from this one. */
  readonly base: Reg;
  readonly offset: number;
  /** What it points into: a variable, or else whatever that register does. */
  readonly object: FrameObject | GlobalVariable | Reg;
}

export class Addresses {
  constructor(private readonly fn: MachineFunction) {}

  of(pointer: Reg): Address {
    const { regs } = this.fn;
    let [base, offset, origin] = [pointer, 0, pointer];
    let def = regs.def(origin);
    for (let left = LONGEST_CHAIN; def && left > 0 && derives(def); left--, def = regs.def(origin)) {
      const step = origin === base && def.opcode !== G.ADDRSPACE_CAST ? stepOf(def) : undefined;
      origin = def.reg(1);
      if (step !== undefined) [base, offset] = [origin, offset + step];
    }
    if (def?.opcode === G.FRAME_INDEX) return { base, offset, object: def.object(1, 'frame-object') };
    const symbol = def?.opcode === G.GLOBAL_VALUE ? def.object(1, 'symbol').symbol : undefined;
    return { base, offset, object: symbol?.kind === 'variable' ? symbol : origin };
  }
}

/** Arrays of no size, which mark places for the linker or a GPU's runtime, may lie over anything. */
export const areDistinct = (...objects: Exclude<Address['object'], Reg>[]): boolean =>
  objects.some(({ kind }) => kind === 'frame-object') || objects.every(({ size }) => size > 0);

/** Its result points into the same object as its first source. */
const derives = ({ opcode }: Instr): boolean =>
  opcode === G.PTR_ADD || opcode === G.ADDRSPACE_CAST || opcode === G.ASSERT_ALIGN;

function stepOf(mi: Instr): number | undefined {
  const step = mi.opcode === G.PTR_ADD ? mi.fn.regs.constant(mi.reg(2)) : 0n;
  return step !== undefined && step < FARTHEST && step > -FARTHEST ? Number(step) : undefined;
}

export const isBlockOperation = ({ opcode }: Instr): boolean => opcode.roles[0] === 'destination';

/** A load, store or block operation through one of its operands. */
export interface Access {
  readonly mi: Instr;
  readonly operand: number;
  /** From the start of the object, if that is constant. */
  readonly offset: number | undefined;
}

export const isWrite = ({ mi, operand }: Access): boolean =>
  mi.opcode === G.STORE || (operand === 0 && isBlockOperation(mi));

/** Every access through these pointers and those made from them. None if one of them escapes: is put to any other use. */
export function accessesThrough(fn: MachineFunction, pointers: readonly Reg[]): Access[] | undefined {
  const accesses: Access[] = [];
  const pending: { reg: Reg; offset: number | undefined; depth: number }[] = pointers.map((reg) => ({
    reg,
    offset: 0,
    depth: 0,
  }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { reg, offset, depth } = next;
    for (const mi of fn.regs.users(reg)) {
      if (derives(mi) && depth < LONGEST_CHAIN && !mi.type(0).isVector) {
        const step = stepOf(mi);
        pending.push({
          reg: mi.reg(0),
          offset: offset === undefined || step === undefined ? undefined : offset + step,
          depth: depth + 1,
        });
      } else if (mi.opcode === G.LOAD || (mi.opcode === G.STORE && mi.reg(0) !== reg))
        accesses.push({ mi, operand: 1, offset });
      else if (!isBlockOperation(mi)) return undefined;
      else for (const operand of [0, 1]) if (mi.reg(operand) === reg) accesses.push({ mi, operand, offset });
    }
  }
  return accesses;
}

/** The registers that hold the address of each frame object. One that has none is marked as removed. */
export function frameAddresses(fn: MachineFunction): Map<FrameObject, Reg[]> {
  const addresses = new Map<FrameObject, Reg[]>();
  const { objects } = fn.frame;
  if (objects.every(({ removed }) => removed)) return addresses;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode === G.FRAME_INDEX) addTo(addresses, mi.object(1, 'frame-object'), mi.reg(0));
    }
  }
  for (const object of objects) object.removed = !addresses.has(object) && object.type !== 'variable-sized';
  return addresses;
}

export function usedObjects(fn: MachineFunction): FrameObject[] {
  frameAddresses(fn);
  return fn.frame.objects.filter(({ removed }) => !removed);
}

export function escapingObjects(fn: MachineFunction): Set<FrameObject> {
  const escaping = new Set<FrameObject>();
  for (const [object, pointers] of frameAddresses(fn)) if (!accessesThrough(fn, pointers)) escaping.add(object);
  return escaping;
}
