// Reaches the stack, keeping SCC. An offset counts the bytes of one lane. So do the pointers with flat scratch, but
// behind a buffer descriptor, which interleaves the lanes, they count those of the whole wave.
import {
  type Builder,
  type FrameObject,
  type Instr,
  LLT,
  MemFlag,
  MemOperand,
  NO_REG,
  type Operand,
  type Reg,
} from '@gisel/core';
import { fitsUnsigned, log2 } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { type Gpu, gpuOf } from '../gpu.js';
import { Op, isAvailable, opcodeNamed } from '../instructions/index.js';
import { isSccLive } from '../physical-operands.js';
import { registers } from '../registers.js';
import { copyWord } from './copies.js';
import { stackScale } from './layout.js';
import { type SpareRegisters, Temporary } from './spare-registers.js';
import { isAgprWord, wordsOf } from './words.js';

const BUFFER_OFFSET_BITS = 12;
const SIZES = ['DWORD', 'DWORDX2', 'DWORDX3', 'DWORDX4'];

export type Direction = 'LOAD' | 'STORE';

/** A 32-bit constant as an operand. */
export const word = (value: number): bigint => BigInt(value | 0);

export class Stack {
  readonly gpu: Gpu;
  readonly scale: number;
  /** Where offsets start from, for the function's own objects and for its arguments. `NO_REG` is address 0. */
  base = NO_REG;
  argumentBase = NO_REG;

  constructor(
    readonly b: Builder,
    readonly spare: SpareRegisters,
  ) {
    this.gpu = gpuOf(b.fn.subtarget);
    this.scale = stackScale(this.gpu);
  }

  baseOf(object: FrameObject): Reg {
    return object.isFixed ? this.argumentBase : this.base;
  }

  /** Puts the address of `object`, plus `extra`, in an SGPR. */
  loadAddress(to: Reg, object: FrameObject, extra: number): void {
    const { b, scale } = this;
    const [base, offset] = [this.baseOf(object), object.offset + extra];
    if (scale === 1 || base === NO_REG) this.add(to, base, offset);
    else {
      this.keepingScc(() => {
        b.insert(Op.S_LSHR_B32, [to, base, word(log2(scale))]);
        if (offset !== 0) b.insert(Op.S_ADD_I32, [to, to, word(offset)]);
      });
    }
  }

  /** The scalar register, or `NO_REG`, and the immediate with which an access reaches `extra` bytes into `object`. */
  reach(object: FrameObject, extra: number, room = 0): [Reg, number] {
    const { usesFlatScratch, flatOffsetBits } = this.gpu;
    const [base, offset] = [this.baseOf(object), object.offset + extra];
    const fits = offset >= 0 && fitsUnsigned(offset + room, usesFlatScratch ? flatOffsetBits - 1 : BUFFER_OFFSET_BITS);
    const needsRegister = base === NO_REG && usesFlatScratch && !isAvailable(Op.SCRATCH_LOAD_DWORD_ST, this.gpu);
    if (fits && !needsRegister) return [base, offset];
    const near = this.spare.scalar(Temporary.Address);
    this.add(near, base, offset * this.scale);
    return [near, 0];
  }

  /** Moves the active lanes of VGPRs or AGPRs to or from `slot`. */
  transfer(direction: Direction, reg: Reg, slot: FrameObject): void {
    const { b } = this;
    const words = wordsOf(reg);
    const [base, offset] = this.reach(slot, 0, 4 * (words.length - 1));
    const isIndirect = isAgprWord(words[0]);
    const most = this.gpu.usesFlatScratch && !isIndirect ? SIZES.length : 1;
    for (let i = 0; i < words.length; i += most) {
      const length = Math.min(most, words.length - i);
      const data = isIndirect ? this.spare.vector() : registers.tuple(words[i], length);
      if (isIndirect && direction === 'STORE') copyWord(b, data, words[i]);
      this.access(`${direction}_${SIZES[length - 1]}`, data, base, offset + 4 * i).memory = [
        new MemOperand({
          flags: direction === 'LOAD' ? MemFlag.Load : MemFlag.Store,
          type: LLT.scalar(32 * length),
          baseAlign: 4,
          base: slot,
          offset: 4 * i,
          addressSpace: AddressSpace.Private,
        }),
      ];
      if (isIndirect && direction === 'LOAD') copyWord(b, words[i], data);
    }
  }

  /** Runs what `build` makes with every lane active. */
  inWholeWave(build: () => void): void {
    const { b, gpu } = this;
    const saved = this.spare.scalar(Temporary.Exec, gpu.waveSize / 32);
    const move = gpu.waveSize === 32 ? Op.S_MOV_B32 : Op.S_MOV_B64;
    if (isSccLive(b.block, b.cursor)) {
      b.insert(move, [saved, gpu.exec]);
      b.insert(move, [gpu.exec, -1n]);
    } else b.insert(opcodeNamed(`S_OR_SAVEEXEC_B${gpu.waveSize}`), [saved, -1n]);
    build();
    b.insert(move, [gpu.exec, saved]);
  }

  private access(operation: string, data: Reg, base: Reg, offset: number): Instr {
    const { b } = this;
    if (this.gpu.usesFlatScratch) {
      const address: Operand[] = base === NO_REG ? [] : [base];
      const opcode = opcodeNamed(`SCRATCH_${operation}_${base === NO_REG ? 'ST' : 'SADDR'}`);
      return b.insert(opcode, [data, ...address, offset, 0]);
    }
    const operands = [data, infoOf(b.fn).scratchResource, base === NO_REG ? 0n : base, offset, 0, 0];
    return b.insert(opcodeNamed(`BUFFER_${operation}_OFFSET`), operands);
  }

  private add(to: Reg, base: Reg, amount: number): void {
    const { b } = this;
    if (base === NO_REG || amount === 0) b.insert(Op.S_MOV_B32, [to, base === NO_REG ? word(amount) : base]);
    else this.keepingScc(() => b.insert(Op.S_ADD_I32, [to, base, word(amount)]));
  }

  keepingScc(build: () => unknown): void {
    const { b } = this;
    const kept = isSccLive(b.block, b.cursor) ? this.spare.scalar(Temporary.Kept) : NO_REG;
    if (kept !== NO_REG) b.insert(Op.S_CSELECT_B32, [kept, 1n, 0n]);
    build();
    if (kept !== NO_REG) b.insert(Op.S_CMP_LG_U32, [kept, 0n]);
  }
}
