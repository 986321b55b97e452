import type { Target } from '@gisel/core';
import { languageOf, tokensOf } from './syntax.js';
import type { FunctionTrace, RegisterUnits } from './trace.js';

type RegisterFile = Target['registers'];

/** Only of those that occur, since a GPU has thousands of tuples. */
export function registerUnits(file: RegisterFile, functions: readonly FunctionTrace[], output = ''): RegisterUnits {
  const spellings = new Set<string>();
  for (const { hunks } of functions.flatMap(({ passes }) => passes)) {
    for (const { added } of hunks) for (const [spelling] of added.join().matchAll(/\$\w+/g)) spellings.add(spelling);
  }
  const language = languageOf(output);
  for (const line of output.split('\n')) {
    for (const { kind, text } of tokensOf(line, language)) if (kind === 'word') spellings.add(text);
  }

  const inAssembly = new Map<string, number>();
  // Downwards, so that of two with one spelling the first is left, which is the smaller.
  for (let reg = file.limit - 1; reg > 0; reg--) inAssembly.set(file.info(reg).assembly ?? file.info(reg).name, reg);
  const find = (spelling: string): number | undefined =>
    inAssembly.get(spelling) ??
    (spelling.startsWith('$') ? file.named(spelling.slice(1)) : undefined) ??
    // As a vector, AArch64's q3 is written v3.
    inAssembly.get(spelling.replace(/^v(?=\d)/, 'q'));

  const units: Record<string, readonly number[]> = {};
  for (const spelling of spellings) {
    const reg = find(spelling);
    if (reg) units[spelling] = file.units(reg);
  }
  return units;
}
