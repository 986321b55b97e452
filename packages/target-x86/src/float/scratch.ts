// The x87 and the control registers are reached only through memory. Each function has one stack slot for that.
import { type Builder, type FrameObject, LLT, type MachineFunction, MemFlag, MemOperand, type Reg } from '@gisel/core';
import { op } from '../instructions/index.js';
import { at } from '../instructions/row.js';
import { p0 } from '../registers.js';

const scratchOf = (fn: MachineFunction): FrameObject => fn.frame.createObject(32, 16);

const access = ({ fn }: Builder, flags: number, type: LLT, offset = 0): MemOperand =>
  new MemOperand({ flags, type, base: fn.get(scratchOf), baseAlign: 16, offset });

const addressOf = (b: Builder): Reg => b.frameIndex(p0, b.fn.get(scratchOf));

/** Builds the instruction `stem`, whose one operand is `bits` of the slot. */
export function onScratch(b: Builder, stem: string, bits: number, offset = 0): void {
  const opcode = op(`${stem}_m`);
  const flags = (opcode.mayLoad ? MemFlag.Load : 0) | (opcode.mayStore ? MemFlag.Store : 0);
  b.insert(opcode, at(b.fn.get(scratchOf), offset)).setMemory(access(b, flags, LLT.scalar(bits), offset));
}

export function storeScratch(b: Builder, value: Reg): void {
  b.store(value, addressOf(b), access(b, MemFlag.Store, b.typeOf(value)));
}

export const loadScratch = (b: Builder, dst: Reg | LLT): Reg =>
  b.load(dst, addressOf(b), access(b, MemFlag.Load, b.typeOf(dst)));

/** Hands `value` to an instruction that reads memory. */
export function giveTo(b: Builder, stem: string, value: Reg): void {
  storeScratch(b, value);
  onScratch(b, stem, b.typeOf(value).bits);
}

/** What an instruction writes to memory. */
export function takeFrom(b: Builder, stem: string, dst: Reg | LLT): Reg {
  onScratch(b, stem, b.typeOf(dst).bits);
  return loadScratch(b, dst);
}
