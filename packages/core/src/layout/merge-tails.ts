// Blocks that end alike, and then go on to the same place or nowhere, share one copy of that end.
import { ControlFlow } from '../analysis/control-flow.js';
import { type Block, CERTAIN } from '../ir/block.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { MemOperand } from '../ir/memory.js';
import { RegFlag } from '../ir/register.js';
import type { Addressable } from '../ir/symbols.js';
import { addTo, numberIn } from '../support/maps.js';
import { findLiveIns } from '../transform/live-ins.js';
import { type Branches, takeSuccessors } from './branches.js';

/** The fewest instructions worth sharing, where the blocks jump anyway and where they would have to start to. */
const SHORTEST_BEFORE_JUMP = 2;
const SHORTEST_EXIT = 4;

/** Requires jumps that are spelled out. Returns whether it changed anything. */
export function mergeTails(branches: Branches): boolean {
  const { fn } = branches;
  // Each call that returns twice must keep its own place to return to.
  if (fn.properties.exposesReturnsTwice) return false;
  const bySuccessor = new Map<Block | undefined, Block[]>();
  for (let block = fn.firstBlock; block; block = block.next) {
    const jump = branches.jumpOf(block);
    if (jump ? jump === block.firstTerminator : block.successors.length === 0) {
      addTo(bySuccessor, block.successors.at(0), block);
    }
  }
  const { numBlocks } = fn;
  const merger = new TailMerger(branches);
  const pending = [...bySuccessor.values()];
  for (let blocks = pending.pop(); blocks; blocks = pending.pop()) {
    // Those that now lead to one tail may have more in common, some with each other.
    if (blocks.length > 1) for (const group of merger.groupsOf(blocks)) if (merger.merge(group)) pending.push(group);
  }
  return fn.numBlocks > numBlocks;
}

/** A block that runs more often than this in a call is not worth the jump that it may take to share it. */
const RARE = 1 / 8;

/**
 * Makes each block that equals another jump to that one. Successors come first, so whole copies of a piece of code
 * come to be one. Requires jumps that are spelled out, and returns whether it changed anything.
 */
export function mergeEqualBlocks(branches: Branches): boolean {
  const { fn } = branches;
  if (fn.properties.exposesReturnsTwice) return false;
  const { postOrder, frequencies } = ControlFlow.of(fn);
  const merger = new TailMerger(branches);
  const originals = new Map<number, Block>();
  for (const block of postOrder) {
    const { first, last, successors } = block;
    // Nothing tells whether a trap is inside the frame.
    const isOpenEnd = successors.length === 0 && !last?.opcode.isCall && !last?.opcode.isReturn;
    if (!last || block === fn.entry || isOpenEnd || successors.length > 2 || frequencies.of(block) > RARE) continue;
    if (first === branches.jumpOf(block)) continue;
    const hash = merger.hashOf(block);
    const original = originals.get(hash);
    if (original) merger.replace(block, original);
    else originals.set(hash, block);
  }
  return merger.originals.size > 0;
}

const shortestFor = (block: Block): number => (block.successors.length > 0 ? SHORTEST_BEFORE_JUMP : SHORTEST_EXIT);

class TailMerger {
  private readonly symbolNumbers = new Map<Addressable, number>();

  /** By block that now only jumps: its equal. */
  readonly originals = new Map<Block, Block>();

  constructor(private readonly branches: Branches) {}

  hashOf(block: Block): number {
    let hash = 0;
    for (let mi = block.first; mi; mi = mi.next) hash = this.mix(hash, mi);
    for (const successor of block.successors) hash += this.originalOf(successor).id ** 2;
    return hash;
  }

  replace(block: Block, original: Block): void {
    const originalOf = this.originalOf.bind(this);
    const leadsAlike = (to: Block): boolean => original.successors.some((each) => originalOf(each) === originalOf(to));
    if (block.successors.length !== original.successors.length || !block.successors.every(leadsAlike)) return;
    let [mi, kept] = [block.first, original.first];
    while (areAlike(mi, kept, originalOf)) [mi, kept] = [mi?.next, kept?.next];
    if (mi ?? kept) return;
    this.dropCopy(block, original);
    takeSuccessors(block);
    block.addSuccessor(original, CERTAIN);
    this.branches.addJump(block, original);
    this.originals.set(block, original);
  }

  /** A block that only jumps is looked through, once. */
  private originalOf(block: Block): Block {
    const jump = this.branches.jumpOf(block);
    const next = jump && jump === block.first ? jump.object(0, 'block') : block;
    return this.originals.get(next) ?? next;
  }

  /** The blocks of a group are likely to have a tail in common. */
  groupsOf(blocks: readonly Block[]): Iterable<Block[]> {
    const groups = new Map<number, Block[]>();
    for (const block of blocks) {
      let hash = 0;
      let missing = shortestFor(block);
      for (let mi = this.endOf(block); mi && missing > 0; mi = mi.prev, missing--) hash = this.mix(hash, mi);
      if (missing === 0) addTo(groups, hash, block);
    }
    return groups.values();
  }

  merge(group: readonly Block[]): boolean {
    if (group.length === 1) return false;
    const [model] = group;
    const ends = group.map((block) => this.endOf(block));
    let length = 0;
    for (; ends.every((mi) => areAlike(mi, ends[0])); length++) ends.forEach((mi, i) => (ends[i] = mi?.prev));
    if (length < shortestFor(model)) return false;

    const tail = model.fn.createBlock(model);
    tail.name = model.name;
    takeSuccessors(tail, model);
    while (model.last && model.last !== ends[0]) model.last.moveTo(tail, tail.first);
    for (const block of group) {
      if (block !== model) this.dropCopy(block, tail);
      takeSuccessors(block);
      block.addSuccessor(tail, CERTAIN);
      this.branches.addJump(block, tail);
    }
    findLiveIns(tail);
    return true;
  }

  /** What is said of an instruction that stays must hold for each that it stands for. */
  private dropCopy(block: Block, tail: Block): void {
    for (let kept = tail.last; kept && block.last; kept = kept.prev) {
      const copy = block.last;
      if (kept.memory.length > 0 && !(copy.memory.length > 0 && isSameAccess(kept.mem, copy.mem))) kept.setMemory();
      for (let i = 0; i < kept.numOperands; i++) {
        if (!copy.hasRegFlag(i, RegFlag.Kill)) kept.setRegFlag(i, RegFlag.Kill, false);
        if (!copy.hasRegFlag(i, RegFlag.Dead)) kept.setRegFlag(i, RegFlag.Dead, false);
      }
      copy.erase();
    }
  }

  private endOf(block: Block): Instr | undefined {
    return this.branches.jumpOf(block) ? block.last?.prev : block.last;
  }

  private mix(start: number, mi: Instr): number {
    let hash = Math.imul(start, 31) + mi.opcode.id;
    for (let i = 0; i < mi.opcode.operands.length; i++) {
      const symbol = mi.objectIf(i, 'symbol')?.symbol;
      hash =
        Math.imul(hash, 1021) + (symbol ? numberIn(this.symbolNumbers, symbol) : mi.isImm(i) ? mi.imm(i) : mi.reg(i));
    }
    return hash & 0x3fffffff;
  }
}

function areAlike(a: Instr | undefined, b: Instr | undefined, originalOf = (block: Block): Block => block): boolean {
  if (!a || a.opcode !== b?.opcode || a.flags !== b.flags || a.numOperands !== b.numOperands) return false;
  if (a.has(InstrFlag.NoMerge) || a.opcode.isConvergent || a.opcode === Pseudo.CFI_INSTRUCTION) return false;
  for (let i = 0; i < a.numOperands; i++) {
    const [x, y] = [a.objectIf(i, 'block'), b.objectIf(i, 'block')];
    if (x && y && originalOf(x) === originalOf(y)) continue;
    if (!a.sameOperand(i, b, i) || (a.regFlags(i) ^ b.regFlags(i)) & (RegFlag.Def | RegFlag.Undef)) return false;
  }
  return true;
}

const isSameAccess = (a: MemOperand, b: MemOperand): boolean =>
  a === b || (a.base?.kind === 'frame-object' && a.base === b.base && a.offset === b.offset && a.flags === b.flags);
