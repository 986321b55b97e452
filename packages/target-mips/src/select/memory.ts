import { G, type Instr, Pseudo, type Subtarget } from '@gisel/core';
import {
  type Emitter,
  type Match,
  P,
  type SelectionRule,
  baseAndOffset,
  out,
  rule,
  variadicArea,
} from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { gpr32 } from '../registers.js';
import { isR6 } from '../subtarget.js';

export function memoryRules(subtarget: Subtarget): SelectionRule[] {
  return [
    rule(P.op(G.FENCE), out(MIPS.SYNC, 0)),
    rule(P.op(G.VASTART), startVariadic),
    ...(isR6(subtarget) ? [] : unalignedWords(subtarget)),
  ];
}

/** The "left" instruction moves the most significant bytes of a word, and the "right" one the rest. */
function unalignedWords({ machine }: Subtarget): SelectionRule[] {
  const [value, base, offset] = [P.reg('value'), P.reg('base'), P.int('offset', { min: -0x8000, max: 0x7fff - 3 })];
  const address = baseAndOffset(base, offset);
  const unaligned = { memory: { bits: 32 }, test: (mi: Instr) => mi.mem.align < 4 };
  const first = (m: Match): number => m.int(offset);
  const last = (m: Match): number => m.int(offset) + 3;
  const [left, right] = machine.dataLayout.isBigEndian ? [first, last] : [last, first];
  return [
    rule(P.load(address, unaligned), out(MIPS.LWR, base, right, out(MIPS.LWL, base, left, out(Pseudo.IMPLICIT_DEF)))),
    rule(P.store(value, address, unaligned), (b, m) => {
      b.insert(MIPS.SWL, [m.reg(value), m.reg(base), left(m)]).setMemory(m.root.mem);
      b.insert(MIPS.SWR, [m.reg(value), m.reg(base), right(m)]).setMemory(m.root.mem);
    }),
  ];
}

const startVariadic: Emitter = (b, { root }) => {
  const area = b.insert(MIPS.LEA_ADDiu, [gpr32, variadicArea(root), 0]).reg(0);
  b.insert(MIPS.SW, [area, root.reg(0), 0]);
};
