// Spares the copy that a two-address instruction needs when its tied source lives on, or is wanted in another register
// than its result: by commuting it, or else by turning it into a three-address form. It runs once phis are copies,
// while every other register still has one definition.
import { ControlFlow } from '../analysis/control-flow.js';
import { setsLiveFlags } from '../analysis/flags.js';
import type { Frequencies } from '../analysis/frequencies.js';
import type { InstrForm, TwoAddressRules } from '../contracts/flag-rules.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg, isPhysical, isVirtual, virtualIndex } from '../ir/register.js';
import { changeForm, mayChangeForm } from '../transform/forms.js';
import { extractedPart } from './forward-parts.js';

/** How many copies and tied operands to follow, to see where a value comes from or goes. */
const LONGEST_CHAIN = 6;

/** The index of the source that is tied to the first result, or -1. */
function tiedSource(mi: Instr): number {
  for (let i = 1; mi.opcode.hasConstraints && i < mi.opcode.operands.length; i++) if (mi.tiedDef(i) === 0) return i;
  return -1;
}

export class Commuter {
  private readonly frequencies: Frequencies;
  /** By block id: its place in an order in which each loop is one interval. */
  private readonly ranks: Int32Array;
  /** By virtual register: the last instruction in that order that reads any of it. */
  private readonly lastUsers: (Instr | undefined)[];
  private readonly candidates: Instr[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly rules: TwoAddressRules,
  ) {
    this.frequencies = ControlFlow.of(fn).frequencies;
    this.ranks = new Int32Array(fn.blockLimit);
    this.lastUsers = new Array<Instr | undefined>(fn.regs.count).fill(undefined);
    for (const [rank, block] of this.frequencies.order.entries()) {
      this.ranks[block.id] = rank;
      for (let mi = block.first; mi; mi = mi.next) if (!mi.opcode.isDebug) this.note(mi);
    }
  }

  run(): void {
    for (const mi of this.candidates) {
      const tied = tiedSource(mi);
      const destinations = this.destinationsOf(mi.reg(0));
      let cost = this.costOfTying(mi, mi.reg(tied), destinations);
      if (cost === 0) continue;
      const otherCost = this.costOfTying(mi, mi.reg(tied + 1), destinations);
      if (otherCost < cost && changeForm(mi, this.commuted(mi, tied))) cost = otherCost;
      if (cost >= 1 && !setsLiveFlags(mi)) changeForm(mi, this.rules.threeAddress?.(mi));
    }
  }

  private note(mi: Instr): void {
    if (tiedSource(mi) >= 0 && mayChangeForm(mi)) this.candidates.push(mi);
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.isUse(i) && isVirtual(mi.reg(i))) this.lastUsers[virtualIndex(this.wholeOf(mi.reg(i)))] = mi;
    }
  }

  private commuted(mi: Instr, tied: number): InstrForm | undefined {
    const { opcode } = mi;
    if (!opcode.isCommutative || tied !== opcode.numDefs) return this.rules.commuted?.(mi);
    const operands = opcode.operands.map((_, i) => mi.operand(i));
    return [opcode, ...operands.toSpliced(tied, 2, operands[tied + 1], operands[tied])];
  }

  /** The copies that it takes for the result to overwrite `source`. A half is one that may be needed. */
  private costOfTying(mi: Instr, source: Reg, destinations: readonly Reg[]): number {
    if (!isVirtual(source)) return Infinity;
    if (!this.diesAt(source, mi)) return 1;
    if (destinations.length === 0) return 0;
    const { registers } = this.fn.machine.target;
    const origins = this.originsOf(source);
    if (origins.some((origin) => destinations.includes(origin))) return 0;
    const [from, to] = [origins.find(isPhysical), destinations.find(isPhysical)];
    if (from === undefined || to === undefined) return 0.5;
    return registers.overlap(from, to) ? 0 : 1;
  }

  /** A value from outside the loop is read again on its next iteration. */
  private diesAt(source: Reg, mi: Instr): boolean {
    const whole = this.wholeOf(source);
    const header = this.frequencies.loops[mi.block.id]?.header;
    const home = this.fn.regs.def(whole)?.block;
    const isInvariant = header !== undefined && home !== undefined && this.ranks[home.id] < this.ranks[header.id];
    return this.lastUsers[virtualIndex(whole)] === mi && !isInvariant;
  }

  /** The register that `reg` was extracted from, which it is likely to share, or else itself. */
  private wholeOf(reg: Reg): Reg {
    const def = this.fn.regs.def(reg);
    return def && extractedPart(def) && isVirtual(def.reg(1)) ? def.reg(1) : reg;
  }

  /** The registers that `reg` would share if every copy and tie on the way to it were free. */
  private originsOf(reg: Reg): Reg[] {
    const origins: Reg[] = [];
    for (let def = this.fn.regs.def(reg); def && origins.length < LONGEST_CHAIN;) {
      const isCopy = def.opcode === Pseudo.COPY || def.opcode === Pseudo.EXTRACT_SUBREG;
      const origin = def.reg(isCopy ? 1 : tiedSource(def));
      if (origin === NO_REG) break;
      origins.push(origin);
      def = this.fn.regs.def(origin);
    }
    return origins;
  }

  /** The registers that it is copied to in the end, by way of two-address instructions. */
  private destinationsOf(start: Reg): Reg[] {
    const destinations: Reg[] = [];
    for (let reg = start, left = LONGEST_CHAIN; isVirtual(reg) && left > 0; left--) {
      const user = this.lastUsers[virtualIndex(reg)];
      this.addCopies(destinations, reg, user);
      if (!user || (user.opcode !== Pseudo.COPY && !this.mayShare(user, reg))) break;
      reg = user.reg(0);
    }
    return destinations;
  }

  /** The next value of a counter goes to its phi, though an exit of the loop may be the last to read it. */
  private addCopies(destinations: Reg[], reg: Reg, last: Instr | undefined): void {
    const { regs } = this.fn;
    if (last?.opcode === Pseudo.COPY) destinations.push(last.reg(0));
    if (regs.hasOneUse(reg) || regs.useCount(reg) > LONGEST_CHAIN) return;
    for (const user of regs.users(reg))
      if (user !== last && user.opcode === Pseudo.COPY) destinations.push(user.reg(0));
  }

  /** Whether the result of `user` could take over the register of its source `reg`. */
  private mayShare(user: Instr, reg: Reg): boolean {
    if (user.opcode === Pseudo.SUBREG_TO_REG) return true;
    const tied = tiedSource(user);
    return tied >= 0 && (user.reg(tied) === reg || (user.opcode.isCommutative && user.reg(tied + 1) === reg));
  }
}
