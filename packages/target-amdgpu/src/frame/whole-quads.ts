// A pixel shader takes derivatives from the other lanes of a 2x2 quad, which must run even where they have no pixel.
// One that needs them turns those helper lanes on at its start, and off around whatever can be seen from outside.
// A lane that is demoted becomes such a helper.
import type { Instr } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { Op, opcodeNamed } from '../instructions/index.js';
import { registers } from '../registers.js';
import type { Stack } from './stack.js';
import { wordsOf } from './words.js';

/** Those that are given neither derivatives nor a level of detail. */
const TAKES_DERIVATIVES = /^IMAGE_(GET_LOD|(SAMPLE|GATHER4)(?!(_C)?_(C?D|LZ?)_))/;

const needsHelpers = ({ opcode }: Instr): boolean => opcode === Op.WQM || TAKES_DERIVATIVES.test(opcode.name);

function isVisible(mi: Instr | undefined): boolean {
  if (!mi?.opcode.mayStore || mi.opcode === Op.SI_SPILL_SAVE) return false;
  return mi.memory.at(0)?.addressSpace !== AddressSpace.Private;
}

export function runInWholeQuads(stack: Stack): void {
  const { b, spare } = stack;
  const { exec, waveSize } = stack.gpu;
  const all = b.fn.blocks().flatMap((block) => block.instructions());
  const hasHelpers = all.some(needsHelpers);
  const ofLiveLanes = all.filter(({ opcode }) => opcode === Op.SI_DEMOTE_I1 || opcode === Op.SI_LIVE_MASK);
  if (!hasHelpers && ofLiveLanes.length === 0) return;
  if (b.fn.frame.hasCalls) throw b.fn.error(undefined, `'${b.fn.name}' has helper lanes, and so cannot make calls`);
  const words = wordsOf(spare.takeLasting());
  const [pixels, saved] = [words[0], words[2]].map((first) => registers.tuple(first, waveSize / 32));
  const scalar = (name: string, ...operands: number[]): Instr =>
    b.insert(opcodeNamed(`${name}_B${waveSize}`), operands);
  for (const block of b.fn.blocks()) if (block !== b.fn.entry) block.addLiveIn(pixels);
  b.at(b.fn.entry, b.fn.entry.first);
  scalar('S_MOV', pixels, exec);
  if (hasHelpers) scalar('S_WQM', exec, exec);
  for (const mi of all) {
    b.before(mi);
    if (mi.opcode === Op.SI_RETURN_TO_EPILOG) scalar('S_AND', exec, exec, pixels);
    if (mi.opcode === Op.SI_LIVE_MASK) scalar('S_MOV', mi.reg(0), pixels);
    if (mi.opcode === Op.SI_DEMOTE_I1) {
      scalar('S_ANDN2', saved, exec, mi.reg(0));
      scalar('S_ANDN2', pixels, pixels, saved);
    }
    if (!isVisible(mi)) continue;
    if (!isVisible(mi.prev)) stack.keepingScc(() => scalar('S_AND_SAVEEXEC', saved, pixels));
    if (isVisible(mi.next) || mi.next?.opcode === Op.S_ENDPGM) continue;
    b.after(mi);
    scalar('S_MOV', exec, saved);
  }
  for (const mi of ofLiveLanes) mi.erase();
}
