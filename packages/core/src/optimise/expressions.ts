// A set of instructions, in which one is found by what it computes.
import type { MachineFunction } from '../ir/function.js';
import { type Instr, unpackReg } from '../ir/instr.js';
import type { ObjectOperand } from '../ir/operand.js';
import { isVirtual } from '../ir/register.js';
import { numberIn } from '../support/maps.js';
import { ceilPowerOf2 } from '../support/math.js';

const SMALLEST = 16;

export class Expressions {
  /** Open addressing, at most half full. */
  private members: (Instr | undefined)[];
  private hashes: Int32Array;
  private count = 0;
  private readonly objectNumbers = new Map<unknown, number>();

  constructor(
    private readonly fn: MachineFunction,
    expected = 0,
  ) {
    const size = ceilPowerOf2(Math.max(SMALLEST, expected));
    this.members = new Array<Instr | undefined>(size).fill(undefined);
    this.hashes = new Int32Array(size);
  }

  /**
   * Returns the member that computes the same as `mi`, if `judge` accepts it. Otherwise `mi` takes that member's
   * place. A member's operands must not change.
   */
  findOrEnter(mi: Instr, judge?: { serves(member: Instr, mi: Instr): boolean }): Instr | undefined {
    const hash = this.hash(mi);
    const slot = this.slotOf(mi, hash);
    const member = this.members[slot];
    if (member && judge?.serves(member, mi)) return member;
    this.members[slot] = mi;
    this.hashes[slot] = hash;
    if (!member && ++this.count * 2 > this.members.length) this.grow();
    return undefined;
  }

  find(mi: Instr): Instr | undefined {
    return this.members[this.slotOf(mi, this.hash(mi))];
  }

  /** Where its like is, or else where it belongs. */
  private slotOf(mi: Instr, hash: number): number {
    const { members, hashes } = this;
    for (let slot = hash & (members.length - 1); ; slot = (slot + 1) & (members.length - 1)) {
      const member = members[slot];
      if (!member || (hashes[slot] === hash && this.areAlike(member, mi))) return slot;
    }
  }

  private grow(): void {
    const { members, hashes } = this;
    const size = 4 * members.length;
    this.members = new Array<Instr | undefined>(size).fill(undefined);
    this.hashes = new Int32Array(size);
    for (let i = 0; i < members.length; i++) {
      if (!members[i]) continue;
      let slot = hashes[i] & (size - 1);
      while (this.members[slot]) slot = (slot + 1) & (size - 1);
      this.members[slot] = members[i];
      this.hashes[slot] = hashes[i];
    }
  }

  private areAlike(a: Instr, b: Instr): boolean {
    if (a.opcode !== b.opcode || a.numOperands !== b.numOperands || a.memory.length !== b.memory.length) return false;
    if (a.memory.length > 0 && a.mem.type !== b.mem.type) return false;
    const { regs } = this.fn;
    for (let i = 0; i < a.numOperands; i++) {
      if (a.isDef(i) !== b.isDef(i)) return false;
      if (!(a.isDef(i) && isVirtual(b.reg(i)) ? regs.canReplace(b.reg(i), a.reg(i)) : a.sameOperand(i, b, i)))
        return false;
    }
    return true;
  }

  private hash(mi: Instr): number {
    const { packed } = mi;
    let sum = mi.opcode.id;
    for (let i = 0; i < packed.length; i++) {
      const operand = packed[i];
      let word: number;
      if (typeof operand === 'number') word = operand & 1 ? operand : mi.isDef(i) ? 0 : unpackReg(operand);
      else word = typeof operand === 'bigint' ? hashInteger(operand) : this.hashObject(operand);
      sum = (Math.imul(sum, 0x2c9277b5) + word) | 0;
    }
    return Math.imul(sum ^ (sum >>> 15), 0x2c9277b5) >>> 2;
  }

  private hashObject(operand: ObjectOperand): number {
    switch (operand.kind) {
      case 'symbol':
        return (numberIn(this.objectNumbers, operand.symbol) << 16) + operand.offset;
      case 'float':
        return hashInteger(operand.bits);
      case 'frame-object':
      case 'sub-register':
        return numberIn(this.objectNumbers, operand);
      default:
        return 0;
    }
  }
}

const hashInteger = (value: bigint): number => Number(value % 1000000007n);

/** Erases `repeat`, and gives its readers the results of `original`, which promises only what both did. */
export function reuse(original: Instr, repeat: Instr): void {
  original.flags &= repeat.flags;
  repeat.erase();
  for (let i = 0; i < repeat.numOperands; i++) {
    if (repeat.isDef(i) && isVirtual(repeat.reg(i))) repeat.fn.regs.replaceUses(repeat.reg(i), original.reg(i));
  }
}
