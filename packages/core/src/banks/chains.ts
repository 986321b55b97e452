// Settles open operands. Loads, phis, selects and stores do not say what kind of value they move, so the values that
// they join form a chain, and the whole chain goes to one bank: the foremost that any neighbour asks for.
// One walk and a union-find, so the time is all but linear however long the chains are.
import { type BankRules, OpenBank, type OperandBanks, open } from '../contracts/bank-rules.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegBank } from '../ir/register-file.js';
import { NO_REG, type Reg, isVirtual, virtualIndex } from '../ir/register.js';
import { bankOf } from './bank-of.js';
import { type BankTable, nthBank } from './table.js';

const ALL_OPEN: OperandBanks = [open];

/** Among the requests of a value: it is not open, and belongs to no chain. */
const FIXED = 1 << 30;

export class Chains {
  /** By virtual index: one more than the next value towards the head of its chain, or 0 at the head. */
  private readonly parent: Int32Array;
  /** By virtual index: a bit for each bank that is asked for. */
  private readonly requests: Int32Array;
  /** Pairs of an open result and an open source. */
  private readonly links: Reg[] = [];

  constructor(
    private readonly fn: MachineFunction,
    table: BankTable,
    private readonly policy: NonNullable<BankRules['open']>,
  ) {
    this.parent = new Int32Array(fn.regs.count);
    this.requests = new Int32Array(fn.regs.count);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === G.COPY) this.noteCopy(mi.reg(0), mi.reg(1));
        else if (mi.opcode.isGeneric) this.note(mi, table.usualRow(mi)?.banksOf(mi) ?? ALL_OPEN);
        else for (let i = 0; i < mi.numOperands && mi.isDef(i); i++) this.fix(mi.reg(i), bankOf(fn, mi.reg(i)));
      }
    }
    this.join();
  }

  bankFor(reg: Reg): RegBank {
    const { fn, policy } = this;
    // A register that a rewrite has made since is in no chain.
    if (virtualIndex(reg) >= this.parent.length) return bankOf(fn, reg) ?? policy.fallback(fn.regs.type(reg));
    const requests = this.requests[this.head(virtualIndex(reg))];
    for (let i = 0; i < policy.precedence.length; i++) {
      if (requests & (1 << policy.precedence[i].id)) return policy.precedence[i];
    }
    return policy.fallback(fn.regs.type(reg));
  }

  private noteCopy(to: Reg, from: Reg): void {
    const bank = bankOf(this.fn, to);
    if (bank && isVirtual(from)) this.request(from, bank);
    if (!isVirtual(to)) return;
    // A register with no type has its class already.
    if (bank || !isVirtual(from) || !this.fn.regs.typeIf(from)) this.fix(to, bank ?? bankOf(this.fn, from));
    else this.attach(virtualIndex(to), this.head(virtualIndex(from)));
  }

  private note(mi: Instr, banks: OperandBanks): void {
    let result = NO_REG;
    for (let i = 0, n = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!isVirtual(reg)) continue;
      const bank = nthBank(banks, n++);
      if (!(bank instanceof OpenBank)) {
        if (mi.isDef(i)) this.fix(reg, bank);
        else if (bank) this.request(reg, bank);
        continue;
      }
      if (bank.leaning) this.request(reg, bank.leaning);
      if (result !== NO_REG) this.links.push(result, reg);
      else if (mi.isDef(i)) result = reg;
    }
  }

  private fix(reg: Reg, bank: RegBank | undefined): void {
    if (bank && isVirtual(reg)) this.requests[virtualIndex(reg)] = FIXED | (1 << bank.id);
  }

  private request(reg: Reg, bank: RegBank): void {
    this.addRequests(virtualIndex(reg), 1 << bank.id);
  }

  private addRequests(value: number, requests: number): void {
    if (!(this.requests[value] & FIXED)) this.requests[value] |= requests & ~FIXED;
  }

  /** A fixed value speaks to each chain that reads it, and joins none: they may differ. */
  private join(): void {
    const { links, requests } = this;
    for (let i = 0; i < links.length; i += 2) {
      const source = this.head(virtualIndex(links[i + 1]));
      if (requests[source] & FIXED) this.addRequests(virtualIndex(links[i]), requests[source]);
      else this.attach(this.head(virtualIndex(links[i])), source);
    }
    for (let value = 0; value < requests.length; value++) {
      if (this.parent[value] !== 0) this.addRequests(this.head(value), requests[value]);
    }
  }

  private attach(value: number, head: number): void {
    if (value !== head) this.parent[value] = head + 1;
  }

  private head(value: number): number {
    const { parent } = this;
    while (parent[value] !== 0) {
      const next = parent[value] - 1;
      if (parent[next] !== 0) parent[value] = parent[next];
      value = parent[value] - 1;
    }
    return value;
  }
}
