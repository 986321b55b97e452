// Matches the steps against the input. Labels cut the input into blocks; a failure ends only its own block.
import type { Directive, Step } from './directives.js';
import type { FileCheckOptions } from './options.js';
import type { Span } from './pattern.js';
import { CheckError, foldCase, type ByteString } from './source.js';
import type { Variables } from './variables.js';

/** What became of one directive. */
export interface Finding {
  readonly directive: Directive;
  /** 0 is a failure. The others are reported at that verbosity and above. */
  readonly level: 0 | 1 | 2;
  readonly message: string;
  /** The match, or else the range that was searched. */
  readonly span: Span;
  readonly isMatch: boolean;
  /** Set if something was wanted and not found. */
  readonly outline?: ByteString;
  /** Where in the directive the fault lies. */
  readonly offset?: number;
  readonly values: readonly string[];
}

function countLineBreaks(text: ByteString): number {
  return text.length === 0 ? 0 : (text.match(/\n\r?|\r\n?/g)?.length ?? 0);
}

export class Checker {
  private readonly findings: Finding[] = [];
  private readonly haystack: ByteString;
  private readonly verbosity: number;

  constructor(
    private readonly input: ByteString,
    private readonly variables: Variables,
    private readonly options: FileCheckOptions,
  ) {
    this.haystack = options.ignoreCase ? foldCase(input) : input;
    this.verbosity = options.verbosity ?? 0;
  }

  run(steps: readonly Step[]): Finding[] {
    for (let first = 0, start = 0; first < steps.length;) {
      let last = first;
      while (last < steps.length - 1 && steps[last].directive?.kind !== 'LABEL') last++;
      const label = steps[last].directive;
      const end = label?.kind === 'LABEL' ? this.expect(label, start, this.input.length)?.end : this.input.length;
      if (end === undefined) break;
      if (first > 0 && this.options.enableVarScope) this.variables.forgetLocals();
      let position: number | undefined = start;
      for (let i = first; i <= last && position !== undefined; i++) position = this.step(steps[i], position, end);
      [first, start] = [last + 1, end];
    }
    return this.findings;
  }

  /** Returns where the next step starts, unless this one fails. */
  private step({ unordered, directive }: Step, from: number, end: number): number | undefined {
    let start = from;
    let excluded: Directive[] = [];
    for (let i = 0; i < unordered.length;) {
      if (unordered[i].kind === 'NOT') {
        excluded.push(unordered[i++]);
        continue;
      }
      const first = i;
      while (unordered.at(i)?.kind === 'DAG') i++;
      const group = this.matchInAnyOrder(unordered.slice(first, i), start, end);
      if (!group || !this.exclude(excluded, start, group.start)) return undefined;
      [excluded, start] = [[], group.end];
    }
    const match = directive ? this.matchInOrder(directive, start, end) : { start: end, end };
    return match && this.exclude(excluded, start, match.start) ? match.end : undefined;
  }

  private matchInOrder(directive: Directive, start: number, end: number): Span | undefined {
    const { kind, count } = directive;
    let whole: Span | undefined;
    for (let done = 0; done < count; done++) {
      const from = whole?.end ?? start;
      const found = this.expect(directive, from, end, done);
      if (!found) return undefined;
      // An empty line is found by the line break before it.
      const match = kind === 'EMPTY' ? { start: found.end, end: found.end } : found;
      if (kind !== 'PLAIN' && kind !== 'LABEL' && !this.isOnRightLine(directive, start, match)) return undefined;
      this.note(1, directive, 'matches', match, true);
      whole = { start: (whole ?? match).start, end: match.end };
      // Every further repeat would find the same empty match.
      if (match.end === from && !directive.pattern.dependsOnVariables) break;
    }
    return whole;
  }

  private isOnRightLine(directive: Directive, previousEnd: number, match: Span): boolean {
    const distance = countLineBreaks(this.input.slice(previousEnd, match.start));
    const wantsSame = directive.kind === 'SAME';
    if (distance === (wantsSame ? 0 : 1)) return true;
    const where = distance === 0 ? 'on the line of' : `${distance} line${distance > 1 ? 's' : ''} below`;
    const message = `first matches ${where} the previous match, not on ${wantsSame ? 'the same' : 'the next'} line`;
    this.note(0, directive, message, match, true);
    return false;
  }

  /** Gives each directive the first match that overlaps no earlier one. Returns the span of them all. */
  private matchInAnyOrder(group: readonly Directive[], start: number, end: number): Span | undefined {
    const taken: Span[] = [];
    for (const directive of group) {
      for (let from = start, next = 0; ; from = taken[next++].end) {
        const match = this.expect(directive, from, end);
        if (!match) return undefined;
        while (next < taken.length && taken[next].end <= match.start) next++;
        if (next === taken.length || match.end <= taken[next].start || this.options.allowDeprecatedDagOverlap) {
          taken.splice(next, 0, match);
          this.note(1, directive, 'matches', match, true);
          break;
        }
        this.note(2, directive, 'passes over a match that overlaps an earlier one', match, true);
      }
    }
    return taken.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
  }

  private exclude(directives: readonly Directive[], start: number, end: number): boolean {
    let isClean = true;
    for (const directive of directives) {
      const match = this.find(directive, start, end);
      if (match) this.note(0, directive, 'matches text that must not be there', match, true);
      else if (match === undefined) this.note(2, directive, 'is rightly absent', { start, end }, false);
      isClean &&= match === undefined;
    }
    return isClean;
  }

  private expect(directive: Directive, start: number, end: number, repeatsDone = 0): Span | undefined {
    const match = this.find(directive, start, end);
    if (match === undefined) {
      const message = repeatsDone > 0 ? `matches only ${repeatsDone} of ${directive.count} times` : 'has no match';
      this.note(0, directive, message, { start, end }, false, directive.pattern.outline);
    }
    return match ?? undefined;
  }

  /** Null, with the failure noted, if the pattern cannot be matched at all. */
  private find(directive: Directive, start: number, end: number): Span | undefined | null {
    try {
      return directive.pattern.match(this.input, this.haystack, start, end);
    } catch (error) {
      if (!(error instanceof CheckError)) throw error;
      const [message, span] = [`cannot be tried: ${error.message}`, { start, end }];
      this.findings.push({ directive, level: 0, message, span, isMatch: false, offset: error.offset, values: [] });
      return null;
    }
  }

  private note(
    level: Finding['level'],
    directive: Directive,
    message: string,
    span: Span,
    isMatch: boolean,
    outline?: ByteString,
  ): void {
    if (level > this.verbosity) return;
    this.findings.push({
      directive,
      level,
      message,
      span,
      isMatch,
      outline,
      values: directive.pattern.describeValues(),
    });
  }
}
