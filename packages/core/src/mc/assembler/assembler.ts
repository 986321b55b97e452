// Assembles inline and module-level assembly into an object file, and the encodings that rows give as text. It keeps
// its macros, numbered labels and modes from one piece of text to the next, as they would be in one assembly file.
import type { AssemblerHooks } from '../../contracts/assembly.js';
import type { McInst } from '../../contracts/mc-inst.js';
import type { McSymbol } from '../../contracts/mc-symbols.js';
import type { AssemblyText } from '../../contracts/streamer.js';
import { partOf } from '../../contracts/target.js';
import { GiselError, NO_POSITION } from '../../diagnostics.js';
import type { Machine, Subtarget } from '../../ir/machine.js';
import type { ObjectBuilder } from '../object-builder.js';
import type { SymbolTable } from '../symbol-table.js';
import { alignment, dataDirectives, integers } from './data-directives.js';
import { InstructionReader, unknownInstruction } from './instructions.js';
import { type Quotas, createQuotas } from './limits.js';
import { StatementStream } from './macros.js';
import { Parser, ParserContext, type Scope } from './parser.js';
import { type Statement, statementSplitter } from './statements.js';
import { assignment, frameDirectives, symbolDirectives } from './symbol-directives.js';

/** Reads what follows its name. */
export type Directive = (parser: Parser, out: ObjectBuilder) => void;
export type Directives = Readonly<Record<string, Directive | undefined>>;

/** Labels such as `1:`, which may be defined any number of times. */
class NumberedLabels {
  private readonly last = new Map<string, McSymbol>();
  private readonly awaited = new Map<string, McSymbol>();

  constructor(private readonly symbols: SymbolTable) {}

  /** The label for a definition here. */
  define(number: string): McSymbol {
    const label = this.awaited.get(number) ?? this.symbols.label();
    this.awaited.delete(number);
    this.last.set(number, label);
    return label;
  }

  find(number: string, isForward: boolean, parser: Parser): McSymbol {
    const labels = isForward ? this.awaited : this.last;
    const label =
      labels.get(number) ?? (isForward ? this.symbols.label(`${this.symbols.prefix}${number}f`) : undefined);
    if (!label) throw parser.statement.error(`no label '${number}' comes before this`);
    labels.set(number, label);
    return label;
  }
}

const NUMBERED_LABEL = /(\d+):/y;
/** An error takes time to place, so after this many every instruction gets a placeholder. */
const MOST_FAILURES = 64;
/** No processor's instruction has more. */
const MOST_PREFIXES = 14;
const MNEMONIC = /[\w.]+/y;

export class Assembler {
  private readonly context: ParserContext;
  private readonly split: (lines: readonly AssemblyText[]) => Statement[];
  private readonly reader: InstructionReader;
  private readonly hooks: AssemblerHooks;
  private readonly directives: Directives;
  private readonly stream: StatementStream;
  private readonly labels: NumberedLabels;
  private readonly scope: Scope;
  private readonly encodings = new Map<string, Statement[]>();
  private subtarget: Subtarget;
  private failures = 0;

  /** An instruction that cannot be assembled is an error, unless `placeholderSize` gives a number of bytes to take its place. */
  constructor(
    private readonly out: ObjectBuilder,
    private readonly placeholderSize?: number,
    quotas: Quotas = createQuotas(),
  ) {
    const { machine, source, symbols } = out;
    const dialect = partOf(machine.target, 'assembly');
    this.subtarget = machine.subtarget;
    this.context = new ParserContext(machine.target, dialect, source, quotas.padding);
    this.split = statementSplitter(dialect, source);
    this.reader = machine.get(readerOf);
    this.hooks = dialect.assemblerHooks?.(out, machine) ?? {};
    this.stream = new StatementStream(this.parserFor.bind(this), quotas.expansion);
    const labels = (this.labels = new NumberedLabels(symbols));
    this.scope = {
      named: (name) =>
        symbols.named(
          name,
          name.startsWith(symbols.prefix) || name.startsWith(dialect.privatePrefix ?? symbols.prefix),
        ),
      numbered: labels.find.bind(labels),
      here: () => out.here(),
    };
    const modified = Object.entries(dialect.dataDirectives ?? {});
    this.directives = {
      ...dataDirectives(),
      ...symbolDirectives(),
      ...frameDirectives(),
      ...out.format.directives(out),
      ...Object.fromEntries(
        modified.flatMap(([modifier, row]) => (row ? [[row.name, integers(row.size, modifier)]] : [])),
      ),
      '.word': integers(dialect.wordSize ?? 4),
      '.align': alignment(dialect.alignsInBytes ?? false),
    };
  }

  assemble(lines: readonly AssemblyText[], subtarget: Subtarget): void {
    this.subtarget = subtarget;
    this.stream.start(this.split(lines));
    for (let statement = this.stream.next(); statement; statement = this.stream.next()) {
      let parser = this.parserFor(statement);
      try {
        const respelt = this.hooks.respell?.(statement.text, parser);
        if (respelt !== undefined) parser = this.parserFor(statement.withText(respelt));
        this.statement(parser);
      } catch (error) {
        const hasNoPlace = error instanceof GiselError && error.diagnostics[0].file === undefined;
        throw hasNoPlace ? statement.error(error.diagnostics[0].message) : error;
      }
      this.subtarget = parser.subtarget;
    }
  }

  /** The instructions and labels of an encoding that is text. Its numbered labels are its own. */
  expand(text: string, bound: McInst): (McInst | McSymbol)[] {
    let statements = this.encodings.get(text);
    if (!statements) this.encodings.set(text, (statements = this.split([{ text, position: NO_POSITION }])));
    const labels = new NumberedLabels(this.out.symbols);
    const scope: Scope = { ...this.scope, numbered: labels.find.bind(labels), bound };
    return statements.map((statement) => {
      const parser = new Parser(statement, bound.subtarget, this.context, scope);
      const number = parser.match(NUMBERED_LABEL)?.[1];
      if (number !== undefined) {
        parser.expectEnd();
        return labels.define(number);
      }
      const mnemonic = parser.match(MNEMONIC)?.[0] ?? '';
      const inst = this.reader.read(mnemonic, parser);
      if (!inst) throw unknownInstruction(mnemonic, parser);
      return inst;
    });
  }

  private parserFor(statement: Statement): Parser {
    return new Parser(statement, this.subtarget, this.context, this.scope);
  }

  private statement(parser: Parser, prefixes = 0): void {
    const { out } = this;
    for (let label = this.label(parser); label; label = this.label(parser)) out.label(label, parser.statement);
    if (parser.atEnd) return;
    const { at } = parser;
    const name = parser.name();
    if (name !== undefined && parser.match(/=(?!=)/y)) assignment(this.scope.named(name))(parser, out);
    else {
      parser.at = at;
      const word = parser.match(MNEMONIC)?.[0].toLowerCase();
      if (word === undefined) throw parser.error('expected an instruction, a directive or a label');
      if (this.stream.handle(word, parser)) return;
      if (this.context.dialect.prefixes?.includes(word)) {
        if (prefixes === MOST_PREFIXES) throw parser.error(`an instruction has at most ${MOST_PREFIXES} prefixes`);
        this.instruction(word, this.parserFor(parser.statement.withText(' '.repeat(parser.at))));
        this.statement(parser, prefixes + 1);
      } else if (word.startsWith('.')) this.directive(word, parser);
      else this.instruction(word, parser);
    }
    parser.expectEnd();
  }

  private label(parser: Parser): McSymbol | undefined {
    const { at } = parser;
    const number = parser.match(NUMBERED_LABEL)?.[1];
    if (number !== undefined) return this.labels.define(number);
    const name = parser.name();
    if (name !== undefined && parser.accept(':')) return this.scope.named(name);
    parser.at = at;
    return undefined;
  }

  private directive(name: string, parser: Parser): void {
    const { at } = parser;
    const own = this.hooks.directives?.[name];
    if (own && own(parser) !== false) return;
    parser.at = at;
    const directive = this.directives[name];
    if (!directive) throw parser.statement.error(`the directive '${name}' is not supported in an object file`);
    directive(parser, this.out);
  }

  private instruction(mnemonic: string, parser: Parser): void {
    const { placeholderSize, out } = this;
    try {
      if (this.failures < MOST_FAILURES) {
        const inst = this.reader.read(mnemonic, parser);
        if (!inst) throw unknownInstruction(mnemonic, parser);
        out.instruction(inst);
        this.hooks.afterInstruction?.(inst);
        return;
      }
    } catch (error) {
      if (placeholderSize === undefined || !(error instanceof GiselError)) throw error;
      this.failures++;
    }
    parser.rest();
    out.fill(placeholderSize ?? 0, 1, 0);
  }
}

const readerOf = ({ target }: Machine): InstructionReader =>
  new InstructionReader(target.instructions, partOf(target, 'assembly'));
