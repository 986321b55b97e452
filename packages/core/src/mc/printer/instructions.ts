// Prints instructions from the `syntax` of their rows.
import type { AssemblyDialect, OperandPrinter } from '../../contracts/assembly.js';
import type { InstructionRow, MachineOperandSpec } from '../../contracts/instructions.js';
import type { McInst } from '../../contracts/mc-inst.js';
import type { Expr, McSymbol } from '../../contracts/mc-symbols.js';
import { GiselError } from '../../diagnostics.js';
import type { Opcode } from '../../ir/opcode.js';
import type { RegisterFile } from '../../ir/register-file.js';
import type { Reg } from '../../ir/register.js';
import { checkedImmediate, rangeOf } from '../fields.js';
import { isBare, spell, withOffset } from './spelling.js';

interface Spelling {
  /** The registers or immediates that these operands must be. */
  readonly conditions: readonly { readonly index: number; readonly value: number }[];
  /** Text, and the indices of the operands between. */
  readonly pieces: readonly (string | number)[];
}

/** Each way to write a row, in the order in which the printer tries them. */
export function spellingsOf({ syntax, aliases = [] }: InstructionRow): NonNullable<InstructionRow['aliases']> {
  return syntax === undefined ? aliases : [...aliases, { when: {}, syntax }];
}

/** Text, and the indices of the operands between. */
export const piecesOf = (opcode: Opcode, syntax: string): (string | number)[] =>
  syntax.split(/\{(\w+)\}/).map((piece, i) => (i % 2 === 0 ? piece : opcode.operandIndex(piece)));

function compile({ opcode, row }: McInst): Spelling[] {
  return spellingsOf(row).map(({ when, syntax }) => ({
    conditions: Object.entries(when).map(([name, value]) => ({ index: opcode.operandIndex(name), value })),
    pieces: piecesOf(opcode, syntax.replace(/^(\S+) /gm, '$1\t').replace(/^/gm, '\t')),
  }));
}

function applies({ conditions }: Spelling, inst: McInst): boolean {
  return conditions.every(({ index, value }) =>
    inst.isImm(index) ? inst.imm(index) === value : inst.isReg(index) && inst.reg(index) === value,
  );
}

export class InstructionPrinter implements OperandPrinter {
  private readonly spellings = new Map<InstructionRow, Spelling[]>();

  constructor(
    private readonly registers: RegisterFile,
    private readonly dialect: AssemblyDialect,
  ) {}

  /** Indented. */
  print(inst: McInst): string {
    const own = this.dialect.printInstruction?.(inst, this);
    if (own !== undefined) return `\t${own}`;
    const { row } = inst;
    let spellings = this.spellings.get(row);
    if (!spellings) this.spellings.set(row, (spellings = compile(inst)));
    const spelling = spellings.find((each) => applies(each, inst));
    if (!spelling)
      throw inst.error(`${inst.opcode.name} has no machine form: a pass that comes before emission has not run`);
    let text = '';
    for (const piece of spelling.pieces)
      text += typeof piece === 'string' ? piece : this.piece(inst, piece, row.operands[piece]);
    return text;
  }

  operand(inst: McInst, index: number): string {
    if (inst.isReg(index)) return this.register(inst.reg(index));
    const address = inst.expr(index);
    if (address) return this.expression(address, inst);
    const value = inst.imm(index);
    return String(Number.isSafeInteger(value) ? value : inst.bigImm(index));
  }

  register(reg: Reg): string {
    const { assembly, name } = this.registers.info(reg);
    return assembly ?? name;
  }

  expression({ symbol, addend, modifier, base }: Expr, inst?: McInst): string {
    const form = modifier === undefined ? '{}' : this.dialect.symbolForms?.[modifier];
    if (form === undefined) {
      const message = `the target flag '${modifier ?? ''}' has no form in assembly`;
      throw inst?.error(message) ?? new GiselError(message);
    }
    const isSuffix = form.startsWith('@');
    const sum =
      withOffset(this.nameOf(symbol) + (isSuffix ? form : ''), addend) + (base ? `-${this.nameOf(base)}` : '');
    return isSuffix || modifier === undefined ? sum : form.replace('{}', () => sum);
  }

  nameOf({ name, isTemporary }: McSymbol): string {
    // The prefix of labels may be a character that no other name starts with unquoted.
    return isTemporary && isBare(`_${name}`) ? name : spell(name);
  }

  private piece(inst: McInst, index: number, spec: MachineOperandSpec): string {
    if (spec.syntax) return spec.syntax.print(inst, index, this);
    if (!inst.isImm(index)) return this.operand(inst, index);
    const value = checkedImmediate(inst, index, rangeOf(spec));
    const words = spec.keywords?.[value];
    return words === undefined ? this.operand(inst, index) : typeof words === 'string' ? words : words[0];
  }
}
