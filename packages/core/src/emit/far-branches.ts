// Finds the branches that do not reach, for a target that must lengthen them in machine IR: because the long form
// needs registers, fills delay slots, or must be there in assembly too. It is the relaxation of object files, run early.
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { type Fragment, type Layout, type Place, relax } from '../mc/relax.js';
import { encodedSize, inlineAssemblySize } from './sizes.js';

export interface BranchReach {
  /** The least and greatest distance in bytes, from the start of a branch to its target. None if it reaches anywhere. */
  rangeOf(branch: Instr): readonly [min: number, max: number] | undefined;
  /** The most bytes that lengthening it adds. */
  growthOf(branch: Instr): number;
  /** The most bytes that an instruction takes. By default, what its encoding does. Inline assembly is assembled. */
  sizeOf?(mi: Instr): number;
}

class Branch implements Fragment {
  isFar = false;

  constructor(
    readonly offset: number,
    readonly mi: Instr,
    private readonly size: number,
    private readonly target: Block,
    private readonly range: readonly [number, number],
    private readonly growth: number,
    private readonly blocks: readonly Place[],
  ) {}

  sizeAt(): number {
    return this.size + (this.isFar ? this.growth : 0);
  }

  fits(address: number, layout: Layout, margin: number): boolean {
    const distance = layout.addressOf(this.blocks[this.target.id]) - address;
    return this.isFar || (distance - margin >= this.range[0] && distance + margin <= this.range[1]);
  }

  grow(): void {
    this.isFar = true;
  }
}

/**
 * The most bytes that a function takes, if no instruction but inline assembly takes more than `largest`. It is quick,
 * and shows that most functions need no measuring.
 */
export function sizeBound(fn: MachineFunction, largest: number): number {
  let size = 0;
  for (let block = fn.firstBlock; block; block = block.next) {
    size += block.align - 1;
    for (let mi = block.first; mi; mi = mi.next) {
      if (!mi.opcode.isMeta) size += mi.opcode === Pseudo.INLINEASM ? inlineAssemblySize(mi) : largest;
    }
  }
  return size;
}

function targetOf(mi: Instr): Block | undefined {
  for (let i = mi.opcode.isBranch ? mi.numOperands : 0; i-- > 0;) {
    const block = mi.objectIf(i, 'block');
    if (block) return block;
  }
  return undefined;
}

/** Once all of these are lengthened, every other reaches. No code may be added or moved afterwards. */
export function findFarBranches(fn: MachineFunction, reach: BranchReach): Instr[] {
  const blocks = new Array<Place>(fn.blockLimit);
  const branches: Branch[] = [];
  let offset = 0;
  for (let block = fn.firstBlock; block; block = block.next) {
    // Sizes are bounds, so padding counts as the most that it can be.
    offset += block.align - 1;
    blocks[block.id] = { offset, fragmentsBefore: branches.length };
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isMeta) continue;
      const size = mi.opcode === Pseudo.INLINEASM || !reach.sizeOf ? encodedSize(mi) : reach.sizeOf(mi);
      const target = targetOf(mi);
      const range = target && reach.rangeOf(mi);
      if (range) branches.push(new Branch(offset, mi, size, target, range, reach.growthOf(mi), blocks));
      else offset += size;
    }
  }
  relax(branches);
  return branches.filter(({ isFar }) => isFar).map(({ mi }) => mi);
}
