// The prologue and the epilogues of a function that is called. Its frame starts at the incoming s32, with the
// arguments. One that calls or allocates keeps that address in s33 and moves s32 past the frame. If the frame is
// realigned, s33 is the aligned address and s34 the incoming one.
import type { FrameObject, Instr, MachineFunction, Reg } from '@gisel/core';
import { Op } from '../instructions/index.js';
import { BASE_POINTER, FRAME_POINTER, STACK_POINTER } from '../registers.js';
import { STACK_ALIGN } from './layout.js';
import { Temporary } from './spare-registers.js';
import type { Spills } from './spills.js';
import { type Direction, type Stack, word } from './stack.js';
import { isVectorWord } from './words.js';

interface Save {
  readonly reg: Reg;
  readonly slot: FrameObject;
}

function needsFramePointer({ frame, symbol }: MachineFunction): boolean {
  const isAsked = symbol.attributes.get('frame-pointer') === 'all' || frame.frameAddressTaken;
  return isAsked || frame.hasVariableSizedObjects || frame.maxAlign > STACK_ALIGN;
}

/** Made before the frame is laid out, since it adds the slots of what it saves. */
export class CallableFrame {
  private readonly isRealigned: boolean;
  private readonly hasFramePointer: boolean;
  private readonly scalars: Save[];
  private readonly vectors: Save[];
  private readonly wholeWave: Save[];

  constructor(
    private readonly stack: Stack,
    private readonly spills: Spills,
    clobbered: readonly Reg[],
  ) {
    const { fn } = stack.b;
    const save = (reg: Reg): Save => ({ reg, slot: fn.frame.createObject(4, 4, 'spill-slot') });
    this.isRealigned = fn.frame.maxAlign > STACK_ALIGN;
    this.hasFramePointer = fn.frame.hasCalls || needsFramePointer(fn);
    stack.base = this.hasFramePointer ? FRAME_POINTER : STACK_POINTER;
    stack.argumentBase = this.isRealigned ? BASE_POINTER : stack.base;

    const scalars = clobbered.filter((reg) => !isVectorWord(reg));
    if (this.isRealigned) scalars.push(BASE_POINTER);
    for (const reg of [...scalars, ...clobbered]) fn.entry.addLiveIn(reg);
    if (this.hasFramePointer) scalars.push(stack.spare.scalar(Temporary.Kept));
    this.scalars = scalars.map(save);
    for (const { slot } of this.scalars) spills.place(slot);
    this.vectors = clobbered.filter(isVectorWord).map(save);
    this.wholeWave = spills.wholeWave.map(save);
  }

  writePrologue(): void {
    const { b, scale, spare } = this.stack;
    const { entry, frame } = b.fn;
    b.at(entry, entry.first);
    if (this.hasFramePointer) {
      b.insert(Op.S_MOV_B32, [spare.scalar(Temporary.Kept), FRAME_POINTER]);
      if (this.isRealigned) {
        b.insert(Op.S_ADD_I32, [FRAME_POINTER, STACK_POINTER, word((frame.maxAlign - 1) * scale)]);
        b.insert(Op.S_AND_B32, [FRAME_POINTER, FRAME_POINTER, word(-frame.maxAlign * scale)]);
      } else b.insert(Op.S_MOV_B32, [FRAME_POINTER, STACK_POINTER]);
    }
    this.transferWholeWave('STORE');
    this.transfer('STORE', this.scalars);
    this.transfer('STORE', this.vectors);
    if (this.isRealigned) b.insert(Op.S_MOV_B32, [BASE_POINTER, STACK_POINTER]);
    if (this.movesStackPointer) b.insert(Op.S_ADD_I32, [STACK_POINTER, STACK_POINTER, word(frame.stackSize * scale)]);
  }

  writeEpilogue(exit: Instr): void {
    const { b, spare, argumentBase } = this.stack;
    b.before(exit);
    this.transfer('LOAD', this.vectors);
    if (this.movesStackPointer) b.insert(Op.S_MOV_B32, [STACK_POINTER, argumentBase]);
    this.transfer('LOAD', this.scalars);
    this.transferWholeWave('LOAD');
    if (this.hasFramePointer) b.insert(Op.S_MOV_B32, [FRAME_POINTER, spare.scalar(Temporary.Kept)]);
  }

  private get movesStackPointer(): boolean {
    const { frame } = this.stack.b.fn;
    return frame.hasCalls || frame.hasVariableSizedObjects;
  }

  private transfer(direction: Direction, saves: readonly Save[]): void {
    for (const { reg, slot } of saves) this.spills.transfer(direction, reg, slot);
  }

  /** Even in a register that a call may clobber, the lanes that are not active are the caller's. */
  private transferWholeWave(direction: Direction): void {
    if (this.wholeWave.length === 0) return;
    this.stack.inWholeWave(() => {
      this.transfer(direction, this.wholeWave);
    });
  }
}
