// Assigns banks from a target's rows, definitions before their uses. An operand that is already in another bank than
// its row asks for is repaired with a copy, or with what the target does where no copy can.
import { ControlFlow } from '../analysis/control-flow.js';
import { unreachableBlocks } from '../analysis/order.js';
import { OpenBank } from '../contracts/bank-rules.js';
import { inject, injectable } from '../contracts/injection.js';
import { RuleError } from '../contracts/rule-error.js';
import { type BankSelector, Service } from '../contracts/services.js';
import { type Target, partOf } from '../contracts/target.js';
import { isTransparent } from '../ir/artifacts.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegBank } from '../ir/register-file.js';
import { type Reg, isVirtual } from '../ir/register.js';
import { formatInstr } from '../mir-printer/instr.js';
import { assignedBank, bankOf } from './bank-of.js';
import { Chains } from './chains.js';
import { type BankRow, BankTable, nthBank } from './table.js';

const tableMaker =
  (target: Target) =>
  (subtarget: Subtarget): BankTable =>
    new BankTable(partOf(target, 'banks'), subtarget);

@injectable()
export class TableBankSelector implements BankSelector {
  private readonly createTable: (subtarget: Subtarget) => BankTable;

  constructor(@inject(Service.Target) target: Target) {
    this.createTable = tableMaker(target);
  }

  assignBanks(fn: MachineFunction): void {
    const assignment = new Assignment(fn, fn.subtarget.get(this.createTable));
    for (const block of definitionsFirst(fn)) {
      // A rewrite may spread the rest of the block over new ones that follow it, and the walk goes with it.
      const end = block.next;
      for (let mi = block.first, next; mi; mi = next) {
        next = mi.next ?? firstBefore(mi.block.next, end);
        if (!mi.erased) assignment.map(mi);
      }
    }
  }
}

function definitionsFirst(fn: MachineFunction): Block[] {
  const reachable = ControlFlow.of(fn).reversePostOrder;
  return reachable.concat(unreachableBlocks(fn, reachable));
}

function firstBefore(start: Block | undefined, end: Block | undefined): Instr | undefined {
  for (let block = start; block && block !== end; block = block.next) if (block.first) return block.first;
  return undefined;
}

/** Its result is its sources, unchanged. */
const passesOn = (opcode: Opcode): boolean =>
  isTransparent(opcode) || opcode.isPhi || opcode === Pseudo.REG_SEQUENCE || opcode === G.CONSTANT_FOLD_BARRIER;

class Assignment {
  private readonly b: Builder;
  private readonly chains: Chains | undefined;
  private readonly greedy: boolean;
  /** By constant: the latest one with its value in another bank. */
  private readonly clones: Map<Instr, Reg> | undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly table: BankTable,
  ) {
    this.b = new Builder(fn);
    this.chains = table.rules.open && new Chains(fn, table, table.rules.open);
    this.greedy = fn.machine.options.settings['regbankselect-greedy'] !== undefined;
    this.clones = table.rules.rematerializesConstants?.(fn) ? new Map() : undefined;
  }

  map(mi: Instr): void {
    const row = this.greedy ? this.cheapestRow(mi) : this.table.usualRow(mi);
    if (row) this.apply(mi, row);
    else if (passesOn(mi.opcode)) this.inherit(mi);
    else if (mi.opcode.isGeneric && mi.regs(0).some(isVirtual)) throw this.noRow(mi);
  }

  private apply(mi: Instr, row: BankRow): void {
    const banks = row.banksOf(mi);
    let settled: RegBank | undefined;
    let transfers: [operand: number, bank: RegBank][] | undefined;
    for (let i = 0, n = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!isVirtual(reg)) continue;
      const asked = nthBank(banks, n++);
      const wanted = asked instanceof OpenBank ? (settled ??= this.settle(reg)) : asked;
      if (!wanted) continue;
      const present = assignedBank(this.fn, reg);
      if (!present) this.fn.regs.setBank(reg, wanted);
      else if (present === wanted || this.useClone(mi, i, wanted)) continue;
      else if (this.copyCost(mi, i, present, wanted) < Infinity) this.repair(mi, i, wanted, false);
      else (transfers ??= []).push([i, wanted]);
    }
    if (transfers) for (const [i, bank] of transfers) this.repair(mi, i, bank, true);
    if (!row.rewrite) return;
    row.rewrite(this.b.before(mi), mi);
    this.b.bank = undefined;
  }

  private settle(reg: Reg): RegBank {
    if (!this.chains) throw new Error("a bank row has an open operand, and the target's banks have no 'open' part");
    return this.chains.bankFor(reg);
  }

  private inherit(mi: Instr): void {
    const result = mi.reg(0);
    if (!isVirtual(result) || bankOf(this.fn, result)) return;
    let bank: RegBank | undefined;
    for (let i = 1; i < mi.numOperands && !bank; i++) bank = assignedBank(this.fn, mi.reg(i));
    bank ??= this.chains?.bankFor(result);
    if (!bank) throw this.noRow(mi);
    this.fn.regs.setBank(result, bank);
  }

  private useClone(mi: Instr, i: number, bank: RegBank): boolean {
    const { clones, fn } = this;
    const def = clones && mi.isUse(i) ? fn.regs.def(mi.reg(i)) : undefined;
    if (!clones || (def?.opcode !== G.CONSTANT && def?.opcode !== G.FCONSTANT)) return false;
    let clone = clones.get(def);
    if (clone === undefined || fn.regs.bank(clone) !== bank) {
      clones.set(def, (clone = fn.regs.create(def.type(0), bank)));
      this.b.after(def).insert(def.opcode, [clone, def.operand(1)]);
    }
    mi.setReg(i, clone);
    return true;
  }

  private repair(mi: Instr, i: number, bank: RegBank, isTransfer: boolean): void {
    const { b, fn } = this;
    const reg = mi.reg(i);
    const standIn = fn.regs.create(fn.regs.type(reg), bank);
    mi.setReg(i, standIn);
    if (mi.isDef(i)) {
      this.move(b.after(mi), reg, standIn, isTransfer);
      return;
    }
    b.before(mi);
    const block = mi.opcode.isPhi ? mi.object(i + 1, 'block') : mi.block;
    if (mi.opcode.isPhi || mi.opcode.isTerminator) b.at(block, block.firstTerminator);
    this.move(b, standIn, reg, isTransfer);
  }

  private move(b: Builder, to: Reg, from: Reg, isTransfer: boolean): void {
    const { rules } = this.table;
    if (!isTransfer) b.copy(to, from);
    else if (rules.transfer) rules.transfer(b, to, from);
    else throw new Error("a bank row needs a copy that costs Infinity, and the target's banks have no 'transfer'");
    b.bank = undefined;
  }

  private copyCost(mi: Instr, i: number, present: RegBank, wanted: RegBank): number {
    const { rules } = this.table;
    if (!rules.copyCost) return 1;
    return mi.isDef(i) ? rules.copyCost(present, wanted, mi.type(i)) : rules.copyCost(wanted, present, mi.type(i));
  }

  /** Of equals, the usual row, and then the earlier. */
  private cheapestRow(mi: Instr): BankRow | undefined {
    let best = this.table.usualRow(mi);
    let least = best ? this.costOf(mi, best) : Infinity;
    for (const row of this.table.rowsOf(mi)) {
      const cost = row.isAlternative && row.appliesTo(mi) ? this.costOf(mi, row) : Infinity;
      if (cost < least) [best, least] = [row, cost];
    }
    return best;
  }

  private costOf(mi: Instr, row: BankRow): number {
    const banks = row.banksOf(mi);
    let { cost } = row;
    for (let i = 0, n = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!isVirtual(reg)) continue;
      const asked = nthBank(banks, n++);
      const wanted = asked instanceof OpenBank ? this.settle(reg) : asked;
      const present = assignedBank(this.fn, reg);
      if (wanted && present && wanted !== present) cost += this.copyCost(mi, i, present, wanted);
    }
    return cost;
  }

  private noRow(mi: Instr): Error {
    const subject = mi.intrinsic === undefined ? mi.opcode.name.replace(/^(G_)?/, 'G.') : `'${mi.intrinsic}'`;
    const tried = this.table.rowsOf(mi).length;
    return new RuleError('banks', mi, {
      message: `cannot assign register banks to ${formatInstr(mi)}`,
      notes: [
        tried === 0 ? 'it has no bank row' : `none of its ${tried} bank rows applies`,
        `add to the target's banks: on(${subject}).map([...]), with a bank for each register operand`,
      ],
    });
  }
}
