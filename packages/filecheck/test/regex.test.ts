import { fileCheck } from '@gisel/filecheck';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Automaton } from '../src/regex/automaton.js';
import { search } from '../src/regex/search.js';
import { parseRegex } from '../src/regex/syntax.js';
import { Cursor } from '../src/source.js';

/** POSIX's rule, by trying every way to cut the text. Each term is one piece. */
function byDefinition(terms: string[], text: string) {
  const whole = terms.map((term) => new RegExp(`^(?:${term})$`));
  const cut = (index: number, start: number, end: number) => {
    if (index === terms.length) return start === end ? [end] : undefined;
    for (let middle = end; middle >= start; middle--) {
      const rest = whole[index].test(text.slice(start, middle)) && cut(index + 1, middle, end);
      if (rest) return [start, ...rest];
    }
    return undefined;
  };
  for (let start = 0; start <= text.length; start++) {
    for (let end = text.length; end >= start; end--) {
      const bounds = cut(0, start, end);
      if (bounds) return bounds;
    }
  }
  return undefined;
}

test('both matchers give the leftmost, longest match, and each piece its longest share', () => {
  const atom = fc.constantFrom('a', 'b', '.', '[bc]', '(a|ab)', '(b|bca|c)', '(a*|ba)', '(ab?|c+)');
  const term = fc.tuple(atom, fc.constantFrom('', '*', '+', '?', '{2}', '{1,3}', '{2,}')).map((pair) => pair.join(''));
  const text = fc.string({ unit: fc.constantFrom(...'aabc'), maxLength: 9 });
  const property = fc.property(fc.array(term, { minLength: 1, maxLength: 4 }), text, (terms, input) => {
    const source = terms.join('');
    const pieces = parseRegex(new Cursor(source, 0, source.length), false);
    const expected = byDefinition(terms, input);
    expect(search(pieces, input)).toEqual(expected);
    expect(new Automaton(pieces).search(input, 0)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(['(a*)*b', '(a|aa)+b', '.*.*.*.*.*.*b', '(a?){30}a{30}b', '(.|[[:space:]])*b'])(
  '%s ends on a long line, with and without a match',
  (regex) => {
    const line = 'a'.repeat(50_000);
    expect(fileCheck(`CHECK: {{${regex}}}`, line).status).toBe(1);
    expect(fileCheck(`CHECK: [[V:${regex}]]-\nCHECK-SAME: [[V]]`, `${line}b-${line}b`).status).toBe(0);
  },
);

test('hopeless reuse within a line is an error', () => {
  const { status, report } = fileCheck(
    'CHECK: [[A:a*]][[B:a*]][[C:a*]][[D:a*]][[A]][[B]][[C]][[D]]b',
    'a'.repeat(2000),
  );
  expect(status).toBe(1);
  expect(report).toContain('too many ways to match');
});

test.each([
  ['repeats too much', '{{((a{200}){200}){200}a}}'],
  ['nest more than', `{{${'('.repeat(50_000)}a${')'.repeat(50_000)}}}`],
  ['operands', `[[#${'('.repeat(50_000)}1${')'.repeat(50_000)}]]`],
])('a limit is reported: %s', (message, pattern) => {
  const { status, diagnostics } = fileCheck(`CHECK: ${pattern}`, 'a');
  expect(status).toBe(2);
  expect(diagnostics[0].message).toContain(message);
});

test('any pattern gives a verdict', () => {
  const unit = fc.constantFrom(...'{}[]()|*+?^$\\.,:-#%@=a1x ', '{{', '}}', '[[', ']]', '[[#', '[[V:', '@LINE', '\\1');
  const property = fc.property(fc.string({ unit, maxLength: 12 }), fc.constantFrom('', '{{', '[[#'), (text, open) => {
    const close = { '': '', '{{': '}}', '[[#': ']]' }[open];
    const { status, report } = fileCheck(`CHECK: ${open}${text}${close}`, 'a1 x\n');
    expect(report === '').toBe(status === 0);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
