// Encodes instructions from the `encoding` of their rows.
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import { isVirtual } from '../../ir/register.js';
import type { Addressable } from '../../ir/symbols.js';
import type { Field, MachineOperandSpec } from '../../contracts/instructions.js';
import type { Target } from '../../contracts/target.js';
import { type ImmediateRange, checkedImmediate, needsAssembler, rangeOf, unexpanded } from '../common.js';
import type { CodeOutput, ElfFormat, Relocation } from '../formats.js';
import { Bytes } from './bytes.js';

export interface FieldPlace {
  readonly shift: number;
  readonly width: number;
}

/** A field that waits for the address of a symbol. */
export interface Fixup {
  readonly mi: Instr;
  readonly offset: number;
  readonly place: FieldPlace;
  readonly relocation: Relocation;
  readonly symbol: Addressable;
  readonly addend: number;
}

interface VariableField extends FieldPlace {
  readonly operand: number;
  readonly spec: MachineOperandSpec | undefined;
  readonly range: ImmediateRange;
  readonly compute: ((mi: Instr) => number) | undefined;
}

interface Layout {
  readonly fixedBits: number;
  readonly fields: readonly VariableField[];
}

export const inField = ({ shift, width }: FieldPlace, value: number): number =>
  (value & (-1 >>> (32 - width))) << shift;

function compile(opcode: Opcode, operands: readonly MachineOperandSpec[], encoding: readonly Field[]): Layout {
  let fixedBits = 0;
  let shift = 32;
  const fields: VariableField[] = [];
  for (const [width, value] of encoding) {
    shift -= width;
    if (typeof value === 'number') fixedBits |= value << shift;
    else if (typeof value === 'function')
      fields.push({ shift, width, operand: -1, spec: undefined, range: rangeOf(), compute: value });
    else {
      const operand = opcode.operandIndex(value);
      fields.push({
        shift,
        width,
        operand,
        spec: operands[operand],
        range: rangeOf(operands[operand]),
        compute: undefined,
      });
    }
  }
  if (shift !== 0) throw new Error(`the fields of ${opcode.name} make ${32 - shift} bits, not 32`);
  return { fixedBits, fields };
}

export class Encoder implements CodeOutput {
  private out = new Bytes(true);
  private fixups: Fixup[] = [];
  private readonly layouts: (Layout | undefined)[];

  constructor(
    private readonly target: Target,
    private readonly format: ElfFormat,
  ) {
    this.layouts = target.instructions.opcodes.map(() => undefined);
  }

  /** Starts on a function, and returns the list that its fixups will go in. */
  begin(out: Bytes): Fixup[] {
    this.out = out;
    return (this.fixups = []);
  }

  addWord(value: number): void {
    this.out.addWord(value);
  }

  refer(mi: Instr, operand: number, width: number, relocation?: string): void {
    this.addFixup(mi, operand, { shift: 0, width }, relocation);
  }

  encode(mi: Instr): void {
    if (mi.opcode !== Pseudo.INLINEASM && this.format.encode?.(mi, this)) return;
    const { fixedBits, fields } = (this.layouts[mi.opcode.id] ??= this.layoutOf(mi));
    let word = fixedBits;
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i];
      const { operand, range, compute } = field;
      if (compute) word |= inField(field, compute(mi));
      else if (mi.isReg(operand)) word |= inField(field, this.register(mi, operand));
      else if (mi.isImm(operand)) word |= inField(field, checkedImmediate(mi, operand, range) / range.step);
      else this.addFixup(mi, operand, field, field.spec?.relocation);
    }
    this.out.addWord(word);
  }

  private layoutOf(mi: Instr): Layout {
    if (mi.opcode === Pseudo.INLINEASM)
      throw needsAssembler(mi.fn.module, mi.position, 'inline assembly that is not empty');
    const row = this.target.instructions.row(mi.opcode);
    if (!row?.encoding) throw unexpanded(mi);
    return compile(mi.opcode, row.operands, row.encoding);
  }

  private register(mi: Instr, operand: number): number {
    const reg = mi.reg(operand);
    const encoding = isVirtual(reg) ? undefined : this.target.registers.info(reg).encoding;
    if (encoding === undefined) throw unexpanded(mi);
    return encoding;
  }

  private addFixup(mi: Instr, operand: number, place: FieldPlace, unflagged = ''): void {
    const reference = mi.objectIf(operand, 'symbol');
    const symbol = reference?.symbol ?? mi.objectIf(operand, 'block');
    if (!symbol) throw unexpanded(mi);
    const relocation = this.format.relocations[reference?.flag ?? unflagged];
    if (!relocation) throw mi.fn.error(mi, `operand ${operand} of ${mi.opcode.name} cannot hold that form of address`);
    this.fixups.push({ mi, offset: this.out.length, place, relocation, symbol, addend: reference?.offset ?? 0 });
  }
}
