// The pieces that an instruction's text is made of. Each both prints and parses, so that one description serves the
// printer and the assembler. A syntax is put together once for each opcode and processor.
import type { Opcode } from '@gisel/core';
import type { Expr, McInst, OperandPrinter } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import type { Form } from '../instructions/row.js';
import { operandsOf } from '../operand-legality.js';
import { constantText, readConstant } from './constant-syntax.js';
import { typeAsRead } from './constants.js';
import { type Notation, decimal, labelled } from './notations.js';
import type { Reader } from './reader.js';
import { atRegister, readRegister } from './register-syntax.js';

export interface Piece {
  readonly print: (inst: McInst, printer: OperandPrinter) => string;
  /** Sets its operands and returns true, if the text is of this kind. */
  parse(r: Reader): boolean;
  /** What to ask for where it is missing. A piece that may be left out has none. */
  readonly wanted?: string;
  /** Sets what it stands for where it is left out, if that is not 0. */
  preset?(inst: McInst): void;
}

export interface Source extends Piece {
  /** `isPrimary` is for one between bars. */
  parse(r: Reader, isPrimary?: boolean): boolean;
}

/** Symbols that would read as a register or a modifier. */
const RESERVED =
  /^"?((?:[vsa]|acc|ttmp)\d+|m0|null|off|scc|abs|neg|sext|lit(?:64)?|lds_direct|(?:vcc|exec|src_|flat_scratch|xnack_mask|tba|tma|shared_|private_|pops_)\w*)\b/;
/** The start of a source modifier, or of no register. */
const NOT_A_CONSTANT = /(?=[-\s]*(?:\||(?:abs|neg|sext)\s*\(|off\b|[sva]\[))/y;

/** Text that stands for no operand. */
export const word = (text: string, isOptional = false): Piece => ({
  print: () => text,
  parse: ({ parser }) => parser.accept(text),
  wanted: isOptional ? undefined : `'${text}'`,
});

/** Operands, which commas separate, then modifiers in any order. A name that the opcode lacks adds nothing. */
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
    for (let i = 0; i < operands.length; i++) text += (i === 0 ? ' ' : ', ') + operands[i].print(inst, printer);
    for (const modifier of modifiers) {
      const shown = modifier.print(inst, printer);
      if (shown !== '') text += ` ${shown}`;
    }
    return text;
  }

  /** Reads all that follows the mnemonic. */
  parse(r: Reader): void {
    for (const modifier of this.modifiers) modifier.preset?.(r.inst);
    this.parseOperands(r);
    this.parseModifiers(r);
  }

  has(name: string): boolean {
    return this.opcode.operandIndex(name) >= 0;
  }

  /** A register, a constant or an address. */
  value(name: string): Source {
    const i = this.opcode.operandIndex(name);
    const type = typeAsRead(this.opcode, i, this.gpu);
    return {
      wanted: 'an operand',
      print: (inst, printer) => {
        if (inst.isImm(i)) return constantText(inst, i, type, this.gpu);
        const text = printer.operand(inst, i);
        return !inst.isReg(i) && RESERVED.test(text) ? `(${text})` : text;
      },
      parse: (r, isPrimary) => {
        const { regClass = this.gpu.anyMaskClass, constants } = operandsOf(this.opcode)[i];
        const isRegister = !constants || type === 'i128' || atRegister(r.parser) || r.parser.match(NOT_A_CONSTANT);
        if (isRegister) r.setReg(i, readRegister(r, regClass));
        else r.setValue(i, readConstant(r, type, isPrimary));
        return true;
      },
    };
  }

  /** An immediate, wherever it stands. */
  immediate(name: string, notation: Notation, wanted?: string, usual = 0): Piece {
    const i = this.opcode.operandIndex(name);
    return {
      wanted,
      print: (inst) => notation.print(inst.imm(i)),
      parse(r) {
        const value = notation.parse(r);
        if (value !== undefined) r.setValue(i, value);
        return value !== undefined;
      },
      preset: (inst) => inst.setValue(i, usual),
    };
  }

  add(piece: Piece): this {
    this.operands.push(piece);
    return this;
  }

  values(...names: string[]): this {
    for (const name of names) if (this.has(name)) this.add(this.value(name));
    return this;
  }

  valueOrOff(name: string): this {
    return this.add(this.has(name) ? this.value(name) : word('off'));
  }

  /** An immediate among the operands. */
  number(name: string, notation: Notation): this {
    return this.has(name) ? this.add(this.immediate(name, notation, 'an operand')) : this;
  }

  /** An operand that is a number or an address, and that `read` gives. */
  address(name: string, show: Notation['print'], read: (r: Reader) => bigint | Expr): this {
    const i = this.opcode.operandIndex(name);
    if (i < 0) return this;
    return this.add({
      wanted: 'an operand',
      print: (inst, printer) => (inst.isImm(i) ? show(inst.imm(i)) : printer.operand(inst, i)),
      parse(r) {
        if (atRegister(r.parser)) r.fail('expected a constant or an address');
        r.setValue(i, read(r));
        return true;
      },
    });
  }

  append(piece: Piece): this {
    this.modifiers.push(piece);
    return this;
  }

  /** An immediate among the modifiers, which is `usual` where it is left out. */
  modifier(name: string, notation: Notation, usual = 0): this {
    return this.has(name) ? this.append(this.immediate(name, notation, undefined, usual)) : this;
  }

  /** One that cannot be left out. */
  requiredModifier(name: string, notation: Notation, wanted: string): this {
    return this.has(name) ? this.append(this.immediate(name, notation, wanted)) : this;
  }

  /** `text` is there if the immediate has any of those bits. */
  flag(name: string, text: string = name, bits = -1): this {
    const i = this.opcode.operandIndex(name);
    if (i < 0) return this;
    return this.append({
      print: (inst) => (inst.imm(i) & bits ? text : ''),
      parse(r) {
        const isThere = r.parser.accept(text);
        if (isThere) r.addBits(i, bits & -bits);
        return isThere;
      },
    });
  }

  /** `label:value`, unless the value is 0. */
  setting(name: string, label: string = name, notation: Notation = decimal): this {
    return this.has(name) ? this.modifier(name, labelled(label, notation, 0)) : this;
  }

  private parseOperands(r: Reader): void {
    const { parser } = r;
    const first = parser.at;
    for (const operand of this.operands) {
      const { at } = parser;
      const follows = at === first || parser.accept(',');
      r.start = parser.at;
      if (follows && !parser.atEnd && operand.parse(r)) continue;
      if (operand.wanted) r.fail(`expected ${follows || parser.atEnd ? operand.wanted : "','"}`);
      parser.at = at;
    }
  }

  private parseModifiers(r: Reader): void {
    const { parser } = r;
    const left = new Set(this.modifiers);
    while (!parser.atEnd) {
      parser.accept(',');
      r.start = parser.at;
      const modifier = [...left].find((each) => each.parse(r));
      left.delete(modifier ?? r.fail('expected the end of the instruction, or another of its modifiers'));
    }
    for (const { wanted } of left) if (wanted) r.fail(`expected ${wanted}`, parser.at);
  }
}
