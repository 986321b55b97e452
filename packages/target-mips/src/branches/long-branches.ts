// Makes branches reach across a function of any size. A conditional branch that is too far hops, on the opposite
// condition, over a jump that reaches. Only `successors` are kept right: the caller recomputes predecessors.
import { type Block, type Builder, CERTAIN, type Instr, InstrFlag, type MachineFunction, Pseudo } from '@gisel/core';
import {
  type CfiDirective,
  addFrameEffect,
  alignUp,
  fitsSigned,
  inlineAssemblySize,
  oppositeOf,
} from '@gisel/core/target';
import { highHalf, lowHalf } from '../frame/halves.js';
import { MIPS, instructions } from '../instructions/index.js';
import { AT, RA, SP } from '../registers.js';
import { isPic, isR6 } from '../subtarget.js';
import { addNop, finalBranch, slotOf, targetIndex, targetOf } from './branches.js';

const WORD = 4;
/** The most that lengthening adds to one branch, in bytes. */
const GROWTH = 9 * WORD;
/** Each lengthening can push other branches out of range. After this many rounds, all are taken to grow. */
const EXACT_ROUNDS = 4;

/** The width of a signed distance in bytes, by the relocation of a branch's target. */
const DISTANCE_BITS: Readonly<Record<string, number | undefined>> = { pc16: 18, pc21: 23 };
const SHORTEST_REACH = 2 ** 17;

/** The two instructions of a position-independent jump that hold its distance. */
type LongJump = readonly [high: Instr, low: Instr];

/** Where each block starts, by id, and then where the function ends. `padding` is what to add for each branch. */
function measure(fn: MachineFunction, padding: (branch: Instr) => number): Float64Array {
  const starts = new Float64Array(fn.blockLimit + 1);
  let offset = 0;
  for (let block = fn.firstBlock; block; block = block.next) {
    starts[block.id] = offset = alignUp(offset, block.align);
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isBranch) offset += padding(mi);
      if (!mi.opcode.isMeta) offset += mi.opcode === Pseudo.INLINEASM ? inlineAssemblySize(mi) : WORD;
    }
  }
  starts[fn.blockLimit] = offset;
  return starts;
}

/** Before delay slots are filled, which at most doubles the code. */
export const mayNeedLongBranches = (fn: MachineFunction): boolean =>
  2 * measure(fn, () => 0)[fn.blockLimit] >= SHORTEST_REACH;

export function lengthenBranches(b: Builder): LongJump[] {
  const { fn } = b;
  const longJumps: LongJump[] = [];
  for (let round = 0; round <= EXACT_ROUNDS; round++) {
    const growth = round === EXACT_ROUNDS ? GROWTH : 0;
    const starts = measure(fn, (branch) => growth + (instructions.row(branch.opcode)?.forbiddenSlot ? WORD : 0));
    const size = starts[fn.blockLimit];
    if (size < SHORTEST_REACH) break;
    const far: Instr[] = [];
    for (let block = fn.firstBlock; block; block = block.next) {
      const branch = finalBranch(block.last);
      const end = block.next ? starts[block.next.id] : size;
      if (branch && !reaches(branch, starts[targetOf(branch).id] - end)) far.push(branch);
    }
    if (far.length === 0) break;
    for (const branch of far) lengthen(b, branch, longJumps);
  }
  return longJumps;
}

/** `distance` is from the end of the branch's block, which the processor's own origin precedes by up to a word. */
function reaches(branch: Instr, distance: number): boolean {
  const { relocation = '' } = instructions.row(branch.opcode)?.operands[targetIndex(branch)] ?? {};
  const bits = DISTANCE_BITS[relocation];
  return bits === undefined || (fitsSigned(distance, bits) && fitsSigned(distance + WORD, bits));
}

function lengthen(b: Builder, branch: Instr, longJumps: LongJump[]): void {
  const { block, fn } = branch;
  const target = targetOf(branch);
  const following = block.next;
  const opposite = oppositeOf(branch);
  const far = newBlock(b.before(branch), block, target);
  if (opposite && following) branch.setOpcode(opposite).setObject(targetIndex(branch), following);
  else {
    const slot = slotOf(branch);
    if (slot) slot.flags &= ~InstrFlag.Bundled;
    branch.erase();
  }
  block.successors[block.successors.indexOf(target)] = far;

  if (isPic(fn.subtarget) && !isR6(fn.subtarget)) {
    longJumps.push(jumpRelatively(b, far, target));
    return;
  }
  far.addSuccessor(target, CERTAIN);
  if (isR6(fn.subtarget)) b.insert(MIPS.BC, [target]);
  else addNop(b, b.insert(MIPS.J, [target]));
}

const lowering = (offset: number): CfiDirective => ({ kind: 'cfi', directive: 'adjust_cfa_offset', offset });

/** Only a call can read the program counter before r6, so $ra steps aside for a moment. */
function jumpRelatively(b: Builder, far: Block, target: Block): LongJump {
  const { stackAlign } = b.fn.frame;
  const anchor = newBlock(b, far, target);
  far.addSuccessor(anchor, CERTAIN);
  anchor.addSuccessor(target, CERTAIN);
  anchor.addLiveIn(AT);
  anchor.addLiveIn(RA);
  far.addLiveIn(RA);
  b.insert(MIPS.ADDu, [AT, RA, AT]);
  b.insert(MIPS.LW, [RA, SP, 0]);
  b.insert(MIPS.JR, [AT]);
  addFrameEffect(b.insert(MIPS.ADDiu, [SP, SP, stackAlign], InstrFlag.Bundled), lowering(-stackAlign));

  addFrameEffect(b.at(far).insert(MIPS.ADDiu, [SP, SP, -stackAlign]), lowering(stackAlign));
  addFrameEffect(b.insert(MIPS.SW, [RA, SP, 0]), { kind: 'cfi', directive: 'rel_offset', register: RA, offset: 0 });
  const high = b.insert(MIPS.LONG_BRANCH_LUi, [AT, target, anchor, 0]);
  b.insert(MIPS.BAL_BR, [anchor]);
  return [high, b.insert(MIPS.LONG_BRANCH_ADDiu, [AT, AT, target, anchor, 0], InstrFlag.Bundled)];
}

/** A block after `previous` on the way to `target`. Leaves the builder in it. */
function newBlock(b: Builder, previous: Block, target: Block): Block {
  const block = b.fn.createBlock(previous);
  block.name = previous.name;
  block.liveIns.push(...target.liveIns);
  b.at(block);
  return block;
}

/** Requires that no instruction be added or removed afterwards. Only object files use these, and they hold no template. */
export function setDistances(fn: MachineFunction, longJumps: readonly LongJump[]): void {
  const starts = measure(fn, () => 0);
  for (const [high, low] of longJumps) {
    const distance = starts[high.object(1, 'block').id] - starts[high.object(2, 'block').id];
    high.setImm(3, highHalf(distance));
    low.setImm(4, lowHalf(distance));
  }
}
