// How a target says which bank each operand of an instruction lives in: rows per opcode, of which the first that
// applies is the usual mapping. The rows of a processor are made once, when its first function gets here.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegBank, RegClass } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';

/**
 * An operand that several banks could hold, such as the result of a load. The open operands of an instruction share
 * one bank, which is settled by what the value meets elsewhere.
 */
export class OpenBank {
  /** @internal */
  constructor(readonly leaning?: RegBank) {}
}

export const open: OpenBank = new OpenBank();

/** Open, but it speaks for `bank`. */
export const leaningTo = (bank: RegBank): OpenBank => new OpenBank(bank);

/** An operand that is `undefined` is left as it is, for the row's `rewrite` to see to. */
export type OperandBank = RegBank | OpenBank | undefined;

/** One for each register operand, results first. The last stands for all that follow. */
export type OperandBanks = readonly OperandBank[];

export type BankRewrite = (b: Builder, mi: Instr) => void;

export interface BankRowOptions<Role extends string = string> {
  /** The row applies only to these types, by role. */
  readonly types?: { readonly [Name in Role]?: LLT | readonly LLT[] };
  /** And only where this holds. Sources already have their banks, unless the target has open operands. */
  readonly if?: (mi: Instr) => boolean;
  /** Of the instruction alone: the copies that it needs are added. By default 1. */
  readonly cost?: number;
  /**
   * Runs once the operands have their banks, with the builder before the instruction. It may replace the instruction
   * and split its block. It gives banks to what it builds.
   */
  readonly rewrite?: BankRewrite;
}

export interface BankRows<Role extends string = string> {
  map(banks: OperandBanks | ((mi: Instr) => OperandBanks), options?: BankRowOptions<Role>): this;
  /** A mapping that `-regbankselect-greedy` takes where it is cheaper than the usual one. */
  alternative(banks: OperandBanks | ((mi: Instr) => OperandBanks), options?: BankRowOptions<Role>): this;
}

/** Starts the rows of some opcodes, or of intrinsics by name. An intrinsic with none has those of its opcode. */
export type BankRowsFor = <Role extends string>(...subjects: readonly (Opcode<Role> | string)[]) => BankRows<Role>;

export interface BankRules {
  /** Copies and phis need no row: the result goes where its first source is. */
  rows(on: BankRowsFor, subtarget: Subtarget): void;
  /** A target with open operands says how to settle them. */
  readonly open?: {
    /** A chain of open values goes to the first of these banks that any of its neighbours asks for. */
    readonly precedence: readonly RegBank[];
    /** Where it goes if none asks. */
    fallback(type: LLT): RegBank;
  };
  /** By default, the bank of the smallest class that holds it. */
  bankOfPhysical?(reg: Reg): RegBank | undefined;
  /** For a register that has a class already. By default, the bank of the class. */
  bankOfClass?(regClass: RegClass, type: LLT | undefined): RegBank | undefined;
  /** `Infinity` where no copy can do it: `transfer` does it then. By default 1. */
  copyCost?(to: RegBank, from: RegBank, type: LLT): number;
  /** Whether a constant that is wanted in another bank is made there too, and not copied for each reader. */
  rematerializesConstants?(fn: MachineFunction): boolean;
  /** Builds what gives `to` the value of `from`, where no copy can. Greedy selection never chooses to need it. */
  transfer?(b: Builder, to: Reg, from: Reg): void;
}
