// Selects from the bottom up, users before what they read. A pattern therefore finds its operands still generic, and
// what it has folded away is dead by the time the walk gets there.
import { ControlFlow } from '../analysis/control-flow.js';
import { areFlagsLiveOut, changesFlags, flagsDef, readsFlags } from '../analysis/flags.js';
import { unreachableBlocks } from '../analysis/order.js';
import { inject, injectable } from '../contracts/injection.js';
import { RuleError } from '../contracts/rule-error.js';
import { Output } from '../contracts/selection-rules.js';
import { type Selector, Service } from '../contracts/services.js';
import type { Target } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { FIRST_VIRTUAL, type Reg, RegFlag, isVirtual } from '../ir/register.js';
import { isTriviallyDead } from '../ir/virtual-registers.js';
import { formatReg } from '../mir-printer/operands.js';
import { Match } from '../pattern/match.js';
import { constrainOperands, defaultClass, settleClass } from './constrain.js';
import { emitOutput } from './emit.js';
import { cannotSelect } from './explain.js';
import { canFold } from './folding.js';
import { type SelectionTable, selectionTable } from './table.js';

@injectable()
export class PatternSelector implements Selector {
  constructor(@inject(Service.Target) private readonly target: Target) {}

  select(fn: MachineFunction): void {
    const selection = new Selection(fn);
    const reachable = ControlFlow.of(fn).postOrder;
    if (reachable.length < fn.numBlocks) emptyUnreachable(new Set(unreachableBlocks(fn, reachable)));
    for (const block of reachable) selection.selectBlock(block);
    selection.finish();
    this.target.selection?.afterwards?.(fn);
  }
}

/** They stay, since their addresses may be taken, but lead nowhere. */
function emptyUnreachable(unreachable: ReadonlySet<Block>): void {
  const successors = new Set([...unreachable].flatMap((block) => block.successors));
  for (const block of unreachable) {
    while (block.last) block.last.erase();
    for (const successor of block.successors.toReversed()) block.removeSuccessor(successor);
  }
  for (const block of successors) {
    for (let phi = block.first; phi?.opcode.isPhi; phi = phi.next) {
      for (let i = phi.numOperands - 1; i > 1; i -= 2) {
        if (unreachable.has(phi.object(i, 'block'))) phi.removeOperand(i).removeOperand(i - 1);
      }
    }
  }
}

class Selection {
  private readonly table: SelectionTable;
  private readonly b: Builder;
  private readonly match: Match;
  /** Between virtual registers, last first. */
  private readonly copies: Instr[] = [];
  /** Below the instruction that the walk has reached. */
  private areFlagsLive = false;

  constructor(private readonly fn: MachineFunction) {
    this.table = selectionTable(fn);
    this.b = new Builder(fn);
    this.match = new Match(fn);
  }

  /** What a rule builds lands above its root, and so is met next. */
  selectBlock(block: Block): void {
    const hasFlags = this.fn.machine.target.flags !== undefined;
    this.areFlagsLive = hasFlags && areFlagsLiveOut(block);
    let original = block.last;
    for (let mi = block.last; mi; mi = mi.prev) {
      const isNew = mi !== original;
      if (!isNew) original = mi.prev;
      if ((!isNew || mi.opcode === G.CONSTANT) && isTriviallyDead(mi)) mi.erase();
      else if (mi.opcode.isGeneric || (mi.opcode === Pseudo.COPY && !isNew)) this.selectInstr(mi);
      else if (isNew) constrainOperands(this.b, mi);
      if (mi.opcode === Pseudo.COPY && !mi.erased && isVirtual(mi.reg(0)) && isVirtual(mi.reg(1))) this.copies.push(mi);
      if (mi.opcode.isCall && !mi.opcode.isReturn) this.fn.frame.hasCalls = true;
      if (hasFlags && !mi.erased) this.followFlags(mi);
    }
  }

  finish(): void {
    const { regs } = this.fn;
    for (let reg = FIRST_VIRTUAL; reg < FIRST_VIRTUAL + regs.count; reg++) {
      if (!regs.regClass(reg) && (regs.def(reg) || regs.useCount(reg) > 0)) this.giveDefaultClass(reg);
      regs.setType(reg, undefined);
    }
    for (let i = this.copies.length - 1; i >= 0; i--) {
      const copy = this.copies[i];
      if (copy.subReg(0) || copy.subReg(1) || regs.regClass(copy.reg(0)) !== regs.regClass(copy.reg(1))) continue;
      copy.erase();
      regs.replaceUses(copy.reg(0), copy.reg(1));
    }
  }

  /** Marks the flags dead exactly where nothing reads them. */
  private followFlags(mi: Instr): void {
    const def = flagsDef(mi);
    if (def >= 0) mi.setRegFlag(def, RegFlag.Dead, !this.areFlagsLive);
    this.areFlagsLive = readsFlags(mi) || (this.areFlagsLive && !changesFlags(mi));
  }

  private selectInstr(mi: Instr): void {
    const { b, match } = this;
    // It might become an instruction that writes them.
    if (this.areFlagsLive && mi.opcode.isGeneric) {
      throw this.fn.error(
        mi,
        `a selection rule reads flags that it has not set, or sets them before this ${mi.opcode.name}`,
      );
    }
    const rule = this.table.at(mi.opcode).find(mi, match, canFold);
    if (!rule) this.selectUnmatched(mi);
    else if (rule.result instanceof Output) {
      emitOutput(rule.result, b.before(mi), match, rule.keepsFlags === true);
      constrainOperands(b, mi);
    } else {
      b.bank = this.fn.regs.bank(mi.reg(0)) ?? this.fn.regs.regClass(mi.reg(0))?.bank;
      rule.result(b.before(mi), match);
      mi.erase();
    }
  }

  private selectUnmatched(mi: Instr): void {
    switch (mi.opcode) {
      case Pseudo.COPY:
        settleClass(this.fn, mi.reg(0));
        settleClass(this.fn, mi.reg(1));
        break;
      case G.PHI:
        mi.setOpcode(Pseudo.PHI);
        break;
      case G.ARITH_FENCE:
        // What raises an exception must stay, even if nothing reads its result.
        if (this.fn.isStrictFloat) this.b.before(mi).insert(Pseudo.FAKE_USE, [mi.reg(1)]);
        this.dropHint(mi);
        break;
      case G.ASSERT_SEXT:
      case G.ASSERT_ZEXT:
      case G.ASSERT_ALIGN:
      case G.CONSTANT_FOLD_BARRIER:
        this.dropHint(mi);
        break;
      default:
        throw cannotSelect(mi, this.table.at(mi.opcode).rootedAt(mi.opcode));
    }
  }

  private dropHint(mi: Instr): void {
    const { regs } = this.fn;
    const regClass = regs.regClass(mi.reg(0));
    if (regClass && !regs.regClass(mi.reg(1))) regs.setClass(mi.reg(1), regClass);
    this.b.replace(mi, Pseudo.COPY, [mi.reg(0), mi.reg(1)]);
  }

  private giveDefaultClass(reg: Reg): void {
    const { fn } = this;
    const regClass = defaultClass(fn, reg);
    if (regClass) {
      fn.regs.setClass(reg, regClass);
      return;
    }
    const [type, bank] = [fn.regs.typeIf(reg)?.toString() ?? 'no type', fn.regs.bank(reg)?.name ?? 'no bank'];
    const message = `cannot select ${formatReg(fn, reg)}: no register class holds ${type} in ${bank}`;
    const def = fn.regs.def(reg);
    if (!def) throw fn.error(def, message);
    throw new RuleError('selection', def, { message, notes: [`add a register class for ${type} to ${bank}`] });
  }
}
