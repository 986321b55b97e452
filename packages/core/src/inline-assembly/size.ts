// A bound on the size of a template, for passes that must keep branches within reach. The assembler checks the real
// distance, so a bound that a macro defeats is an error there and never wrong code.
import type { Instr } from '../ir/instr.js';
import { partOf } from '../contracts/target.js';
import { templateOf } from './statement.js';

/** Beyond the reach of any short branch. */
const UNKNOWN = 2 ** 22;
const LABELS = /^(\s*[^\s:]+:(?!\w*\}))*\s*/;

export function inlineAssemblySize(mi: Instr): number {
  const { target } = mi.fn.machine;
  const { comment } = partOf(target, 'assembly');
  const longest = target.inlineAssembly?.longestStatement ?? UNKNOWN;
  const repeats = [1];
  let size = 0;
  for (const line of templateOf(mi).split('\n')) {
    for (const statement of line.replace('${:comment}', comment).split(comment)[0].split(';')) {
      const [name, ...operands] = statement
        .replace(LABELS, '')
        .trim()
        .split(/[\s,]+/);
      const times = repeats[repeats.length - 1];
      if (name === '.rept') repeats.push(times * countOf(operands[0]));
      else if (name === '.irp') repeats.push(times * operands.length);
      else if (name === '.endr') repeats.length = Math.max(1, repeats.length - 1);
      else if (name !== '') size += times * Math.max(longest, dataSize(name, operands));
    }
  }
  // Instructions stay aligned.
  return 4 * Math.ceil(Math.min(size, UNKNOWN) / 4);
}

const countOf = (text: string | undefined): number => (Number(text) >= 0 ? Math.min(Number(text), UNKNOWN) : UNKNOWN);

function dataSize(name: string, operands: readonly string[]): number {
  if (/^\.(space|skip|zero|balign)$/.test(name)) return countOf(operands[0]);
  if (/^\.(p2)?align$/.test(name)) return Math.min(2 ** countOf(operands[0]), UNKNOWN);
  if (name === '.fill') return countOf(operands[0]) * countOf(operands.at(1) ?? '1');
  if (name === '.incbin') return UNKNOWN;
  // No character of a list or a string gives more than four bytes.
  return name.startsWith('.') ? 4 * operands.join().length : 0;
}
