// The pieces that an instruction's text is made of. A syntax is put together once for each opcode and processor.
import type { Opcode } from '@gisel/core';
import type { OperandPrinter, McInst } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import type { Form, ValueType } from '../instructions/row.js';
import { SourceCode, constantCode, literalWord, typeAsRead } from './constants.js';

export type Piece = (inst: McInst, printer: OperandPrinter) => string;

export const hex = (value: number): string => `${value < 0 ? '-' : ''}0x${Math.abs(value).toString(16)}`;

const INLINE_FLOATS = ['0.5', '-0.5', '1.0', '-1.0', '2.0', '-2.0', '4.0', '-4.0', '0.15915494'];

/** Symbols that would read as a register or a modifier. */
const RESERVED =
  /^"?((?:[vsa]|acc|ttmp)\d+|m0|null|off|scc|abs|neg|sext|lit(?:64)?|lds_direct|(?:vcc|exec|src_|flat_scratch|xnack_mask|tba|tma|shared_|private_|pops_)\w*)\b/;

function constantText(inst: McInst, i: number, type: ValueType, gpu: Gpu): string {
  const code = constantCode(inst, i, type, gpu);
  if (code <= SourceCode.BelowZero) return String(code - SourceCode.Zero);
  if (code < SourceCode.FirstFloat) return String(SourceCode.BelowZero - code);
  if (code !== SourceCode.Literal) {
    const text = INLINE_FLOATS[code - SourceCode.FirstFloat];
    return text.length > 4 && type.endsWith('64') ? '0.15915494309189532' : text;
  }
  const word = literalWord(inst, i, type);
  // An assembler would take these for inline constants.
  const looksInline = word <= 64 || (type === 'i16' && word >= 0xfff0);
  return looksInline ? `lit(${hex(word)})` : hex(word);
}

/** Operands, which commas separate, then modifiers. A name that the opcode lacks adds nothing. */
export class Syntax {
  private readonly operands: Piece[] = [];
  private readonly modifiers: Piece[] = [];

  constructor(
    readonly opcode: Opcode,
    readonly form: Form,
    readonly gpu: Gpu,
    public mnemonic: string,
  ) {}

  print(inst: McInst, printer: OperandPrinter): string {
    const { operands, modifiers } = this;
    let text = this.mnemonic;
    for (let i = 0; i < operands.length; i++) text += (i === 0 ? ' ' : ', ') + operands[i](inst, printer);
    for (const modifier of modifiers) {
      const word = modifier(inst, printer);
      if (word !== '') text += ` ${word}`;
    }
    return text;
  }

  has(name: string): boolean {
    return this.opcode.operandIndex(name) >= 0;
  }

  /** A register, a constant or an address. */
  value(name: string): Piece {
    const i = this.opcode.operandIndex(name);
    const type = typeAsRead(this.opcode, i, this.gpu);
    return (inst, printer) => {
      if (inst.isImm(i)) return constantText(inst, i, type, this.gpu);
      const text = printer.operand(inst, i);
      return !inst.isReg(i) && RESERVED.test(text) ? `(${text})` : text;
    };
  }

  add(piece: Piece | string): this {
    this.operands.push(typeof piece === 'string' ? () => piece : piece);
    return this;
  }

  values(...names: string[]): this {
    for (const name of names) if (this.has(name)) this.add(this.value(name));
    return this;
  }

  valueOrOff(name: string): this {
    return this.add(this.has(name) ? this.value(name) : 'off');
  }

  /** An immediate among the operands. */
  number(name: string, show: (value: number) => string): this {
    const i = this.opcode.operandIndex(name);
    return i < 0 ? this : this.add((inst, printer) => (inst.isImm(i) ? show(inst.imm(i)) : printer.operand(inst, i)));
  }

  append(piece: Piece | string): this {
    this.modifiers.push(typeof piece === 'string' ? () => piece : piece);
    return this;
  }

  /** An immediate among the modifiers. It is left out where `show` gives nothing. */
  modifier(name: string, show: (value: number) => string): this {
    const i = this.opcode.operandIndex(name);
    return i < 0 ? this : this.append((inst) => show(inst.imm(i)));
  }

  /** `word` is there if the immediate has any of those bits. */
  flag(name: string, word: string = name, bits = -1): this {
    return this.modifier(name, (value) => (value & bits ? word : ''));
  }

  /** `word:value`, unless the value is 0. */
  setting(name: string, word: string = name, show: (value: number) => string = String): this {
    return this.modifier(name, (value) => (value === 0 ? '' : `${word}:${show(value)}`));
  }
}
