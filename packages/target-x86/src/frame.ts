// The frame: callee-saved registers are pushed, the frame pointer first, and a leaf keeps its objects in the red zone.
import { type Builder, NO_REG, type Reg, RegFlag } from '@gisel/core';
import { type EpilogueWriter, type FrameLowering, type SavedRegister, callMarkers } from '@gisel/core/target';
import { instructions, op } from './instructions/index.js';
import { Address, Condition, at } from './instructions/row.js';
import { preservingConventions } from './register-usage.js';
import { EFLAGS, R64, RAX, RBP, RCX, RSP, gr64, registers } from './registers.js';

const SLOT = 8;

/** Around a call the flags may be live, and only a function with a dynamic `alloca` moves the stack pointer there. */
function addImmediate(b: Builder, to: Reg, from: Reg, bytes: number): void {
  if (to !== from || b.fn.frame.hasVariableSizedObjects) b.insert(op('LEAQ_rm'), [to, ...at(from, bytes)]);
  else b.insert(op(bytes < 0 ? 'SUBQ_ri' : 'ADDQ_ri'), [to, to, Math.abs(bytes)]);
}

/** The others are XMM registers, which System V's convention does not save. */
const isPushed = ({ size }: SavedRegister): boolean => size === SLOT;

export const prologueOf =
  (framePointerAtBottom: boolean): FrameLowering['prologue'] =>
  (frame) => {
    const { b, saves, size, hasFramePointer } = frame;
    // A tail call's arguments may need room above the saved registers.
    let depth = saves.length > 0 && isPushed(saves[0]) ? saves[0].depth - SLOT : frame.entryDepth;
    frame.allocate(depth);
    for (const save of saves.filter(isPushed)) {
      b.insert(op('PUSHQ_r'), [save.reg]);
      frame.movedTo((depth = save.depth));
      frame.saved([save]);
      if (save.reg === RBP && hasFramePointer && !framePointerAtBottom) frame.setFramePointer();
    }
    if (size !== depth + SLOT) frame.allocate(size);
    else {
      // A push is shorter than a subtraction.
      b.insert(op('PUSHQ_r'), [RAX]).setRegFlag(0, RegFlag.Undef);
      frame.movedTo(size);
    }
    if (hasFramePointer && framePointerAtBottom) frame.setFramePointer();
    for (const save of saves) if (!isPushed(save)) frame.store([save]);
  };

function epilogue(frame: EpilogueWriter): void {
  const { b, size, exitDepth } = frame;
  const saves = frame.saves.filter(isPushed);
  frame.load(frame.saves.slice(saves.length));
  const pop = (reg: Reg, depth: number): void => {
    b.insert(op('POPQ_r'), [reg]);
    frame.movedTo(depth - SLOT);
  };
  const exit = b.cursor;
  const isRcxFree =
    !preservingConventions[b.fn.symbol.callingConvention] &&
    exit?.regs(0).every((reg) => reg === NO_REG || !registers.overlap(reg, RCX));
  if (size === (saves.at(-1)?.depth ?? exitDepth) + SLOT && !frame.hasFramePointer && isRcxFree) pop(RCX, size);
  for (const save of saves.toReversed()) {
    frame.release(save.depth);
    pop(save.reg, save.depth);
    frame.restored([save]);
  }
  frame.release(exitDepth);
}

export const frame: FrameLowering = {
  stackPointer: RSP,
  framePointer: RBP,
  // No instruction names it by itself, as `cpuid` and `cmpxchg16b` do `rbx`.
  basePointer: R64[15],
  returnAddress: { pushed: SLOT },
  pointerClass: gr64,
  ...callMarkers(instructions, RSP),
  reach: Infinity,
  hasShortOffsets: true,
  redZone: ({ symbol }) => (symbol.callingConvention === 'win64cc' ? 0 : 128),
  clobbers: [EFLAGS],
  prologue: prologueOf(false),
  epilogue,
  addImmediate,
  alignDown(b, reg, align) {
    b.insert(op('ANDQ_ri'), [reg, reg, -align]);
  },
  resolve(_, mi, i, base, offset) {
    const displacement = i + Address.Displacement;
    mi.setReg(i, base).setImm(displacement, mi.imm(displacement) + offset);
  },
  probes: {
    touch: (b) => b.insert(op('ORQ_mi'), [...at(RSP), 0]),
    branchUnlessAt(b, reg, target) {
      b.insert(op('CMPQ_rr'), [RSP, reg]);
      b.insert(op('J'), [Condition.NE, target]);
    },
  },
};
