// Orders the blocks so that few jumps run. Edges are taken by falling profit, and each joins the end of one chain of
// blocks to the start of another if it can (Pettis and Hansen). That also rotates loops: the jump back to a header is
// worth more than the header's own edge into the body, so the test ends up at the bottom.
import { ControlFlow } from '../analysis/control-flow.js';
import { Frequencies } from '../analysis/frequencies.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { Branches, takeSuccessors } from './branches.js';

// What falling through is worth, in jumps spared. A conditional branch needs a jump only if neither way follows it, and
// then on its rarer way; besides, it is a little cheaper when it is not taken.
const RARER_WAY = 0.4;
const NOT_TAKEN = 0.05;
/** A chain that runs less often than this for each call goes to the end. */
const COLD = 1 / 100;
/** A jump to an exit of up to this many instructions is replaced by a copy of them. */
const LONGEST_COPY = 2;

interface Edge {
  readonly from: Block;
  readonly to: Block;
  readonly profit: number;
}

export const placeBlocks: Pass = {
  name: 'block-placement',
  run(fn) {
    if (!fn.machine.target.branches || fn.numBlocks === 1) return;
    const { frequencies } = ControlFlow.of(fn);
    const branches = new Branches(fn);
    branches.makeJumpsExplicit();
    const chains = new Chains(fn);
    for (const { from, to } of rankEdges(branches, frequencies)) chains.join(from, to);
    chains.layOut(frequencies.order, (block) => frequencies.of(block) < COLD);
    copyShortExits(branches);
    branches.dropJumps();
    fn.renumberBlocks();
  },
};

function rankEdges(branches: Branches, frequencies: Frequencies): Edge[] {
  const passed = new Uint8Array(branches.fn.blockLimit);
  const edges: Edge[] = [];
  for (const from of frequencies.order) {
    passed[from.id] = 1;
    const exits = branches.exitsOf(from);
    const counts = exits.map((to) => frequencies.of(from) * frequencies.chance(from, from.successors.indexOf(to)));
    // Should neither way come to follow, the jump is on the rarer one.
    if (counts[0] > counts[1]) branches.exchangeExits(from);
    exits.forEach((to, i) => {
      // A loop whose latch tests is in its best form already.
      if (exits.length === 1) edges.push({ from, to, profit: counts[i] });
      else if (passed[to.id]) edges.push({ from, to, profit: -1 });
      else edges.push({ from, to, profit: RARER_WAY * Math.min(counts[0], counts[1]) + NOT_TAKEN * counts[i] });
    });
  }
  return edges.sort((a, b) => b.profit - a.profit);
}

/** Runs of blocks that fall into each other. The tables are by block id. */
class Chains {
  private readonly next: (Block | undefined)[];
  private readonly previous: (Block | undefined)[];
  /** For the first and the last of a chain, the one at its other end. */
  private readonly otherEnd: Block[];

  constructor(private readonly fn: MachineFunction) {
    this.next = new Array<Block | undefined>(fn.blockLimit).fill(undefined);
    this.previous = this.next.slice();
    this.otherEnd = new Array<Block>(fn.blockLimit);
    for (let block = fn.firstBlock; block; block = block.next) this.otherEnd[block.id] = block;
  }

  join(from: Block, to: Block): void {
    const { next, previous, otherEnd } = this;
    if (next[from.id] || previous[to.id] || otherEnd[from.id] === to || to === this.fn.entry) return;
    const first = otherEnd[from.id];
    const last = otherEnd[to.id];
    next[from.id] = to;
    previous[to.id] = from;
    otherEnd[first.id] = last;
    otherEnd[last.id] = first;
  }

  /** Each chain stands where the first of its blocks that is not cold comes in `order`. */
  layOut(order: readonly Block[], isCold: (block: Block) => boolean): void {
    const placed = new Uint8Array(this.fn.blockLimit);
    let last: Block | undefined;
    for (const member of order.filter((block) => !isCold(block)).concat(order)) {
      if (placed[member.id]) continue;
      let first = member;
      for (let block: Block | undefined = member; block; block = this.previous[block.id]) first = block;
      for (let block: Block | undefined = first; block; block = this.next[block.id]) {
        placed[block.id] = 1;
        this.fn.moveBlock(block, last);
        last = block;
      }
    }
  }
}

function copyShortExits(branches: Branches): void {
  const b = new Builder(branches.fn);
  for (let block = branches.fn.firstBlock; block; block = block.next) {
    const jump = branches.jumpOf(block);
    const exit = jump?.object(0, 'block');
    if (!jump || !exit || exit === block.next || jump !== block.firstTerminator || !isShortExit(exit)) continue;
    jump.erase();
    for (let mi = exit.first; mi; mi = mi.next) b.before(mi).at(block).duplicate(mi);
    takeSuccessors(block);
  }
}

function isShortExit({ first, last }: Block): boolean {
  let mi = first;
  for (let count = 1; mi && count < LONGEST_COPY && mi !== last; count++) {
    // Its text may define a label.
    if (mi.opcode === Pseudo.INLINEASM) return false;
    mi = mi.next;
  }
  return mi === last && last?.opcode.isReturn === true;
}
