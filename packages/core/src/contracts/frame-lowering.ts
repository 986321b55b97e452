// How a target addresses its stack, and which pointers into the stack a function needs.
//
// The stack grows down. From the stack pointer on entry, a frame holds the callee-saved registers, the objects in the
// order of their making, slots to free a scratch register, and outgoing arguments. The frame pointer keeps the address
// of its bottom; where the stack is realigned below that and also moves, the base pointer keeps the aligned address.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import type { RegClass } from '../ir/register-file.js';
import { partOf } from './target.js';

/** Methods that build code may use virtual registers of `pointerClass` for a few instructions: core finds them room. */
export interface FrameLowering {
  readonly stackPointer: Reg;
  readonly framePointer: Reg;
  readonly basePointer: Reg;
  /** Saved whenever the frame pointer is. */
  readonly returnAddress: Reg;
  /** The class of scratch registers. */
  readonly pointerClass: RegClass;
  /** These two enclose a call. Their first operand is the size of its arguments on the stack. */
  readonly callSetup: Opcode;
  readonly callTeardown: Opcode;
  /** A load or store of `pointerClass` reaches offsets below this. */
  readonly reach: number;
  /** Likewise for any access, if some reach less far. */
  shortestReach?(fn: MachineFunction): number;

  /** `reg += bytes` */
  addImmediate(b: Builder, reg: Reg, bytes: number): void;
  /** `reg &= -align` */
  alignDown(b: Builder, reg: Reg, align: number): void;
  /** Makes `mi` address `base + offset` in place of the frame object that is its operand `i`. */
  resolve(b: Builder, mi: Instr, i: number, base: Reg, offset: number): void;
  /** The last chance to add objects to the frame. */
  beforeLayout?(fn: MachineFunction): void;
  /** The registers under which an unwinder knows a saved one, in the order of their addresses. By default, itself. */
  unwindParts?(fn: MachineFunction, reg: Reg): readonly Reg[];
}

/** For a target whose stack is not of that shape. It reserves its own pointers, and saves its own registers. */
export interface OwnFrame {
  readonly callSetup: Opcode;
  /** Runs after allocation. It must leave no operand that names a frame object, and nothing that encloses a call. */
  build(fn: MachineFunction): void;
}

export const needsRealignment = ({ frame }: MachineFunction): boolean => frame.maxAlign > frame.stackAlign;

/** Otherwise the frame has room for the arguments of every call, and the stack pointer stays where the prologue put it. */
export function movesStackPointer({ frame, machine }: MachineFunction): boolean {
  const { reach } = partOf(machine.target, 'frame');
  // The slots that free a scratch register lie above the arguments, and must be in reach without one.
  return frame.hasVariableSizedObjects || (frame.maxCallFrameSize ?? 0) >= reach / 2;
}

export function usesFramePointer(fn: MachineFunction): boolean {
  const asked = fn.symbol.attributes.get('frame-pointer');
  if (asked === 'all' || (asked?.startsWith('non-leaf') && fn.frame.hasCalls)) return true;
  return fn.frame.frameAddressTaken || needsRealignment(fn) || movesStackPointer(fn);
}

export const usesBasePointer = (fn: MachineFunction): boolean => needsRealignment(fn) && movesStackPointer(fn);

/** Realigning the stack would take no further pointer, whose register may have been allocated by now. */
export const realignsForFree = (fn: MachineFunction): boolean =>
  movesStackPointer(fn) ? needsRealignment(fn) : usesFramePointer(fn);

/** The stack pointer, and as many of the frame and base pointers as `fn` uses. */
export function framePointers(fn: MachineFunction): Reg[] {
  if (fn.machine.target.ownFrame) return [];
  const { stackPointer, framePointer, basePointer } = partOf(fn.machine.target, 'frame');
  if (!usesFramePointer(fn)) return [stackPointer];
  return usesBasePointer(fn) ? [stackPointer, framePointer, basePointer] : [stackPointer, framePointer];
}
