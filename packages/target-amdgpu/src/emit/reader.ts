// Reads one statement as one opcode. Several opcodes may share a mnemonic, so a failure is not yet an error.
import type { AssemblyParser, Expr, McInst } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { atRegister } from './register-syntax.js';

/** Why an opcode does not fit. Of several, the one that got furthest is reported. */
export class Mismatch extends Error {
  constructor(
    message: string,
    readonly at: number,
    readonly progress: number,
  ) {
    super(message);
  }
}

export class Reader {
  /** Where the piece that is being read began. */
  start: number;
  /** By operand: where it was written. */
  private readonly places: (number | undefined)[] = [];

  constructor(
    readonly parser: AssemblyParser,
    readonly inst: McInst,
    readonly gpu: Gpu,
  ) {
    this.start = parser.at;
  }

  fail(message: string, at: number = this.start): never {
    throw new Mismatch(message, at, this.parser.at);
  }

  /** Fails at an operand that has been read. */
  refuse(operand: number, message: string): never {
    throw new Mismatch(message, this.places[operand] ?? this.start, Infinity);
  }

  setReg(operand: number, reg: number): void {
    this.inst.setReg(operand, reg);
    this.places[operand] = this.start;
  }

  setValue(operand: number, value: number | bigint | Expr): void {
    this.inst.setValue(operand, value);
    this.places[operand] = this.start;
  }

  addBits(operand: number, bits: number): void {
    if (bits !== 0) this.setValue(operand, this.inst.imm(operand) | bits);
  }

  expect(text: string): void {
    if (!this.parser.accept(text)) this.fail(`expected '${text}'`, this.parser.at);
  }

  /** Takes both, or neither: `offset:` or `hwreg(`. */
  opens(word: string, mark: string): boolean {
    const { parser } = this;
    const { at } = parser;
    if (parser.accept(word) && parser.accept(mark)) return true;
    parser.at = at;
    return false;
  }

  /** What `read` finds in `word(...)`, if that is here. */
  call<T>(word: string, read: () => T): T | undefined {
    if (!this.opens(word, '(')) return undefined;
    const inside = read();
    this.expect(')');
    return inside;
  }

  integer(min = -Infinity, max = Infinity): number {
    const { parser } = this;
    const { at } = parser;
    const value = atRegister(parser) ? undefined : parser.expression();
    if (typeof value !== 'bigint') this.fail('expected a number', at);
    const number = Number(BigInt.asIntN(64, value));
    return number >= min && number <= max ? number : this.fail(`expected a number from ${min} to ${max}`, at);
  }

  /** `[1,0,1]` */
  list(max: number): number[] {
    const values: number[] = [];
    this.expect('[');
    do values.push(this.integer(0, max));
    while (this.parser.accept(','));
    this.expect(']');
    return values;
  }
}
