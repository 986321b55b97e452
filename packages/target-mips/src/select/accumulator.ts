// What leaves both of its results in hi and lo: a division with its remainder, and sums of products.
import { type Builder, G, type Instr, type Opcode, type Reg } from '@gisel/core';
import { type Emitter, P, type SelectionRule, lazy, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { acc64 } from '../registers.js';

/** With the form that starts from zero, where there is one. */
const forms = lazy(
  () =>
    new Map<Opcode, readonly [Opcode, Opcode?]>([
      [MIPS.G_MIPS_MADD, [MIPS.PseudoMADD, MIPS.PseudoMULT]],
      [MIPS.G_MIPS_MADDU, [MIPS.PseudoMADDU, MIPS.PseudoMULTu]],
      [MIPS.G_MIPS_MSUB, [MIPS.PseudoMSUB]],
      [MIPS.G_MIPS_MSUBU, [MIPS.PseudoMSUBU]],
    ]),
);

/** All the factors of a chain are live at its end. */
const LONGEST_CHAIN = 4;

export function accumulatorRules(): SelectionRule[] {
  const division = (generic: Opcode, divide: Opcode): SelectionRule =>
    rule(P.op(generic), (b, { root }) => readHalves(b, root, b.insert(divide, [acc64, ...root.regs(2)]).reg(0)));
  const sums = [...forms().keys()].map((opcode) => rule(P.op(opcode), sumProducts));
  return [division(G.SDIVREM, MIPS.PseudoSDIV), division(G.UDIVREM, MIPS.PseudoUDIV), ...sums];
}

function readHalves(b: Builder, root: Instr, accumulator: Reg): void {
  b.insert(MIPS.PseudoMFLO, [root.reg(0), accumulator]);
  b.insert(MIPS.PseudoMFHI, [root.reg(1), accumulator]);
}

/** The step whose sum `mi` alone goes on from, which can then stay in the accumulator. */
function stepBefore(mi: Instr): Instr | undefined {
  const { regs } = mi.fn;
  const def = regs.def(mi.reg(4));
  if (def?.block !== mi.block || !forms().has(def.opcode)) return undefined;
  return [0, 1].every((half) => def.reg(half) === mi.reg(4 + half) && regs.hasOneUse(def.reg(half))) ? def : undefined;
}

const sumProducts: Emitter = (b, { fn, root }) => {
  const steps = [root];
  for (let step = stepBefore(root); step && steps.length < LONGEST_CHAIN; step = stepBefore(step)) steps.unshift(step);
  let sum: Reg | undefined;
  for (const step of steps) {
    const [add, multiply] = forms().get(step.opcode) as readonly [Opcode, Opcode?];
    const [x, y, low, high] = step.regs(2);
    if (multiply && fn.regs.constant(low) === 0n && fn.regs.constant(high) === 0n) {
      sum = b.insert(multiply, [acc64, x, y]).reg(0);
    } else sum = b.insert(add, [acc64, x, y, sum ?? b.insert(MIPS.PseudoMTLOHI, [acc64, low, high]).reg(0)]).reg(0);
  }
  readHalves(b, root, sum as Reg);
};
