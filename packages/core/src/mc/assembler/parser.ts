// Reads the words, registers, symbols and strings of one statement.
import type { AssemblyDialect, AssemblyParser } from '../../contracts/assembly.js';
import { McInst, type McOperand, type Origin } from '../../contracts/mc-inst.js';
import type { McSymbol } from '../../contracts/mc-symbols.js';
import type { Target } from '../../contracts/target.js';
import type { GiselError, SourceFile } from '../../diagnostics.js';
import type { Subtarget } from '../../ir/machine.js';
import type { Opcode } from '../../ir/opcode.js';
import type { RegClass } from '../../ir/register-file.js';
import type { Reg } from '../../ir/register.js';
import { type Value, readExpression, readOperand, unescaped } from './expressions.js';
import type { Quota } from './limits.js';
import type { Statement } from './statements.js';

/** Where names lead. */
export interface Scope {
  named(name: string): McSymbol;
  /** The label that `1b` or `1f` means. */
  numbered(number: string, isForward: boolean, parser: Parser): McSymbol;
  /** What `.` means. */
  here(parser: Parser): McSymbol;
  /** In an encoding that is text: the instruction whose operands `{name}` stands for. */
  readonly bound?: McInst;
}

interface SymbolForm {
  readonly prefix: string;
  readonly suffix: string;
  readonly modifier: string | undefined;
}

/** What is the same for every statement of a file. */
export class ParserContext {
  readonly enclosingForms: SymbolForm[] = [{ prefix: '(', suffix: ')', modifier: undefined }];
  /** Longest first, since one may begin another. */
  readonly suffixForms: SymbolForm[] = [];
  private readonly byClass = new Map<RegClass, Map<string, Reg>>();
  private allNames: Set<string> | undefined = undefined;

  constructor(
    private readonly target: Target,
    readonly dialect: AssemblyDialect,
    readonly source: SourceFile,
    readonly padding: Quota,
  ) {
    for (const [modifier, form] of Object.entries(dialect.symbolForms ?? {})) {
      const [prefix, suffix] = form.startsWith('@') ? ['', form] : form.split('{}');
      (prefix === '' ? this.suffixForms : this.enclosingForms).push({ prefix, suffix, modifier });
    }
    this.suffixForms.sort((a, b) => b.suffix.length - a.suffix.length);
  }

  /** The register file's own spelling of a name. */
  canonical(name: string): string {
    return this.dialect.registerAlias?.(name) ?? name;
  }

  register(name: string, regClass: RegClass): Reg | undefined {
    let members = this.byClass.get(regClass);
    if (!members)
      this.byClass.set(regClass, (members = new Map(regClass.members.map((reg) => [this.nameOf(reg), reg]))));
    return members.get(name) ?? members.get(this.canonical(name));
  }

  isRegister(name: string): boolean {
    const { unitLimit } = this.target.registers;
    this.allNames ??= new Set(Array.from({ length: unitLimit - 1 }, (_, i) => this.nameOf(i + 1)));
    return this.allNames.has(this.canonical(name));
  }

  private nameOf(reg: Reg): string {
    const { assembly, name } = this.target.registers.info(reg);
    return assembly ?? name;
  }
}

const NAME = /[A-Za-z_.$\x80-\xff][\w.$\x80-\xff]*/y;
const STRING = /"((?:[^"\\]|\\.)*)"/y;
/** With a sigil, and with a number in brackets as a stack of registers has. */
export const REGISTER_NAME = /[$%]?[\w.]+(?:\(\d\))?/y;
const WORD_CHARACTER = /[\w$]/;

export class Parser implements AssemblyParser {
  at = 0;
  private readonly text: string;

  constructor(
    readonly statement: Statement,
    public subtarget: Subtarget,
    readonly context: ParserContext,
    readonly scope: Scope,
  ) {
    this.text = statement.text;
  }

  get atEnd(): boolean {
    return this.start() === this.text.length;
  }

  get origin(): Origin {
    return this.scope.bound?.origin ?? this.statement;
  }

  accept(word: string): boolean {
    const { text } = this;
    const start = this.start();
    const end = start + word.length;
    if (!text.startsWith(word, start) && text.slice(start, end).toLowerCase() !== word.toLowerCase()) return false;
    if (end < text.length && /\w$/.test(word) && WORD_CHARACTER.test(text[end])) return false;
    this.at = end;
    return true;
  }

  expect(word: string): void {
    if (!this.accept(word)) throw this.error(`expected '${word}'`);
  }

  expectEnd(): void {
    if (!this.atEnd) throw this.error('expected the end of the statement');
  }

  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.start();
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match ?? undefined;
  }

  rest(): string {
    return this.text.slice(this.at, (this.at = this.text.length)).trim();
  }

  register(regClass: RegClass): Reg | undefined {
    const { at } = this;
    const bound = this.boundOperand(true);
    const name = bound === undefined ? this.match(REGISTER_NAME)?.[0] : undefined;
    const reg = name === undefined ? bound : this.context.register(name, regClass);
    if (typeof reg === 'number' && regClass.contains(reg)) return reg;
    this.at = at;
    return undefined;
  }

  /** The operand that `{name}` stands for, if it is of the wanted sort. */
  boundOperand(isRegister: boolean): McOperand | undefined {
    const {
      at,
      scope: { bound },
    } = this;
    const name = bound && this.match(/\{(\w+)\}/y)?.[1];
    if (!bound || name === undefined) return undefined;
    const index = bound.opcode.operandIndex(name);
    if (index < 0) throw new Error(`the encoding of ${bound.opcode.name} names an unknown operand, '${name}'`);
    if (bound.isReg(index) === isRegister) return bound.operand(index);
    this.at = at;
    return undefined;
  }

  expression(): Value | undefined {
    return readExpression(this);
  }

  primary(): Value | undefined {
    return readOperand(this);
  }

  value(): Value {
    const value = this.expression();
    if (value === undefined) throw this.error('expected an expression');
    return value;
  }

  bigInteger(): bigint {
    const { at } = this;
    const value = this.expression();
    if (typeof value === 'bigint') return value;
    this.at = at;
    throw this.error('expected a number that is known at this point');
  }

  integer(): number {
    return Number(this.bigInteger());
  }

  /** Bare, or in quotes. */
  name(): string | undefined {
    return this.match(NAME)?.[0] ?? this.match(STRING)?.[1].replace(/\\(["\\])/g, '$1');
  }

  namedSymbol(): McSymbol {
    const name = this.name();
    if (name === undefined) throw this.error('expected a name');
    return this.scope.named(name);
  }

  /** In an expression, where the name of a register is none. */
  symbol(): McSymbol | undefined {
    const { at, scope } = this;
    const numbered = this.match(/(\d+)([bf])\b/y);
    if (numbered) return scope.numbered(numbered[1], numbered[2] === 'f', this);
    const isRegister = this.context.isRegister(this.match(REGISTER_NAME)?.[0] ?? '');
    this.at = at;
    const isQuoted = this.text[this.start()] === '"';
    const name = isRegister ? undefined : this.name();
    if (name === undefined) return undefined;
    return name === '.' && !isQuoted ? scope.here(this) : scope.named(name);
  }

  string(): string {
    const inside = this.match(STRING)?.[1];
    if (inside === undefined) throw this.error('expected a string');
    return unescaped(inside);
  }

  /** Calls `item` for each of a list, which may be empty. */
  list(item: () => void): void {
    if (this.atEnd) return;
    do item();
    while (this.accept(','));
  }

  instruction(
    opcode: Opcode,
    operands: readonly McOperand[] = [],
    row = this.subtarget.machine.target.instructions.row(opcode),
  ): McInst {
    if (!row) throw this.error(`${opcode.name} has no machine form`);
    return new McInst(opcode, row, this.subtarget, this.context.source, this.origin).setOperands(operands);
  }

  error(message: string): GiselError {
    const { bound } = this.scope;
    if (!bound) return this.statement.error(message, this.start());
    return bound.error(`${message}, in '${this.text.trim()}', which ${bound.opcode.name} stands for`);
  }

  /** Past any spaces. */
  private start(): number {
    let { at } = this;
    while (this.text.charCodeAt(at) <= 32) at++;
    return at;
  }
}
