// Gives each word of a signature a register or a stack slot, and moves values to and from those places.
import {
  type Builder,
  type CallValue,
  G,
  type LLT,
  MemFlag,
  MemOperand,
  type MemoryShape,
  type Reg,
  type ValuePart,
  s32,
  s8,
} from '@gisel/core';
import { alignUp, alignmentAt } from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';
import { type Gpu, gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { intrinsicOpcode } from '../intrinsics.js';
import { Bank, STACK_POINTER, vgpr } from '../registers.js';
import { bankOfPhysical } from '../register-classes.js';
import { fromWords, toWords, wordCount, wordType } from './words.js';

export interface Placement {
  readonly value: CallValue;
  readonly part: ValuePart;
  /** Where the first words go. */
  readonly regs: readonly Reg[];
  /** Where the others, or an object that is passed by value, start in the stack area. */
  readonly offset: number;
}

/** Hands out registers in order, and then the stack. */
export class Assignment {
  readonly placements: Placement[] = [];
  stackSize = 0;
  sgprsTaken = 0;
  private vgprsTaken = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly sgprs: readonly Reg[],
    private readonly vgprCount: number,
  ) {}

  add(value: CallValue): this {
    for (const part of value.parts) this.addPart(value, part, value.inRegister === true);
    return this;
  }

  /** Words that ask for SGPRs go on to the VGPRs when there are no more. */
  addPart(value: CallValue, part: ValuePart, prefersSgprs: boolean): void {
    const regs: Reg[] = [];
    const { byValue } = value;
    const count = byValue ? 0 : wordCount(part.type, this.gpu);
    while (prefersSgprs && regs.length < count && this.sgprsTaken < this.sgprs.length)
      regs.push(this.sgprs[this.sgprsTaken++]);
    while (regs.length < count && this.vgprsTaken < this.vgprCount) regs.push(vgpr(this.vgprsTaken++));
    const offset = alignUp(this.stackSize, byValue?.align ?? 4);
    this.stackSize = offset + (byValue ? alignUp(Math.max(byValue.size, 1), 4) : 4 * (count - regs.length));
    this.placements.push({ value, part, regs, offset });
  }

  skipVgprs(count: number): void {
    this.vgprsTaken += count;
  }
}

/** Defines the part's register from where it arrives. */
export function receive(b: Builder, { value, part, regs, offset }: Placement): void {
  const { frame, subtarget } = b.fn;
  if (value.byValue) {
    const object = frame.createFixedObject(value.byValue.size, offset, 'mutable');
    object.aliased = true;
    b.frameIndex(part.reg, object);
    return;
  }
  const gpu = gpuOf(subtarget);
  const type = wordType(part.type, gpu);
  const dst = type === part.type ? part.reg : type;
  const words = regs.map((reg) => b.copy(dst, reg));
  for (let at = offset, count = wordCount(part.type, gpu); words.length < count; at += 4) {
    const slot = frame.createFixedObject(4, at, 'immutable');
    const flags = MemFlag.Load | MemFlag.Invariant;
    const access = new MemOperand({ flags, type, base: slot, baseAlign: 4, addressSpace: AddressSpace.Private });
    words.push(b.load(dst, b.frameIndex(Pointer.private, slot), access));
  }
  // A narrow value on the stack may have been stored without the rest of its word.
  if (type !== part.type) fromWords(b, part, words, regs.length > 0 ? value.extension : undefined);
}

/** Physical registers, each with the value that it is to be given. */
export type Outgoing = Map<Reg, Reg>;

/** Stores the words that go on the stack, and leaves the others in `outgoing`. */
export function send(b: Builder, { value, part, regs, offset }: Placement, outgoing: Outgoing): void {
  if (value.byValue) {
    sendObject(b, part.reg, value.byValue, offset);
    return;
  }
  toWords(b, part, value.extension).forEach((word, i) => {
    const at = offset + 4 * (i - regs.length);
    if (i >= regs.length) b.store(word, stackAddress(b, at), stackAccess(b, b.typeOf(word), at));
    else outgoing.set(regs[i], bankOfPhysical(regs[i]) === Bank.sgpr ? firstLane(b, word) : word);
  });
}

const READ_FIRST_LANE = 'llvm.amdgcn.readfirstlane';

function firstLane(b: Builder, word: Reg): Reg {
  const bits = b.typeOf(word) === s32 ? word : b.cast(s32, word);
  return b.intrinsic(READ_FIRST_LANE, [s32], [bits], 0, intrinsicOpcode(READ_FIRST_LANE)).reg(0);
}

function stackAddress(b: Builder, offset: number): Reg {
  const opcode = gpuOf(b.fn.subtarget).usesFlatScratch ? G.COPY : AG.WAVE_ADDRESS;
  return b.offsetPointer(b.insert(opcode, [Pointer.private, STACK_POINTER]).reg(0), offset);
}

function stackAccess(b: Builder, type: LLT, offset: number): MemOperand {
  return new MemOperand({
    flags: MemFlag.Store,
    type,
    base: { kind: 'other', text: 'stack' },
    offset,
    baseAlign: alignmentAt(b.fn.frame.stackAlign, offset),
    addressSpace: AddressSpace.Private,
  });
}

function sendObject(b: Builder, source: Reg, { size, align }: MemoryShape, offset: number): void {
  if (size === 0) return;
  const { addressSpace } = b.typeOf(source);
  const copy = b.insert(G.MEMCPY, [stackAddress(b, offset), source, b.constant(s32, size), 0]);
  copy.setMemory(
    stackAccess(b, s8, offset),
    new MemOperand({ flags: MemFlag.Load, type: s8, baseAlign: align, addressSpace }),
  );
}
