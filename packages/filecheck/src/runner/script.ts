// Reads what a test file says about itself: its RUN lines, and the conditions under which it runs or should fail.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { encodingFault } from '../source.js';
import { parseShell, ScriptError, type Pipeline } from './shell.js';

export interface RunLine {
  readonly line: number;
  readonly pipelines: readonly Pipeline[];
}

export interface Script {
  readonly runLines: readonly RunLine[];
  readonly isExpectedToFail: boolean;
}

/** The folder behind `%t`, which is made only if a test names it. */
export class Scratch {
  private path: string | undefined;

  get folder(): string {
    return (this.path ??= mkdtempSync(join(tmpdir(), 'gisel-run-')));
  }

  remove(): void {
    if (this.path !== undefined) rmSync(this.path, { recursive: true, force: true });
  }
}

const KEYWORD = /(?<![\w-])(?:(RUN|XFAIL|REQUIRES|UNSUPPORTED):(.*)|END\.[ \t]*$)/gm;

/** Evaluates feature names and `{{regular expressions}}`, joined by `!`, `&&`, `||` and parentheses. */
function holds(condition: string, features: readonly string[]): boolean {
  const tokens: string[] = condition.match(/&&|\|\||(?:[\w+=.-]|\{\{.*?\}\})+|\S/g) ?? [];
  const fault = (): ScriptError => new ScriptError(`cannot read the condition '${condition}'`);
  const eat = (token: string): boolean => tokens[0] === token && tokens.shift() === token;
  const chain = (operator: string, part: () => boolean): boolean[] => {
    const values = [part()];
    while (eat(operator)) values.push(part());
    return values;
  };
  const either = (): boolean => chain('||', () => !chain('&&', operand).includes(false)).includes(true);
  const operand = (): boolean => {
    if (eat('!')) return !operand();
    if (eat('(')) {
      const value = either();
      if (!eat(')')) throw fault();
      return value;
    }
    const name = tokens.shift() ?? '';
    if (!/^(?:[\w+=.-]|\{\{)/.test(name)) throw fault();
    const source = name.replace(/\{\{(.*?)\}\}|[+.]/g, (text, regex?: string) =>
      regex ? `(?:${regex})` : `\\${text}`,
    );
    return name === 'true' || features.some((feature) => new RegExp(`^${source}$`).test(feature));
  };
  try {
    const value = either();
    if (tokens.length === 0) return value;
  } catch {
    // A bad regular expression and too deep a nesting are the same fault as any other.
  }
  throw fault();
}

/** The keyword lines of a test, with each line that ends in a backslash joined to the next. */
function readKeywords(text: string): { keyword: string; value: string; line: number }[] {
  const found: { keyword: string; value: string; line: number }[] = [];
  let [line, position] = [1, 0];
  for (const { 1: keyword, 2: value, index } of text.matchAll(KEYWORD)) {
    if (!keyword) break;
    line += text.slice(position, index).split('\n').length - 1;
    position = index;
    const last = found.at(-1);
    if (last?.keyword === keyword && last.value.endsWith('\\'))
      last.value = `${last.value.slice(0, -1)} ${value.trim()}`;
    else found.push({ keyword, value: value.trim(), line });
  }
  return found;
}

/** `file` is an absolute path. Throws a `ScriptError` if the test cannot be run. */
export function parseScript(file: string, text: string, features: readonly string[], scratch: Scratch): Script {
  const substitutions: Partial<Record<string, () => string>> = {
    '%%': () => '%',
    '%s': () => file,
    '%S': () => dirname(file),
    '%p': () => dirname(file),
    '%t': () => join(scratch.folder, `${basename(file)}.tmp`),
    '%T': () => scratch.folder,
  };
  const substitute = (word: string): string =>
    word.replace(/%(?:[%sSptT]|\{.*?\}|if$)/g, (name) => {
      const value = substitutions[name]?.();
      if (value === undefined) throw new ScriptError(`needs the substitution ${name}`, 'unsupported');
      return value;
    });

  const runLines: RunLine[] = [];
  let isExpectedToFail = false;
  for (const { keyword, value, line } of readKeywords(text)) {
    const conditions = value.split(/\s*,\s*/).filter((condition) => condition !== '');
    const isTrue = (condition: string): boolean => condition === '*' || holds(condition, features);
    try {
      if (value.endsWith('\\')) throw new ScriptError(`this ends in a backslash, but no ${keyword} line follows`);
      if (keyword === 'RUN') runLines.push({ line, pipelines: value ? parseShell(value, substitute) : [] });
      else if (keyword === 'XFAIL') isExpectedToFail ||= conditions.some(isTrue);
      else if (keyword === 'REQUIRES' ? !conditions.every(isTrue) : conditions.some(isTrue)) {
        throw new ScriptError(`${keyword}: ${value}`, 'unsupported');
      }
    } catch (error) {
      if (error instanceof ScriptError) error.line = line;
      throw error;
    }
  }
  if (runLines.every(({ pipelines }) => pipelines.length === 0))
    throw new ScriptError(encodingFault(text) ?? 'there is no RUN line');
  return { runLines, isExpectedToFail };
}
