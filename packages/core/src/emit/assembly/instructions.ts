// Prints instructions from the `syntax` of their rows.
import type { Instr } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import type { SymbolRef } from '../../ir/operand.js';
import { isVirtual } from '../../ir/register.js';
import type { InstructionRow, MachineOperandSpec } from '../../contracts/instructions.js';
import type { Target } from '../../contracts/target.js';
import { checkedImmediate, rangeOf, unexpanded } from '../common.js';
import type { AssemblyDialect } from '../formats.js';
import { type Names, withOffset } from './names.js';

interface Spelling {
  /** The registers or immediates that these operands must be. */
  readonly conditions: readonly { readonly index: number; readonly value: number }[];
  /** Text, and the indices of the operands between. */
  readonly pieces: readonly (string | number)[];
}

function compile(opcode: Opcode, { syntax, aliases = [] }: InstructionRow): Spelling[] {
  return [...aliases, ...(syntax === undefined ? [] : [{ when: {}, syntax }])].map((alias) => ({
    conditions: Object.entries<number>(alias.when).map(([name, value]) => ({
      index: opcode.operandIndex(name),
      value,
    })),
    pieces: alias.syntax
      .replace(/^(\S+) /gm, '$1\t')
      .replace(/^/gm, '\t')
      .split(/\{(\w+)\}/)
      .map((piece, i) => (i % 2 === 0 ? piece : opcode.operandIndex(piece))),
  }));
}

function applies({ conditions }: Spelling, mi: Instr): boolean {
  return conditions.every(({ index, value }) =>
    mi.isImm(index) ? mi.imm(index) === value : mi.isReg(index) && mi.reg(index) === value,
  );
}

export class InstructionPrinter {
  private readonly spellings: (Spelling[] | undefined)[] = [];

  constructor(
    private readonly target: Target,
    private readonly dialect: AssemblyDialect,
    private readonly names: Names,
  ) {}

  print(mi: Instr): string {
    const own = this.dialect.instruction?.(mi, this);
    if (own !== undefined) return `\t${own}`;
    const row = this.target.instructions.row(mi.opcode);
    const spelling =
      row && (this.spellings[mi.opcode.id] ??= compile(mi.opcode, row)).find((each) => applies(each, mi));
    if (!spelling) throw unexpanded(mi);
    let text = '';
    for (const piece of spelling.pieces)
      text += typeof piece === 'string' ? piece : this.operand(mi, piece, row.operands[piece]);
    return text;
  }

  operand(mi: Instr, index: number, spec?: MachineOperandSpec): string {
    switch (mi.kind(index)) {
      case 'reg': {
        if (isVirtual(mi.reg(index))) throw unexpanded(mi);
        const { assembly, name } = this.target.registers.info(mi.reg(index));
        return assembly ?? name;
      }
      case 'imm': {
        const value = checkedImmediate(mi, index, rangeOf(spec));
        return spec?.print ? spec.print(value) : String(Number.isSafeInteger(value) ? value : mi.bigImm(index));
      }
      case 'block':
        return this.names.of(mi.object(index, 'block'));
      case 'symbol':
        return this.symbol(mi, mi.object(index, 'symbol'));
      default:
        throw unexpanded(mi);
    }
  }

  private symbol(mi: Instr, { symbol, offset, flag }: SymbolRef): string {
    const name = this.names.of(symbol);
    if (flag === undefined) return withOffset(name, offset);
    const form = this.dialect.symbolForms?.[flag];
    if (form === undefined) throw mi.fn.error(mi, `the target flag '${flag}' has no form in assembly`);
    return form.startsWith('@') ? withOffset(name + form, offset) : form.replace('{}', () => withOffset(name, offset));
  }
}
