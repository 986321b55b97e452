// Common subexpressions within a block, found as instructions are built.
import type { Block } from './block.js';
import type { MachineFunction } from './function.js';
import { G } from './generic-opcodes.js';
import { type Instr, type Packed, unpackReg } from './instr.js';
import { LLT } from './llt.js';
import type { Opcode } from './opcode.js';

/** Which instructions are worth looking up. */
export type CseScope = 'constants' | 'all';

function opcodeSet(opcodes: readonly Opcode[]): boolean[] {
  const set: boolean[] = [];
  for (const { id } of opcodes) set[id] = true;
  return Array.from(set, Boolean);
}

const CONSTANTS = [G.CONSTANT, G.FCONSTANT, G.IMPLICIT_DEF];
// prettier-ignore
const OPERATIONS = [
  G.ADD, G.SUB, G.MUL, G.UDIV, G.SDIV, G.UREM, G.SREM, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.PTR_ADD,
  G.ZEXT, G.SEXT, G.ANYEXT, G.TRUNC, G.SEXT_INREG, G.SELECT, G.EXTRACT, G.UNMERGE_VALUES, G.BUILD_VECTOR, G.BUILD_VECTOR_TRUNC,
  G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FABS, G.FMAXNUM, G.FMINNUM, G.FMAXNUM_IEEE, G.FMINNUM_IEEE,
];
const SCOPES = { constants: opcodeSet(CONSTANTS), all: opcodeSet([...CONSTANTS, ...OPERATIONS]) };

/**
 * Entries are never removed. A lookup compares each candidate as it is now, so an erased or changed instruction
 * simply stops matching.
 */
export class CseTable {
  /** The instruction that is being replaced, which must not be found for a part of its own replacement. */
  excluded: Instr | undefined = undefined;
  private readonly buckets = new Map<number, Instr[]>();
  private readonly scope: readonly boolean[];
  /** New and changed instructions, whose operands may not be complete until the next lookup. */
  private readonly pending: Instr[] = [];

  /** By block id. A block is left alone until something is built in it, and most never are. */
  private readonly opened: boolean[] = [];

  constructor(
    private readonly fn: MachineFunction,
    scope: CseScope,
  ) {
    this.scope = SCOPES[scope];
  }

  covers(opcode: Opcode): boolean {
    return opcode.id < this.scope.length && this.scope[opcode.id];
  }

  note(mi: Instr): void {
    if (this.covers(mi.opcode) && this.isOpen(mi.block)) this.pending.push(mi);
  }

  /** Makes the instructions of `block` available. */
  open(block: Block): void {
    if (this.isOpen(block)) return;
    while (this.opened.length <= block.id) this.opened.push(false);
    this.opened[block.id] = true;
    for (let mi = block.first; mi; mi = mi.next) this.note(mi);
  }

  private isOpen({ id }: Block): boolean {
    return id < this.opened.length && this.opened[id];
  }

  /** Keeps the instruction that was noted last from being found, until it changes. */
  withhold(mi: Instr): Instr {
    if (this.pending.at(-1) === mi) this.pending.pop();
    return mi;
  }

  /** @internal An instruction of `block`, which must be open, that computes the same. Results are types, or registers whose kind must match. */
  find(
    block: Block,
    opcode: Opcode,
    operands: readonly (Packed | LLT)[],
    numDefs: number,
    flags: number,
  ): Instr | undefined {
    if (this.pending.length > 0) this.enterPending();
    const bucket = this.buckets.get(hash(block, opcode, operands, numDefs));
    const found = bucket && this.search(bucket, block, opcode, operands, numDefs, flags);
    return found === this.excluded ? undefined : found;
  }

  private enterPending(): void {
    for (let i = 0; i < this.pending.length; i++) {
      const mi = this.pending[i];
      if (mi.erased || !this.covers(mi.opcode)) continue;
      const { block, opcode, packed, numDefs } = mi;
      const key = hash(block, opcode, packed, numDefs);
      const bucket = this.buckets.get(key);
      if (!bucket) this.buckets.set(key, [mi]);
      else if (!this.search(bucket, block, opcode, packed, numDefs, mi.flags)) {
        const vacant = bucket.findIndex((other) => other.erased);
        bucket[vacant < 0 ? bucket.length : vacant] = mi;
      }
    }
    this.pending.length = 0;
  }

  private search(
    bucket: readonly Instr[],
    block: Block,
    opcode: Opcode,
    operands: readonly (Packed | LLT)[],
    numDefs: number,
    flags: number,
  ): Instr | undefined {
    for (let at = 0; at < bucket.length; at++) {
      const mi = bucket[at];
      if (mi.erased || mi.block !== block || mi.opcode !== opcode || mi.flags !== flags) continue;
      if (mi.numOperands !== operands.length) continue;
      let i = 0;
      while (i < numDefs && this.sameKind(mi.reg(i), operands[i])) i++;
      while (i >= numDefs && i < operands.length && mi.holds(i, operands[i] as Packed)) i++;
      if (i === operands.length) return mi;
    }
    return undefined;
  }

  private sameKind(reg: number, result: Packed | LLT): boolean {
    const { regs } = this.fn;
    if (result instanceof LLT) return regs.typeIf(reg) === result && !regs.bank(reg) && !regs.regClass(reg);
    const other = unpackReg(result as number);
    return (
      regs.typeIf(reg) === regs.typeIf(other) &&
      regs.bank(reg) === regs.bank(other) &&
      regs.regClass(reg) === regs.regClass(other)
    );
  }
}

function hash(block: Block, opcode: Opcode, operands: readonly (Packed | LLT)[], numDefs: number): number {
  let sum = (block.id << 8) ^ opcode.id;
  for (let i = numDefs; i < operands.length; i++) {
    const operand = operands[i] as Packed;
    let word = 0;
    if (typeof operand === 'number') word = operand & 1 ? operand : unpackReg(operand);
    else if (typeof operand === 'bigint') word = Number(operand % 1000000007n);
    else if (operand.kind === 'float') word = Number(operand.bits % 1000000007n);
    sum = (Math.imul(sum, 0x2c9277b5) + word) | 0;
  }
  return (sum ^ (sum >>> 15)) & 0x3fffffff;
}
