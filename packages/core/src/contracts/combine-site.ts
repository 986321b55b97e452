import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { sharedOpcodes } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import { NO_REG, type Reg } from '../ir/register.js';
import { Match } from '../pattern/match.js';
import type { CombineStage } from './combiner.js';
import type { AccessShape, Legalizer } from './legalizer.js';
import type { KnownValues } from './value-facts.js';

/** The place where a rule has matched, with all that its guards may ask and its code may do. */
export class Site extends Match {
  /** When a rule is applied, it inserts before the root, and makes registers in the bank of the root's result. */
  readonly b: Builder;

  /** @internal */
  constructor(
    fn: MachineFunction,
    readonly stage: CombineStage,
    readonly known: KnownValues,
    private readonly legalizer: Legalizer,
  ) {
    super(fn);
    this.b = new Builder(fn);
  }

  /** The root's first result. */
  get result(): Reg {
    return this.root.reg(0);
  }

  get resultType(): LLT {
    return this.root.type(0);
  }

  /** Whether the processor has it. Types are in the order of the opcode's roles. */
  isLegal(opcode: Opcode, types: readonly LLT[], access?: AccessShape): boolean {
    const { machine, subtarget } = this.fn;
    // A target answers for the opcodes that it adds and for its intrinsics, and may not have described legality yet.
    if (opcode.id >= sharedOpcodes.length || !opcode.isGeneric || opcode.roles.length === 0) return true;
    if (!machine.target.legality) return true;
    return this.legalizer.legality(subtarget).isLegal(opcode, types, access);
  }

  /** Anything may be built before the legalizer. */
  mayBuild(opcode: Opcode, types: readonly LLT[], access?: AccessShape): boolean {
    return this.stage === 'beforeLegalize' || this.isLegal(opcode, types, access);
  }

  /** The type that the target likes for the amount by which such a value is shifted. */
  amountType(value: LLT): LLT {
    return this.fn.machine.target.combineHints?.shiftAmountType?.(this.fn, value) ?? value;
  }

  /** Erases the root, whose results have been built anew. */
  done(): true {
    this.root.erase();
    return true;
  }

  /** Erases the root, and gives its readers `reg`. Declines if the two differ in type or bank. */
  replaceWith(reg: Reg): boolean {
    if (!this.fn.regs.canReplace(this.result, reg)) return false;
    this.forward(this.result, reg);
    return this.done();
  }

  /** Gives the readers of `from`, whose definition is about to go, the value of `to`: directly, or through a copy. */
  forward(from: Reg, to: Reg): void {
    if (this.isInterchangeable(from, to)) this.fn.regs.replaceUses(from, to);
    else this.b.copy(from, to);
  }

  /** Tells debug instructions, its only readers left, that a register is no longer defined. */
  forgetValue(reg: Reg): void {
    this.fn.regs.replaceUses(reg, NO_REG);
  }

  /** Whether the readers of `from` would find all that they require in `to`. */
  isInterchangeable(from: Reg, to: Reg): boolean {
    const { regs } = this.fn;
    return regs.canReplace(from, to) && !(regs.bank(from) && regs.regClass(to));
  }

  /** The instruction that defines `reg`, if it has that opcode. */
  defOf(reg: Reg, opcode: Opcode): Instr | undefined {
    const { regs } = this.fn;
    const def = regs.def(regs.skipCopies(reg));
    return def?.opcode === opcode ? def : undefined;
  }
}
