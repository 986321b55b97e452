// MIR explains the coded immediates of INLINEASM in comments.
import type { Instr } from '../ir/instr.js';
import { annotationsOf } from './annotations.js';

/** By bit of the second operand. Bit 2 chooses the dialect, which is named last. */
const EFFECTS = [
  [0x01, 'sideeffect'],
  [0x08, 'mayload'],
  [0x10, 'maystore'],
  [0x20, 'isconvergent'],
  [0x02, 'alignstack'],
  [0x40, 'unwind'],
] as const;

/** By the low three bits of the word that heads a group of operands. */
const GROUP_KINDS = ['', 'reguse', 'regdef', 'regdef-ec', 'clobber', 'imm', 'mem', 'func'];

/** The comment for each operand that has one. */
export function inlineAssemblyComments(mi: Instr): (string | undefined)[] {
  const comments: (string | undefined)[] = [];
  if (mi.numOperands < 2 || !mi.isImm(1)) return comments;
  const effects = EFFECTS.filter(([bit]) => mi.imm(1) & bit).map(([, name]) => name);
  comments[1] = [...effects, mi.imm(1) & 4 ? 'inteldialect' : 'attdialect'].join(' ');
  const constraints = annotationsOf(mi.fn).constraints.get(mi);
  for (let i = 2; i < mi.numOperands && mi.isImm(i); i += 1 + ((mi.imm(i) & 0xffff) >> 3)) {
    const word = mi.imm(i);
    const constraint = constraints?.[i];
    comments[i] = GROUP_KINDS[word & 7] + (constraint === undefined ? '' : `:${constraint}`);
    if (word >>> 31) comments[i] = `${GROUP_KINDS[word & 7]} tiedto:$${(word >>> 16) & 0x7fff}`;
  }
  return comments;
}
