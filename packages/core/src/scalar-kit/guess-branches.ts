// Guesses which way a branch goes, where neither the input nor the shape of the graph tells: an integer is seldom zero or
// negative, and two pointers or two floats are seldom equal (Ball and Larus).
import { ControlFlow } from '../analysis/control-flow.js';
import type { Pass } from '../contracts/pass.js';
import { CERTAIN } from '../ir/block.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { FloatPredicate, IntPredicate } from '../ir/predicate.js';

const LIKELY = 5 / 8;
const NEARLY_CERTAIN = 255 / 256;

const { eq, ne, slt, sgt } = IntPredicate;
const { oeq, une, uno, ord } = FloatPredicate;
const OF_FLOATS = new Map([
  [oeq, 1 - LIKELY],
  [une, LIKELY],
  [uno, 1 - NEARLY_CERTAIN],
  [ord, NEARLY_CERTAIN],
]);

/** The chance that it holds. */
function chanceOf(comparison: Instr): number | undefined {
  const { regs } = comparison.fn;
  const predicate = comparison.object(1, 'predicate');
  if (comparison.opcode === G.FCMP) return OF_FLOATS.get(predicate);
  const ifEquality = predicate === eq ? 1 - LIKELY : predicate === ne ? LIKELY : undefined;
  if (comparison.type(2).isPointer) return ifEquality;
  const constant = regs.constant(comparison.reg(3));
  // A flag is as likely to be on as off.
  if (regs.def(comparison.reg(2))?.opcode === G.AND) return undefined;
  if (predicate === slt) return constant === 0n || constant === 1n ? 1 - LIKELY : undefined;
  if (constant !== 0n && constant !== -1n) return undefined;
  return predicate === sgt ? LIKELY : ifEquality;
}

/** For _beforeLegalize_. */
export const guessBranches: Pass = {
  name: 'guess-branches',
  run(fn) {
    if (!fn.mayContain(G.BRCOND)) return;
    const { frequencies } = ControlFlow.of(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      const { firstTerminator: branch, successors, probabilities } = block;
      if (branch?.opcode !== G.BRCOND || successors.length !== 2 || frequencies.chance(block, 0) !== 1 / 2) continue;
      const comparison = fn.regs.def(branch.reg(0));
      const chance = comparison?.opcode === G.ICMP || comparison?.opcode === G.FCMP ? chanceOf(comparison) : undefined;
      if (chance === undefined) continue;
      const taken = successors.indexOf(branch.object(1, 'block'));
      probabilities[taken] = chance * CERTAIN;
      probabilities[1 - taken] = (1 - chance) * CERTAIN;
    }
  },
};
