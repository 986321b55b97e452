// The directives that decide which statements are assembled, and how often: conditions, repetitions and macros.
import { DEEPEST_EXPANSION, LONGEST_LINE, type Quota } from './limits.js';
import type { Parser } from './parser.js';
import { type Statement, TOO_LONG } from './statements.js';

interface Macro {
  readonly parameters: readonly { readonly name: string; readonly fallback: string; readonly takesRest: boolean }[];
  readonly body: readonly Statement[];
}

/** Statements that are being read, and what follows when they end. */
interface Run {
  statements: readonly Statement[];
  next: number;
  readonly again?: () => readonly Statement[] | undefined;
}

/** After any labels. */
const KEYWORD = /^\s*(?:[\w.$]+:\s*)*(\.\w+)/;
const keywordOf = ({ text }: Statement): string => KEYWORD.exec(text)?.[1].toLowerCase() ?? '';
const sizeOf = ({ text }: Statement): number => text.length + 1;

const REPETITION = { opens: /^\.(rept|irpc?)$/, close: '.endr' };
const MACRO = { opens: /^\.macro$/, close: '.endm' };
const CONDITION = { opens: /^\.if/, close: '.endif' };
const BLOCKS = [REPETITION, MACRO, CONDITION];

const CONDITIONS: Readonly<Record<string, ((parser: Parser) => boolean) | undefined>> = {
  '.if': (parser) => parser.integer() !== 0,
  '.elseif': (parser) => parser.integer() !== 0,
  '.else': () => true,
  '.ifne': (parser) => parser.integer() !== 0,
  '.ifeq': (parser) => parser.integer() === 0,
  '.ifgt': (parser) => parser.integer() > 0,
  '.ifge': (parser) => parser.integer() >= 0,
  '.iflt': (parser) => parser.integer() < 0,
  '.ifle': (parser) => parser.integer() <= 0,
  '.ifdef': (parser) => parser.namedSymbol().isDefined,
  '.ifndef': (parser) => !parser.namedSymbol().isDefined,
  '.ifb': (parser) => parser.rest() === '',
  '.ifnb': (parser) => parser.rest() !== '',
  '.ifc': (parser) => new Set(argumentsOf(parser.rest())).size === 1,
  '.ifnc': (parser) => new Set(argumentsOf(parser.rest())).size > 1,
};

/** What a body is sure to expand to, so that most of what is too large is refused before any of it is done. */
function leastSizeOf(body: readonly Statement[]): number {
  const factors = [1];
  let size = 0;
  for (const statement of body) {
    const [word, factor] = [keywordOf(statement), factors.at(-1) ?? 0];
    size += factor * sizeOf(statement);
    if (BLOCKS.some(({ close }) => word === close)) factors.pop();
    else if (BLOCKS.some(({ opens }) => opens.test(word)))
      factors.push(factor * Number(/^\s*\.rept\s+([1-9]\d*)\s*$/.exec(statement.text)?.[1] ?? 0));
  }
  return size;
}

/** Commas part them, or else spaces. */
function argumentsOf(text: string): string[] {
  const pattern = text.includes(',') ? /(?<=^|,)(?:"[^"]*"|\([^()]*\)|[^,])*/g : /(?:"[^"]*"|\S)+/g;
  return Array.from(text.match(pattern) ?? [], (each) => each.trim().replace(/^"(.*)"$/, '$1'));
}

export class StatementStream {
  private readonly macros = new Map<string, Macro>();
  private runs: Run[] = [];
  private expansions = 0;

  constructor(
    private readonly parserFor: (statement: Statement) => Parser,
    private readonly quota: Quota,
  ) {}

  start(statements: readonly Statement[]): void {
    this.runs = [{ statements, next: 0 }];
  }

  next(): Statement | undefined {
    for (let run = this.runs.at(-1); run; run = this.runs.at(-1)) {
      const statement = run.statements.at(run.next++);
      if (statement) return this.counted(statement);
      const more = run.again?.();
      if (more) Object.assign(run, { statements: more, next: 0 });
      else this.runs.pop();
    }
    return undefined;
  }

  /** Returns whether the word was its business. */
  handle(word: string, parser: Parser): boolean {
    const macro = this.macros.get(word);
    if (macro) this.expand(macro, parser);
    else if (word === '.macro') this.define(parser);
    else if (word === '.purgem') this.macros.delete(parser.rest().toLowerCase());
    else if (REPETITION.opens.test(word)) this.repeat(word, parser);
    else if (CONDITION.opens.test(word) && CONDITIONS[word]) this.choose(word, parser);
    else return false;
    return true;
  }

  /** Each time that a statement is read, other than straight from the input, counts. */
  private counted(statement: Statement): Statement {
    if (this.runs.length > 1) this.quota.spend(sizeOf(statement), statement);
    return statement;
  }

  private push(parser: Parser, statements: readonly Statement[], again?: Run['again']): void {
    if (this.runs.length > DEEPEST_EXPANSION)
      throw parser.statement.error(`macros and repetitions are nested more than ${DEEPEST_EXPANSION} deep`);
    this.runs.push({ statements, next: 0, again });
  }

  /** Takes the statements up to the end of the block, which `isPart` cuts into parts that each begin with their keyword. */
  private block(parser: Parser, { opens, close }: typeof MACRO, isPart?: (word: string) => boolean): Statement[][] {
    const run = this.runs[this.runs.length - 1];
    const parts: Statement[][] = [[]];
    for (let depth = 0; run.next < run.statements.length;) {
      const statement = this.counted(run.statements[run.next++]);
      const word = keywordOf(statement);
      const isEnd = word === close && depth-- === 0;
      if (opens.test(word)) depth++;
      else if (isEnd || (depth === 0 && isPart?.(word))) {
        // Labels before the keyword end the part.
        const [labels] = /^\s*(?:[\w.$]+:\s*)*/.exec(statement.text) ?? [''];
        if (labels.includes(':')) parts[parts.length - 1].push(statement.withText(labels));
        if (isEnd) return parts;
        parts.push([statement.withText(' '.repeat(labels.length) + statement.text.slice(labels.length))]);
        continue;
      }
      parts[parts.length - 1].push(statement);
    }
    throw parser.statement.error(`this has no '${close}'`);
  }

  private choose(word: string, parser: Parser): void {
    const [first, ...others] = this.block(parser, CONDITION, (each) => each === '.else' || each === '.elseif');
    const holds = (keyword: string, condition: Parser): boolean => {
      const result = CONDITIONS[keyword]?.(condition) ?? false;
      condition.expectEnd();
      return result;
    };
    const isTaken = ([head]: Statement[]): boolean => {
      const condition = this.parserFor(head);
      return holds(condition.name()?.toLowerCase() ?? '', condition);
    };
    this.push(parser, holds(word, parser) ? first : (others.find(isTaken)?.slice(1) ?? []));
  }

  private repeat(word: string, parser: Parser): void {
    const name = word === '.rept' ? undefined : parser.name();
    if (name !== undefined) parser.accept(',');
    const values =
      word === '.rept' ? undefined : word === '.irp' ? argumentsOf(parser.rest()) : Array.from(parser.rest());
    const times = values ? Math.max(1, values.length) : parser.integer();
    parser.expectEnd();
    const [body] = this.block(parser, REPETITION);
    this.quota.check(times * leastSizeOf(body), parser.statement);
    let done = 0;
    this.push(parser, [], () => {
      if (done >= times || body.length === 0) return undefined;
      const value = values?.at(done) ?? '';
      done++;
      return name === undefined ? body : this.substitute(body, new Map([[name, value]]));
    });
  }

  private define(parser: Parser): void {
    const name = parser.name();
    if (name === undefined) throw parser.error('expected a name');
    const parameters = Array.from(parser.rest().matchAll(/(\w+)(?::(\w+))?(?:\s*=\s*([^\s,]*))?/g), (match) => ({
      name: match[1],
      takesRest: match[2] === 'vararg',
      fallback: match.at(3) ?? '',
    }));
    this.macros.set(name.toLowerCase(), { parameters, body: this.block(parser, MACRO)[0] });
  }

  private expand({ parameters, body }: Macro, parser: Parser): void {
    const values = new Map(parameters.map(({ name, fallback }) => [name, fallback]));
    this.quota.spend(parameters.length, parser.statement);
    const given = argumentsOf(parser.rest());
    for (const [i, text] of given.entries()) {
      const named = /^(\w+)=(?!=)(.*)/.exec(text);
      const parameter = parameters.at(i);
      if (named && values.has(named[1])) values.set(named[1], named[2]);
      else if (!parameter) throw parser.statement.error('this gives the macro too many arguments');
      else if (parameter.takesRest) {
        values.set(parameter.name, given.slice(i).join(', '));
        break;
      } else if (text !== '') values.set(parameter.name, text);
    }
    this.push(parser, this.substitute(body, values.set('@', String(this.expansions++))));
  }

  private substitute(body: readonly Statement[], values: ReadonlyMap<string, string>): Statement[] {
    return body.map((statement) => {
      let { length } = statement.text;
      const text = statement.text.replace(/\\(\w+|@|\(\))/g, (escape, name: string) => {
        const value = name === '()' ? '' : (values.get(name) ?? escape);
        if ((length += value.length - escape.length) > LONGEST_LINE) throw statement.error(TOO_LONG);
        return value;
      });
      // Its own length counts when it is read. What is replaced takes time too.
      this.quota.spend(text === statement.text ? 0 : Math.abs(text.length - statement.text.length), statement);
      return statement.withText(text);
    });
  }
}
