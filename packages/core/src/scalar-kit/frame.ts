// A frame of any size, from the few instructions that compute addresses.
import type { FrameLowering } from '../contracts/frame-lowering.js';
import type { EpilogueWriter, FrameWriter, PrologueWriter } from '../contracts/frame-writers.js';
import type { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import { type Opcode, signature } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import { alignUp } from '../support/math.js';
import type { InstructionSet } from '../contracts/instructions.js';

/** Each opcode takes its result, then two sources. Wherever a frame object is an operand, an offset must follow. */
export interface FrameInstructions {
  /** Its immediate is at least `-reach`, and below `reach`. */
  readonly addImmediate: Opcode;
  readonly add: Opcode;
  readonly subtract: Opcode;
  readonly and: Opcode;
  /** Builds any 32-bit constant in a new register of the pointer class. */
  readonly constant: (b: Builder, value: number) => Reg;
}

/** Without a prologue and an epilogue of its own, a frame saves with spills, and is allocated in one step or two. */
export interface ScalarFrame
  extends
    Omit<FrameLowering, 'addImmediate' | 'alignDown' | 'resolve' | 'prologue' | 'epilogue'>,
    Partial<Pick<FrameLowering, 'prologue' | 'epilogue'>> {}

/** A frame of `limit` bytes or more has its saves first, which frees registers for the far step. */
function depthForSaves({ b, saves, size }: FrameWriter, limit: number): number {
  const last = saves.at(-1);
  return last && size >= limit ? Math.min(size, alignUp(last.depth, b.fn.frame.stackAlign)) : size;
}

function prologue(frame: PrologueWriter, limit: number): void {
  frame.allocate(depthForSaves(frame, limit));
  frame.store(frame.saves);
  frame.allocate(frame.size);
  if (frame.hasFramePointer) frame.setFramePointer();
}

function epilogue(frame: EpilogueWriter, limit: number): void {
  const depth = depthForSaves(frame, limit);
  if (frame.hasFramePointer) frame.resetStackPointer(depth);
  else frame.release(depth);
  frame.load(frame.saves.toReversed());
  frame.release(frame.entryDepth);
}

/** Completes a frame with the code that moves pointers and reaches objects at any distance. */
export function scalarFrame(frame: ScalarFrame, instructions: FrameInstructions): FrameLowering {
  const { pointerClass, reach } = frame;
  const { addImmediate, add, subtract, and, constant } = instructions;
  // With few registers, arguments or results may fill all those that need no saving.
  const limit = pointerClass.members.length <= 16 ? reach : Infinity;
  const isNear = (offset: number): boolean => offset >= -reach && offset < reach;
  const nearPart = (offset: number): number => ((offset + reach) & (2 * reach - 1)) - reach;

  function addressOf(b: Builder, base: Reg, offset: number): Reg {
    if (isNear(offset)) return b.insert(addImmediate, [pointerClass, base, offset]).reg(0);
    const reg = constant(b, offset);
    return b.insert(add, [reg, base, reg]).reg(0);
  }

  return {
    prologue: (writer) => prologue(writer, limit),
    epilogue: (writer) => epilogue(writer, limit),
    framePointerAtBottom: frame.prologue === undefined,
    ...frame,
    addImmediate(b, to, from, bytes) {
      if (isNear(bytes)) b.insert(addImmediate, [to, from, bytes]);
      else b.insert(bytes < 0 ? subtract : add, [to, from, constant(b, Math.abs(bytes))]);
    },
    alignDown(b, reg, align) {
      b.insert(and, [reg, reg, constant(b, -align)]);
    },
    resolve(b, mi, i, base, objectOffset) {
      const offset = objectOffset + mi.imm(i + 1);
      // Some offsets are unsigned.
      const near = accepts(mi, i + 1, -1) ? nearPart(offset) : offset & (reach - 1);
      const kept = accepts(mi, i + 1, offset) ? offset : accepts(mi, i + 1, reach - 1) ? near : 0;
      mi.setReg(i, kept === offset ? base : addressOf(b, base, offset - kept)).setImm(i + 1, kept);
    },
  };
}

function accepts(mi: Instr, i: number, value: number): boolean {
  const range = mi.fn.machine.target.instructions.row(mi.opcode)?.operands.at(i)?.range;
  return range !== undefined && value >= range.min && value <= range.max && value % (range.step ?? 1) === 0;
}

/** Adds the two pseudo-instructions that enclose a call. */
export function callMarkers(set: InstructionSet, stackPointer: Reg): Pick<FrameLowering, 'callSetup' | 'callTeardown'> {
  const row = { ...signature('#size #unused', 'side-effects'), reads: [stackPointer], writes: [stackPointer] };
  return { callSetup: set.addRow('ADJCALLSTACKDOWN', row), callTeardown: set.addRow('ADJCALLSTACKUP', row) };
}
