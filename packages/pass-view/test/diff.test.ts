import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from '../src/diff.js';
import { linesAfter, passRows } from '../src/view/rows.js';
import { commonLines } from './common-lines.js';

const lines = (letters: string) => fc.array(fc.constantFrom(...letters), { maxLength: 40, size: 'max' });
const passesFor = (before: string[], after: string[]) =>
  [diffLines([], before), diffLines(before, after)].map((hunks) => ({ name: 'pass', hunks, rules: [] }));

test('a difference leads from one text to the other, in the fewest changes', () => {
  const property = fc.property(lines('abcdx'), lines('abcdy'), (before, after) => {
    const passes = passesFor(before, after);
    expect(linesAfter(passes)).toEqual(after);
    expect(passes[1].hunks.reduce((sum, { kept }) => sum + kept, 0)).toBe(commonLines(before, after));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('the rows and their folds account for every line, in one column or two', () => {
  const mostlySame = lines('aaaaaaaaaaaabx');
  const property = fc.property(mostlySame, fc.boolean(), (before, isSideBySide) => {
    const after = before.map((line) => line.replace('x', 'y'));
    const rows = (isUnfolded: boolean) =>
      passRows(passesFor(before, after), { isSideBySide, isUnfolded: () => isUnfolded });
    const side = (column: number, other: string) =>
      rows(true).flatMap(({ cells }) => ([other, 'gap'].includes(cells.at(column).kind) ? [] : cells.at(column).text));
    expect([side(0, 'added'), side(-1, 'removed')]).toEqual([before, after]);
    const heights = rows(false).map(({ cells, foldedHunk }) =>
      foldedHunk === undefined ? 1 : parseInt(cells[0].text),
    );
    expect(heights.reduce((sum, height) => sum + height, 0)).toBe(rows(true).length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
