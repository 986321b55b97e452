import { NO_POSITION, type Position } from '../diagnostics.js';
import type { Block } from './block.js';
import type { DebugLocation } from './debug-info.js';
import type { MachineFunction } from './function.js';
import { G } from './generic-opcodes.js';
import { Instr, type OperandMap, type Packed, mapOperand, packImm, packReg, unpackReg } from './instr.js';
import { LLT } from './llt.js';
import type { Opcode } from './opcode.js';
import type { ObjectOperand } from './operand.js';
import { type RegBank, RegClass } from './register-file.js';
import { type Reg, RegFlag } from './register.js';

/** Where a result goes: into a register, or into a new one of a type or class. */
export type Dst = Reg | LLT | RegClass;

/**
 * A number is a register, except where the opcode declares an immediate. A bigint is an immediate anywhere.
 * A type or class is a new register that the instruction defines.
 */
export type Operand = Dst | bigint | ObjectOperand;

/**
 * Every instruction's operands come from this one place, so V8 gives them all one representation. Callers' arrays have
 * several, and each new one that reached an accessor would throw away the compiled code of every pass.
 */
const operandList = (length: number): (Packed | LLT)[] => new Array<Packed | LLT>(length);

/** Puts instructions of any opcode at an insertion point. `Builder` adds a method for each generic one. */
export class InstrBuilder {
  block: Block;
  /** New instructions go before this one, or else at the end of the block. */
  cursor: Instr | undefined = undefined;
  position: Position = NO_POSITION;
  debugLocation: DebugLocation | undefined = undefined;
  /** The bank of the registers that are made from a type. */
  bank: RegBank | undefined = undefined;

  constructor(readonly fn: MachineFunction) {
    this.block = fn.entry;
  }

  /** Inserts before `cursor`, or else at the end of `block`. */
  at(block: Block, cursor?: Instr): this {
    this.block = block;
    this.cursor = cursor;
    return this;
  }

  /** Inserts before `mi`, on its behalf: what is built gets its source position. */
  before(mi: Instr): this {
    this.position = mi.position;
    this.debugLocation = mi.debugLocation;
    return this.at(mi.block, mi);
  }

  /** Likewise after `mi`, and after any phis that follow it. */
  after(mi: Instr): this {
    return this.before(mi).at(mi.block, mi.opcode.isPhi ? mi.block.firstNonPhi : mi.next);
  }

  /**
   * Builds an instruction with the implicit operands that its opcode lists.
   * While the function has a CSE table, the result may be an earlier instruction, or a copy from one: use `insert` for
   * an instruction that is to be edited.
   */
  build(opcode: Opcode, operands: Operand[], flags = 0): Instr {
    const { cse } = this.fn;
    if (!cse?.covers(opcode)) return this.insert(opcode, operands, flags);
    cse.open(this.block);
    const numDefs = opcode.hasVariadicDefs ? operands.length - 1 : opcode.numDefs;
    const named = typeof operands[0] === 'number';
    if (numDefs > 1 && named) return cse.withhold(this.insert(opcode, operands, flags));
    const packed = this.pack(opcode, operands, this.bank !== undefined);
    const found = cse.find(this.block, opcode, packed, numDefs, flags);
    if (!found) {
      for (let i = 0; i < numDefs; i++) if (packed[i] instanceof LLT) packed[i] = this.packDef(packed[i] as LLT);
      return this.place(opcode, packed as Packed[], flags);
    }
    const cursor = this.liveCursor();
    if (found === cursor) this.cursor = found.next;
    else if (cursor && !this.block.comesBefore(found, cursor)) found.moveTo(this.block, cursor);
    return named ? this.insert(G.COPY, [unpackReg(packed[0] as number), found.reg(0)]) : found;
  }

  /** Like `build`, but the instruction is always a new one. */
  insert(opcode: Opcode, operands: Operand[], flags = 0): Instr {
    return this.place(opcode, this.pack(opcode, operands, true) as Packed[], flags);
  }

  /** Makes `mi`, where it stands, the instruction that `insert` would build. It keeps its memory operands. */
  replace(mi: Instr, opcode: Opcode, operands: Operand[], flags = 0): void {
    mi.flags = flags;
    mi.become(opcode, this.pack(opcode, operands, true) as Packed[]);
  }

  /** An instruction with no operands at all, not even implicit ones. */
  blank(opcode: Opcode, flags = 0): Instr {
    return this.place(opcode, operandList(0) as Packed[], flags);
  }

  /** An instruction just like `mi`, which must define only physical registers. */
  duplicate(mi: Instr): Instr {
    const copy = this.blank(mi.opcode, mi.flags);
    for (let i = 0; i < mi.numOperands; i++) copy.addOperandOf(mi, i);
    copy.memory = mi.memory;
    return copy;
  }

  /** @internal A copy of any instruction, even of another function. */
  copyOf(mi: Instr, map: OperandMap): Instr {
    const { packed } = mi;
    const operands = operandList(packed.length) as Packed[];
    for (let i = 0; i < packed.length; i++) operands[i] = mapOperand(packed[i], map);
    return this.place(mi.opcode, operands, mi.flags).takeDetails(mi);
  }

  /** The register that `dst` stands for. */
  regOf(dst: Dst): Reg {
    if (typeof dst === 'number') return dst;
    return dst instanceof LLT ? this.fn.regs.create(dst, this.bank) : this.fn.regs.createInClass(dst);
  }

  private packDef(dst: Dst): number {
    return packReg(this.regOf(dst), RegFlag.Def);
  }

  /** Unless `createResults` is set, types stay as they are: CSE may yet find the instruction. */
  private pack(opcode: Opcode, operands: Operand[], createResults: boolean): (Packed | LLT)[] {
    const { reads, writes } = opcode;
    const count = operands.length;
    const numDefs = opcode.hasVariadicDefs ? count - 1 : opcode.numDefs;
    const packed = operandList(count + writes.length + reads.length);
    for (let i = 0, immediates = opcode.immediates; i < count; i++, immediates >>= 1) {
      const operand = operands[i];
      if (typeof operand === 'number') {
        packed[i] = immediates & 1 ? packImm(operand) : packReg(operand, i < numDefs ? RegFlag.Def : 0);
      } else if (typeof operand === 'bigint') packed[i] = packImm(operand);
      else if (operand instanceof LLT) packed[i] = createResults ? this.packDef(operand) : operand;
      else packed[i] = operand instanceof RegClass ? this.packDef(operand) : operand;
    }
    for (let i = 0; i < writes.length; i++) packed[count + i] = packReg(writes[i], RegFlag.Implicit | RegFlag.Def);
    for (let i = 0; i < reads.length; i++) packed[count + writes.length + i] = packReg(reads[i], RegFlag.Implicit);
    if (opcode.hasConstraints) {
      for (let i = 0; i < numDefs; i++) {
        if (opcode.operands[i].earlyClobber) packed[i] = (packed[i] as number) | RegFlag.EarlyClobber;
      }
    }
    return packed;
  }

  private place(opcode: Opcode, operands: Packed[], flags: number): Instr {
    const { fn, block } = this;
    const mi = new Instr(opcode, operands, flags, block);
    mi.position = this.position;
    mi.debugLocation = this.debugLocation;
    block.link(mi, this.liveCursor());
    mi.trackOperands();
    fn.record(mi);
    fn.observer?.created(mi);
    return mi;
  }

  /** An erased cursor passes its place to what followed it. */
  private liveCursor(): Instr | undefined {
    while (this.cursor?.erased) this.cursor = this.cursor.next;
    return this.cursor;
  }
}
