// Edits the text of a `.ll` or `.mir` test: takes out check lines, and finds where each function's checks go.
// Lines keep their own endings, so that all else stays as it was.
import { unquoteName } from './listing.js';

/** Each place is the index of the line that the checks go before. */
export interface FunctionPlace {
  readonly name: string;
  readonly top: number;
  readonly withinFirstBlock: number;
}

export const UNUSED_PREFIXES_NOTE = 'NOTE: No function needs these prefixes, but FileCheck wants each one used.';

export function withoutChecks(lines: readonly string[], prefixes: readonly string[]): string[] {
  const suffix = '(?:-(?:NEXT|SAME|EMPTY|LABEL|NOT|DAG|COUNT-\\d+))?(?:\\{LITERAL\\})?';
  const check = new RegExp(`^\\s*[;#]+\\s*(?:${prefixes.join('|')})${suffix}:`);
  const isCheck = (index: number): boolean => check.test(lines[index] ?? '');
  const isSeparator = (index: number): boolean =>
    lines[index].trim() === ';' && isCheck(index - 1) && isCheck(index + 1);
  return lines.filter((line, index) => !isCheck(index) && !isSeparator(index) && !line.includes(UNUSED_PREFIXES_NOTE));
}

function findFrom(lines: readonly string[], index: number, test: RegExp): number {
  while (index < lines.length && !test.test(lines[index])) index++;
  return index;
}

export function placesInIR(lines: readonly string[]): FunctionPlace[] {
  return lines.flatMap((line, index) => {
    const name = /^(?:\xef\xbb\xbf)?\s*define\b[^@]*@("[^"]*"|[\w$.-]+)/.exec(line)?.[1];
    if (name === undefined) return [];
    const top = Math.min(lines.length, findFrom(lines, index, /[{}]\s*(?:;.*\s*)?$/) + 1);
    return [{ name: unquoteName(name), top, withinFirstBlock: top }];
  });
}

export function placesInMIR(lines: readonly string[]): FunctionPlace[] {
  return lines.flatMap((line, index) => {
    const name = /^name:\s*('.*'|".*"|\S+)/.exec(line)?.[1];
    if (name === undefined) return [];
    const top = findFrom(lines, index, /^(?:body:|---|\.\.\.)/) + 1;
    if (!lines.at(top - 1)?.startsWith('body:')) return [];
    const instruction = findFrom(lines, top, /^\S|^\s+(?!bb\.\d|liveins:|successors:|;)\S/);
    return [{ name: unquoteName(name), top, withinFirstBlock: instruction }];
  });
}

/** How far to indent a comment that goes before line `index` of a MIR body. */
export function indentInMIR(lines: readonly string[], index: number): string {
  const indentOf = (line: string | undefined): string | undefined => /^ +(?=\S)/.exec(line ?? '')?.[0];
  const above = (): string | undefined => indentOf(lines.slice(0, index).findLast((line) => line.trim() !== ''));
  return indentOf(lines.at(findFrom(lines, index, /\S/))) ?? above() ?? '  ';
}
