import { shortList } from '../support/lists.js';
import type { MachineFunction } from './function.js';
import { Pseudo } from './generic-opcodes.js';
import type { Instr } from './instr.js';
import type { Reg } from './register.js';
import type { BlockAddress } from './symbols.js';

/** Edge probabilities are fractions of this. */
export const CERTAIN = 2 ** 31;

const ORDER_GAP = 256;

/** A basic block: a linked list of instructions, in a linked list of blocks. It is its own operand. */
export class Block {
  readonly kind = 'block';
  first: Instr | undefined = undefined;
  last: Instr | undefined = undefined;
  prev: Block | undefined = undefined;
  next: Block | undefined = undefined;
  readonly successors: Block[] = shortList();
  /** Beside `successors`; none where it is unknown. */
  readonly probabilities: (number | undefined)[] = shortList();
  readonly predecessors: Block[] = shortList();
  /** The physical registers that hold a value on entry. */
  readonly liveIns: Reg[] = [];
  /** The block of the IR that this one came from. An unnamed one has its number as its name. */
  name: string | undefined = undefined;
  /** Set where the program takes this block's address. */
  address: BlockAddress | undefined = undefined;
  /** In bytes. */
  align = 1;

  /** @internal */
  constructor(
    readonly fn: MachineFunction,
    /** The number after `bb.` in MIR, and the index of dense side tables. */
    public id: number,
  ) {}

  get firstNonPhi(): Instr | undefined {
    let mi = this.first;
    while (mi?.opcode.isPhi) mi = mi.next;
    return mi;
  }

  /** A call that unwinds to a pad counts as one, as does assembly that jumps, since control may leave there. */
  get firstTerminator(): Instr | undefined {
    let found: Instr | undefined;
    for (let mi = this.last; mi && (mi.opcode.isTerminator || mi.opcode.isDebug); mi = mi.prev) {
      if (mi.opcode.isTerminator) found = mi;
    }
    return found?.opcode === Pseudo.UNWIND_EDGE || found?.opcode === Pseudo.INLINEASM_EDGES ? found.prev : found;
  }

  /** A snapshot. Hot code walks `first` and `next` instead. */
  instructions(): Instr[] {
    const all: Instr[] = [];
    for (let mi = this.first; mi; mi = mi.next) all.push(mi);
    return all;
  }

  /** Of the `i`th edge, if it tells anything. An even share does not: that is how MIR writes one that is unknown. */
  statedProbability(i: number): number | undefined {
    const probability = this.probabilities[i];
    return probability === Math.round(CERTAIN / this.successors.length) ? undefined : probability;
  }

  addLiveIn(reg: Reg): void {
    if (!this.liveIns.includes(reg)) this.liveIns.push(reg);
  }

  /** The caller sees to it that the edge is new. */
  addSuccessor(successor: Block, probability?: number): void {
    this.successors.push(successor);
    this.probabilities.push(probability);
    successor.predecessors.push(this);
  }

  removeSuccessor(successor: Block): void {
    const index = this.successors.indexOf(successor);
    this.successors.splice(index, 1);
    this.probabilities.splice(index, 1);
    successor.predecessors.splice(successor.predecessors.lastIndexOf(this), 1);
  }

  /** Makes this block's terminators name `to` where they named `from`. No edge changes. */
  replaceBranchTarget(from: Block, to: Block): void {
    for (let mi = this.firstTerminator; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) if (mi.objectIf(i, 'block') === from) mi.setObject(i, to);
    }
  }

  /** Makes this block's phis expect from `to` what they expected from `from`. */
  replaceIncoming(from: Block, to: Block): void {
    for (let phi = this.first; phi?.opcode.isPhi; phi = phi.next) {
      for (let i = 2; i < phi.numOperands; i += 2) if (phi.objectIf(i, 'block') === from) phi.setObject(i, to);
    }
  }

  /** Moves `start` and all after it, and every outgoing edge, to a new block that follows. No edge joins the two. */
  splitAt(start: Instr | undefined): Block {
    const tail = this.fn.createBlock(this);
    tail.name = this.name;
    for (let mi = start, next; mi; mi = next) {
      next = mi.next;
      mi.moveTo(tail);
    }
    for (const successor of this.successors) {
      successor.predecessors[successor.predecessors.indexOf(this)] = tail;
      successor.replaceIncoming(this, tail);
      tail.successors.push(successor);
    }
    for (const probability of this.probabilities) tail.probabilities.push(probability);
    this.successors.length = this.probabilities.length = 0;
    return tail;
  }

  /** Whether `a` is ahead of `b` in this block, in amortised constant time. */
  comesBefore(a: Instr, b: Instr): boolean {
    if (a.order === 0) number(a);
    if (b.order === 0) number(b);
    return a.order < b.order;
  }

  /** @internal */
  link(mi: Instr, before: Instr | undefined): void {
    const prev = before ? before.prev : this.last;
    mi.block = this;
    mi.order = 0;
    mi.prev = prev;
    mi.next = before;
    if (prev) prev.next = mi;
    else this.first = mi;
    if (before) before.prev = mi;
    else this.last = mi;
  }

  /** @internal */
  unlink({ prev, next }: Instr): void {
    if (prev) prev.next = next;
    else this.first = next;
    if (next) next.prev = prev;
    else this.last = prev;
  }
}

/** Numbers the unnumbered run around `mi`, taking in ever more of what follows until there is room. */
function number(mi: Instr): void {
  let start = mi;
  while (start.prev?.order === 0) start = start.prev;
  const low = start.prev?.order ?? 0;
  let count = 0;
  let end: Instr | undefined = start;
  for (; end && (end.order === 0 || end.order - low <= count * count); end = end.next) count++;
  const step = end ? Math.floor((end.order - low) / (count + 1)) : ORDER_GAP;
  let order = low;
  for (let each: Instr | undefined = start; each && each !== end; each = each.next) each.order = order += step;
}
