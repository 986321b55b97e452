// Which VGPRs each loop reads, and whether it uses vector memory. Requires physical registers.
import { type Block, type MachineFunction, NO_REG, type Reg } from '@gisel/core';
import { type Loop, findLoops } from '@gisel/core/target';
import { isVectorWord, wordsOf } from '../frame/words.js';
import { Kind, kindOf } from './kinds.js';

interface Summary {
  readonly reads: Set<Reg>;
  usesMemory: boolean;
}

function addBlock(summary: Summary, block: Block): void {
  for (let mi = block.first; mi; mi = mi.next) {
    summary.usesMemory ||= (kindOf(mi.opcode) & Kind.VectorMemory) !== 0;
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.reg(i) === NO_REG || mi.isDef(i)) continue;
      for (const word of wordsOf(mi.reg(i))) if (isVectorWord(word)) summary.reads.add(word);
    }
  }
}

export class LoopReads {
  private readonly loops: readonly (Loop | undefined)[];
  private readonly summaries = new Map<Loop, Summary>();

  constructor(fn: MachineFunction) {
    this.loops = findLoops(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      const loop = this.loops[block.id];
      if (loop) addBlock(this.summaryOf(loop), block);
    }
    for (const [loop, inner] of [...this.summaries].sort(([a], [b]) => b.depth - a.depth)) {
      if (!loop.parent) continue;
      const outer = this.summaryOf(loop.parent);
      for (const word of inner.reads) outer.reads.add(word);
      outer.usesMemory ||= inner.usesMemory;
    }
  }

  /** Whether the edge enters a loop that reads one of `words`. */
  entersReader(from: Block, to: Block, words: readonly Reg[], mustUseMemory: boolean): boolean {
    const loop = this.loops[to.id];
    let around = this.loops[from.id];
    while (loop && around && around.depth > loop.depth) around = around.parent;
    if (loop?.header !== to || around === loop) return false;
    const { reads, usesMemory } = this.summaryOf(loop);
    return (usesMemory || !mustUseMemory) && words.some((word) => reads.has(word));
  }

  private summaryOf(loop: Loop): Summary {
    let summary = this.summaries.get(loop);
    if (!summary) this.summaries.set(loop, (summary = { reads: new Set(), usesMemory: false }));
    return summary;
  }
}
