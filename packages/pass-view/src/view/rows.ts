// What the code pane shows, as plain data: a text line by line, or what a pass changed.
import type { PassTrace } from '../trace.js';

export interface Cell {
  readonly text: string;
  readonly kind: 'kept' | 'removed' | 'added' | 'gap';
  /** A line number or a sign. */
  readonly gutter?: string;
}

export interface Row {
  /** Two, where the code before and after stand side by side. */
  readonly cells: readonly Cell[];
  readonly startsChange?: boolean;
  /** It stands for the unchanged lines of the hunk with this number. */
  readonly foldedHunk?: number;
}

export interface DiffLayout {
  readonly isSideBySide: boolean;
  isUnfolded(hunk: number): boolean;
}

const CONTEXT_LINES = 3;
/** Fewer lines are not worth a click. */
const SHORTEST_FOLD = 6;
const GAP: Cell = { text: '', kind: 'gap' };

export const textRows = (text: string): Row[] =>
  text
    .trimEnd()
    .split(/\r?\n/)
    .map((line, i) => ({ cells: [{ text: line, kind: 'kept', gutter: String(i + 1) }] }));

export function countChanges({ hunks }: PassTrace): { added: number; removed: number } {
  const added = hunks.reduce((sum, hunk) => sum + hunk.added.length, 0);
  return { added, removed: hunks.reduce((sum, hunk) => sum + hunk.removed, 0) };
}

export function linesAfter(passes: readonly PassTrace[]): string[] {
  let lines: string[] = [];
  for (const { hunks } of passes) {
    const next: string[] = [];
    let at = 0;
    for (const { kept, removed, added } of hunks) {
      for (const end = at + kept; at < end; at++) next.push(lines[at]);
      for (const line of added) next.push(line);
      at += removed;
    }
    lines = next;
  }
  return lines;
}

/** What the last of these passes changed. If it is the first or changed nothing, then all of the code. */
export function passRows(passes: readonly PassTrace[], layout: DiffLayout): Row[] {
  const pass = passes[passes.length - 1];
  const { added, removed } = countChanges(pass);
  if (passes.length > 1 && added + removed > 0) return diffRows(linesAfter(passes.slice(0, -1)), pass, layout);
  return linesAfter(passes).map((text) => ({ cells: [{ text, kind: 'kept' }] }));
}

function diffRows(before: readonly string[], { hunks }: PassTrace, layout: DiffLayout): Row[] {
  const keptRow = (text: string): Row => {
    const cell: Cell = { text, kind: 'kept' };
    return { cells: layout.isSideBySide ? [cell, cell] : [cell] };
  };
  let end = 0;
  return hunks.flatMap(({ kept, removed, added }, hunk) => {
    const start = end;
    end += kept + removed;
    const changed = changedRows(before.slice(start + kept, end), added, layout);
    const from = start + (hunk === 0 ? 0 : CONTEXT_LINES);
    const to = start + kept - (changed.length === 0 ? 0 : CONTEXT_LINES);
    const keptRows = (first: number, limit: number): Row[] => before.slice(first, limit).map(keptRow);
    if (to - from < SHORTEST_FOLD || layout.isUnfolded(hunk)) return keptRows(start, start + kept).concat(changed);
    const fold: Row = { cells: [{ text: `${to - from} unchanged lines`, kind: 'gap' }], foldedHunk: hunk };
    return keptRows(start, from).concat(fold, keptRows(to, start + kept), changed);
  });
}

function changedRows(removed: readonly string[], added: readonly string[], { isSideBySide }: DiffLayout): Row[] {
  const left = removed.map((text): Cell => ({ text, kind: 'removed', gutter: '\u2212' }));
  const right = added.map((text): Cell => ({ text, kind: 'added', gutter: '+' }));
  const rows = isSideBySide
    ? Array.from({ length: Math.max(left.length, right.length) }, (_, i) => [left.at(i) ?? GAP, right.at(i) ?? GAP])
    : left.concat(right).map((cell) => [cell]);
  return rows.map((cells, i) => ({ cells, startsChange: i === 0 }));
}
