// How a target addresses its stack, and which pointers into the stack a function needs.
//
// The stack grows down. From the top, a frame holds a return address that the call has pushed, the callee-saved
// registers, the objects in the order of their making, slots to free a scratch register, and outgoing arguments. Core
// lays that out, and the target writes the code that sets it up and takes it down. Where the stack is realigned and
// also moves, the base pointer keeps the aligned address.
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegClass } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';
import { frameAttributes } from './frame-attributes.js';
import type { EpilogueWriter, PrologueWriter } from './frame-writers.js';
import { partOf } from './target.js';

/** Methods that build code may use virtual registers of `pointerClass` for a few instructions: core finds them room. */
export interface FrameLowering {
  readonly stackPointer: Reg;
  /** This and the base pointer must be callee-saved. Each is reserved only in the functions that need it. */
  readonly framePointer: Reg;
  readonly basePointer: Reg;
  /** Where a call leaves it: in a register that is listed as callee-saved, or in so many bytes that it pushes. */
  readonly returnAddress: Reg | { readonly pushed: number };
  /** The class of scratch registers. */
  readonly pointerClass: RegClass;
  /** These two enclose a call. Their first operand is the size of its arguments on the stack. */
  readonly callSetup: Opcode;
  readonly callTeardown: Opcode;
  /** A load or store of `pointerClass` reaches offsets below this. `Infinity` if `resolve` needs no scratch register. */
  readonly reach: number;
  /** Likewise for any access, if some reach less far. */
  shortestReach?(fn: MachineFunction): number;
  /**
   * The prologue points it at the bottom of the frame, and not among the saved registers. That decides from where
   * objects are addressed, and so does not matter if the `reach` is infinite.
   */
  readonly framePointerAtBottom?: boolean;
  /** Offsets reach further up than down, so objects are addressed from the stack pointer wherever that stays put. */
  readonly prefersStackPointer?: boolean;
  /** The ABI wants it to point at a frame record at all times. `frame-pointer` is then at least `non-leaf`. */
  readonly chainsFrames?: boolean;
  /** The callee-saved register that one instruction saves along with `reg`. Either both are saved or neither. */
  savedWith?(reg: Reg): Reg | undefined;
  /** The system's unwinder knows only a prologue at a function's entry, so there is no shrink-wrapping. */
  readonly setsUpOnEntry?: boolean;
  /** An access near the stack pointer is shorter. Above -O0, the objects that are used most then go there. */
  readonly hasShortOffsets?: boolean;
  /** How many bytes below the stack pointer are safe from interrupts. A function that makes no calls uses them. */
  redZone?(fn: MachineFunction): number;
  /** Without these, a function that asks for stack probes is refused. */
  readonly probes?: StackProbes;
  /** What a prologue may overwrite, such as the flags. None is put where one of these is live. */
  readonly clobbers?: readonly Reg[];

  /** Runs once for each place where the frame is set up. Core then realigns the stack and sets the base pointer. */
  prologue(frame: PrologueWriter): void;
  /** Runs before each return and tail call inside the frame. */
  epilogue(frame: EpilogueWriter): void;
  /** `to = from + bytes`. Only the last instruction may write `to`. */
  addImmediate(b: Builder, to: Reg, from: Reg, bytes: number): void;
  /** `reg &= -align` */
  alignDown(b: Builder, reg: Reg, align: number): void;
  /** Makes `mi` address `base + offset` in place of the frame object that is its operand `i`. */
  resolve(b: Builder, mi: Instr, i: number, base: Reg, offset: number): void;
  /** The last chance to add objects to the frame. */
  beforeLayout?(fn: MachineFunction): void;
  /** The registers under which an unwinder knows a saved one, in the order of their addresses. By default, itself. */
  unwindParts?(fn: MachineFunction, reg: Reg): readonly Reg[];
  /** Where this is false, call frame information covers the prologue alone. By default it covers every instruction. */
  describesEpilogues?(fn: MachineFunction): boolean;
}

/** What core needs to grow the stack a page at a time, so that it cannot step over the guard below it. */
export interface StackProbes {
  /** Accesses the word at the stack pointer, and changes neither it nor any register but `clobbers`. */
  touch(b: Builder): void;
  /** Branches to `target` unless `reg` equals the stack pointer. */
  branchUnlessAt(b: Builder, reg: Reg, target: Block): void;
  /** Touches each whole `interval` of the `bytes` below the stack pointer. With this, a prologue allocates in one step. */
  touchAhead?(b: Builder, bytes: number, interval: number): void;
  /** Whether the system wants probes in a function that does not ask for them. */
  areRequired?(fn: MachineFunction): boolean;
}

/** For a target whose stack is not of that shape. It reserves its own pointers, and saves its own registers. */
export interface OwnFrame {
  readonly callSetup: Opcode;
  /** Runs after allocation. It must leave no operand that names a frame object, and nothing that encloses a call. */
  build(fn: MachineFunction): void;
}

/** How far the stack pointer is below the caller's on entry. */
export const entryDepthOf = ({ returnAddress }: FrameLowering): number =>
  typeof returnAddress === 'number' ? 0 : returnAddress.pushed;

export function needsRealignment(fn: MachineFunction): boolean {
  const { realigns } = fn.get(frameAttributes);
  return realigns === 'if-needed' ? fn.frame.maxAlign > fn.frame.stackAlign : realigns === 'always';
}

/** Otherwise the frame has room for the arguments of every call, and the stack pointer stays where the prologue put it. */
export function movesStackPointer({ frame, machine }: MachineFunction): boolean {
  const { reach } = partOf(machine.target, 'frame');
  // The slots that free a scratch register lie above the arguments, and must be in reach without one.
  return frame.hasVariableSizedObjects || (frame.maxCallFrameSize ?? 0) >= reach / 2;
}

/** Whether the prologue sets the frame pointer. It is settled when registers are allocated. */
export function usesFramePointer(fn: MachineFunction): boolean {
  const { setIn } = fn.get(frameAttributes).framePointer;
  if (setIn === 'all' || (setIn === 'non-leaf' && fn.frame.hasCalls)) return true;
  return fn.frame.frameAddressTaken || needsRealignment(fn) || movesStackPointer(fn);
}

export const usesBasePointer = (fn: MachineFunction): boolean => needsRealignment(fn) && movesStackPointer(fn);

/** Realigning the stack is allowed, and would take no further pointer, whose register may have been allocated by now. */
export function realignsForFree(fn: MachineFunction): boolean {
  if (fn.get(frameAttributes).realigns === 'never') return false;
  return movesStackPointer(fn) ? needsRealignment(fn) : usesFramePointer(fn);
}

/** The stack pointer, and as many of the frame and base pointers as `fn` uses. */
export function framePointers(fn: MachineFunction): Reg[] {
  if (fn.machine.target.ownFrame) return [];
  const { stackPointer, framePointer, basePointer } = partOf(fn.machine.target, 'frame');
  if (!usesFramePointer(fn)) return [stackPointer];
  return usesBasePointer(fn) ? [stackPointer, framePointer, basePointer] : [stackPointer, framePointer];
}

/** Those, and a frame pointer that must keep pointing at a caller's frame. */
export function reservedPointers(fn: MachineFunction): Reg[] {
  const pointers = framePointers(fn);
  if (pointers.length === 1 && fn.get(frameAttributes).framePointer.isReserved) {
    pointers.push(partOf(fn.machine.target, 'frame').framePointer);
  }
  return pointers;
}
