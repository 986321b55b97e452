// The frame: callee-saved registers are pushed, the frame pointer first, and a leaf keeps its objects in the red zone.
import { type Builder, NO_REG, type Reg, RegFlag } from '@gisel/core';
import { type EpilogueWriter, type FrameLowering, type PrologueWriter } from '@gisel/core/target';
import { callMarkers } from '@gisel/core/target';
import { instructions, op } from './instructions/index.js';
import { Address, Condition, Segment } from './instructions/row.js';
import { EFLAGS, R64, RAX, RBP, RCX, RSP, gr64, registers } from './registers.js';

const SLOT = 8;

/** Around a call the flags may be live, and only a function with a dynamic `alloca` moves the stack pointer there. */
function addImmediate(b: Builder, to: Reg, from: Reg, bytes: number): void {
  if (to !== from || b.fn.frame.hasVariableSizedObjects)
    b.insert(op('LEAQ_rm'), [to, from, 1, NO_REG, bytes, Segment.None]);
  else b.insert(op(bytes < 0 ? 'SUBQ_ri' : 'ADDQ_ri'), [to, to, Math.abs(bytes)]);
}

function prologue(frame: PrologueWriter): void {
  const { b, saves, size } = frame;
  for (const save of saves) {
    b.insert(op('PUSHQ_r'), [save.reg]);
    frame.movedTo(save.depth);
    frame.saved([save]);
    if (save.reg === RBP && frame.hasFramePointer) frame.setFramePointer();
  }
  if (size !== (saves.at(-1)?.depth ?? frame.entryDepth) + SLOT) frame.allocate(size);
  else {
    // A push is shorter than a subtraction.
    b.insert(op('PUSHQ_r'), [RAX]).setRegFlag(0, RegFlag.Undef);
    frame.movedTo(size);
  }
}

function epilogue(frame: EpilogueWriter): void {
  const { b, saves, size, entryDepth } = frame;
  const pop = (reg: Reg, depth: number): void => {
    b.insert(op('POPQ_r'), [reg]);
    frame.movedTo(depth - SLOT);
  };
  const exit = b.cursor;
  const isRcxFree = exit?.regs(0).every((reg) => reg === NO_REG || !registers.overlap(reg, RCX));
  if (size === (saves.at(-1)?.depth ?? entryDepth) + SLOT && !frame.hasFramePointer && isRcxFree) pop(RCX, size);
  for (const save of saves.toReversed()) {
    frame.release(save.depth);
    pop(save.reg, save.depth);
    frame.restored([save]);
  }
  frame.release(entryDepth);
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
  redZone: () => 128,
  clobbers: [EFLAGS],
  prologue,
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
    touch: (b) => b.insert(op('ORQ_mi'), [RSP, 1, NO_REG, 0, Segment.None, 0]),
    branchUnlessAt(b, reg, target) {
      b.insert(op('CMPQ_rr'), [RSP, reg]);
      b.insert(op('J'), [Condition.NE, target]);
    },
  },
};
