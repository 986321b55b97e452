// Reads the check file and the options into a list of steps. A step is a directive that matches in order, with the
// -DAG and -NOT directives that come before it.
import { parseNumericBlock } from './numeric.js';
import type { FileCheckOptions } from './options.js';
import { Pattern, PatternContext } from './pattern.js';
import { CheckError, Cursor, Source } from './source.js';
import { readName, type Variables } from './variables.js';

export type DirectiveKind = 'PLAIN' | 'NEXT' | 'SAME' | 'EMPTY' | 'LABEL' | 'NOT' | 'DAG';

export interface Directive {
  readonly kind: DirectiveKind;
  /** As written: `CHECK-NEXT`. */
  readonly name: string;
  readonly count: number;
  readonly pattern: Pattern;
  readonly source: Source;
  readonly offset: number;
}

export interface Step {
  readonly unordered: readonly Directive[];
  /** Absent in a last step that ends with the input. */
  readonly directive: Directive | undefined;
}

/** What may follow a prefix. Near misses are caught too, since a directive that is ignored passes silently. */
const SUFFIX = /(?:([-_])(NEXT|SAME|EMPTY|LABEL|NOT|DAG|COUNT-\d+))?(\{\s*LITERAL\s*(?:,\s*LITERAL\s*)*\})?:/y;
const BAD_COUNT = /[-_]COUNT-(?!0*[1-9]\d*[:{])/y;
const COMBINED_NOT = /[-_](?:NOT-(?:DAG|NEXT|SAME|EMPTY)|(?:DAG|NEXT|SAME|EMPTY)-NOT):/y;
const REST_OF_LINE = /[^\n\r]*/y;
const LARGEST_COUNT = 2 ** 31 - 1;

function matchAt(token: RegExp, text: string, offset: number): RegExpExecArray | null {
  token.lastIndex = offset;
  return token.exec(text);
}

function validatePrefixes(prefixes: readonly string[]): void {
  prefixes.forEach((prefix, index) => {
    if (!/^[\w-]+$/.test(prefix)) throw new CheckError(`a prefix is letters, digits, '-' and '_', not '${prefix}'`);
    if (prefixes.indexOf(prefix) < index) throw new CheckError(`'${prefix}' is a check or comment prefix twice over`);
  });
}

export class DirectiveReader {
  /** The text being read, which is where an error lies. */
  source: Source;
  private readonly context: PatternContext;

  constructor(
    private readonly checks: Source,
    private readonly variables: Variables,
    private readonly options: FileCheckOptions,
  ) {
    this.source = checks;
    this.context = new PatternContext(variables, options.ignoreCase ?? false);
  }

  read(): Step[] {
    const { options } = this;
    const prefixes = options.checkPrefixes?.length ? options.checkPrefixes : ['CHECK'];
    const comments = options.commentPrefixes?.length ? options.commentPrefixes : ['COM', 'RUN'];
    validatePrefixes([...prefixes, ...comments]);
    for (const definition of options.defines ?? []) this.define(this.enterFlag('-D', definition));
    const implicit = (options.implicitCheckNot ?? []).map((pattern) =>
      this.directive('NOT', '-implicit-check-not', this.enterFlag('-implicit-check-not=', pattern)),
    );

    this.source = this.checks;
    const unused = new Set(prefixes);
    const steps: Step[] = [];
    let unordered = [...implicit];
    this.scan(prefixes, comments, (prefix, directive) => {
      const { kind, name, offset } = directive;
      unused.delete(prefix);
      if (kind === 'NOT' || kind === 'DAG') return void unordered.push(directive);
      if (kind !== 'PLAIN' && kind !== 'LABEL' && steps.length === 0) {
        throw new CheckError(`${name} has no match to follow; begin with ${prefix} or ${prefix}-LABEL`, offset);
      }
      steps.push({ unordered, directive });
      unordered = [...implicit];
    });
    if (unordered.length > 0) steps.push({ unordered, directive: undefined });

    const mayBeUnused = options.allowUnusedPrefixes && unused.size < prefixes.length;
    if (unused.size > 0 && !mayBeUnused && (implicit.length === 0 || prefixes === options.checkPrefixes)) {
      throw new CheckError(`no directive has the prefix ${[...unused].join(' or ')}`);
    }
    return steps;
  }

  private enterFlag(flag: string, value: string): Cursor {
    const { text } = (this.source = new Source('<command line>', flag + value, true));
    return new Cursor(text, flag.length, text.length);
  }

  private define(cursor: Cursor): void {
    const { variables } = this;
    if (!cursor.rest.includes('=')) throw cursor.error('expected NAME=VALUE');
    if (cursor.eat('#')) {
      const { defines, expression } = parseNumericBlock(cursor, variables, undefined, '=');
      if (!defines || !expression) throw cursor.error('expected #NAME=EXPRESSION');
      defines.value = expression.evaluate();
      return;
    }
    const offset = cursor.position;
    const name = readName(cursor);
    if (!cursor.eat('=')) throw cursor.error("expected '=' after the variable's name");
    variables.declareString(name, offset);
    if (!variables.strings.has(name)) variables.strings.set(name, cursor.rest);
  }

  private scan(
    prefixes: readonly string[],
    comments: readonly string[],
    found: (prefix: string, directive: Directive) => void,
  ): void {
    const { text } = this.checks;
    const longestFirst = [...prefixes, ...comments].sort((a, b) => b.length - a.length);
    const words = new RegExp(`(?<![\\w-])(?:${longestFirst.join('|')})`, 'g');
    for (let word; (word = words.exec(text));) {
      const [prefix, after] = [word[0], words.lastIndex];
      const suffix = matchAt(SUFFIX, text, after);
      const isComment = comments.includes(prefix);
      if (isComment && suffix?.[0] !== ':') continue;
      if (!isComment && matchAt(BAD_COUNT, text, after)) {
        throw new CheckError(`expected ${prefix}-COUNT-N:, where N is 1 or more`, after);
      }
      if (!suffix) {
        if (matchAt(COMBINED_NOT, text, after))
          throw new CheckError('-NOT does not combine with another suffix', after);
        continue;
      }
      const start = after + suffix[0].length;
      words.lastIndex = start + (matchAt(REST_OF_LINE, text, start)?.[0].length ?? 0);
      if (isComment) continue;

      const written = suffix.at(2) ?? 'PLAIN';
      if (suffix[1] === '_') throw new CheckError(`write ${prefix}-${written}, with a hyphen`, after);
      const isCounted = written.startsWith('COUNT-');
      const count = isCounted ? Number(written.slice('COUNT-'.length)) : 1;
      if (count > LARGEST_COUNT) throw new CheckError(`a count is at most ${LARGEST_COUNT}`, after);
      const kind = isCounted ? 'PLAIN' : (written as DirectiveKind);
      const cursor = new Cursor(text, start, words.lastIndex);
      if (!this.keepsOuterBlanks) cursor.skipBlanks();
      found(prefix, this.directive(kind, text.slice(word.index, start - 1), cursor, count, suffix.at(3) !== undefined));
    }
  }

  private get keepsOuterBlanks(): boolean {
    return (this.options.strictWhitespace && this.options.matchFullLines) ?? false;
  }

  private directive(kind: DirectiveKind, name: string, rest: Cursor, count = 1, isLiteral = false): Directive {
    const { source, options } = this;
    const { text, position: offset } = rest;
    let { end } = rest;
    while (!this.keepsOuterBlanks && end > offset && (text[end - 1] === ' ' || text[end - 1] === '\t')) end--;
    const cursor = new Cursor(text, offset, end);
    if (cursor.atEnd !== (kind === 'EMPTY')) {
      throw cursor.error(cursor.atEnd ? `${name} needs a pattern` : `${name} takes no pattern`);
    }

    const pattern = new Pattern(this.context, source === this.checks ? source.lineAt(offset) : undefined);
    if (kind === 'EMPTY') pattern.addRegex('\n$');
    else if (isLiteral) pattern.addText(cursor.rest);
    else if (options.matchFullLines && kind !== 'NOT') {
      pattern.addRegex(options.strictWhitespace ? '^' : '^ *');
      pattern.parse(cursor);
      pattern.addRegex(options.strictWhitespace ? '$' : ' *$');
    } else pattern.parse(cursor);
    if (kind === 'LABEL' && pattern.dependsOnVariables) {
      throw new CheckError(`${name} is matched before other directives, so it cannot define or use a variable`, offset);
    }
    return { kind, name, count, pattern, source, offset };
  }
}
