// A target's bank rows, by opcode.
import type {
  BankRewrite,
  BankRowOptions,
  BankRows,
  BankRules,
  OperandBank,
  OperandBanks,
} from '../contracts/bank-rules.js';
import type { Instr } from '../ir/instr.js';
import { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Opcode } from '../ir/opcode.js';

export class BankRow {
  readonly cost: number;
  readonly rewrite: BankRewrite | undefined;
  private readonly condition: ((mi: Instr) => boolean) | undefined;
  private readonly typeTests: { readonly operand: number; readonly types: readonly LLT[] }[] = [];

  constructor(
    subject: Opcode | string,
    private readonly banks: OperandBanks | ((mi: Instr) => OperandBanks),
    readonly isAlternative: boolean,
    options: BankRowOptions = {},
  ) {
    this.cost = options.cost ?? 1;
    this.rewrite = options.rewrite;
    this.condition = options.if;
    for (const [role, types = []] of Object.entries(options.types ?? {})) {
      if (typeof subject === 'string' || !subject.roles.includes(role)) {
        throw new Error(`a bank row of ${typeof subject === 'string' ? subject : subject.name} has no role '${role}'`);
      }
      const operand = subject.roleOperands[subject.roles.indexOf(role)];
      // After any number of results comes one source, which is counted from the end.
      const fromEnd = subject.hasVariadicDefs && operand > 0;
      this.typeTests.push({ operand: fromEnd ? -1 : operand, types: types instanceof LLT ? [types] : types });
    }
  }

  appliesTo(mi: Instr): boolean {
    for (let i = 0; i < this.typeTests.length; i++) {
      const { operand, types } = this.typeTests[i];
      const type = mi.type(operand < 0 ? mi.numOperands - 1 : operand);
      if (type !== types[0] && (types.length === 1 || !types.includes(type))) return false;
    }
    return this.condition === undefined || this.condition(mi);
  }

  banksOf(mi: Instr): OperandBanks {
    return typeof this.banks === 'function' ? this.banks(mi) : this.banks;
  }
}

/** The bank of the `n`th register operand. */
export const nthBank = (banks: OperandBanks, n: number): OperandBank => banks[n < banks.length ? n : banks.length - 1];

const NO_ROWS: readonly BankRow[] = [];

export class BankTable {
  private readonly byOpcode: (BankRow[] | undefined)[];
  private readonly byIntrinsic = new Map<string, BankRow[]>();

  constructor(
    readonly rules: BankRules,
    subtarget: Subtarget,
  ) {
    this.byOpcode = subtarget.machine.target.instructions.opcodes.map(() => undefined);
    rules.rows((...subjects) => this.rowsFor(subjects), subtarget);
  }

  rowsOf(mi: Instr): readonly BankRow[] {
    const intrinsic = mi.opcode.isVariadic ? mi.intrinsic : undefined;
    const named = intrinsic === undefined ? undefined : this.byIntrinsic.get(intrinsic);
    return named ?? this.byOpcode[mi.opcode.id] ?? NO_ROWS;
  }

  usualRow(mi: Instr): BankRow | undefined {
    const rows = this.rowsOf(mi);
    for (let i = 0; i < rows.length; i++) if (!rows[i].isAlternative && rows[i].appliesTo(mi)) return rows[i];
    return undefined;
  }

  private rowsFor(subjects: readonly (Opcode | string)[]): BankRows {
    const adder =
      (isAlternative: boolean): BankRows['map'] =>
      (banks, options) => {
        for (const subject of subjects) this.listOf(subject).push(new BankRow(subject, banks, isAlternative, options));
        return rows;
      };
    const rows: BankRows = { map: adder(false), alternative: adder(true) };
    return rows;
  }

  private listOf(subject: Opcode | string): BankRow[] {
    if (typeof subject !== 'string') return (this.byOpcode[subject.id] ??= []);
    const rows = this.byIntrinsic.get(subject) ?? [];
    this.byIntrinsic.set(subject, rows);
    return rows;
  }
}
