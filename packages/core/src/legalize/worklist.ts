// The legalizer's two stacks: artifacts, which are to be combined away, and all other instructions.
// An instruction's `scratch` says which stacks hold it, and how many rewrites lie between it and the input.
import { isArtifact } from '../ir/artifacts.js';
import type { Observer } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { needsLegalizing } from './table.js';

const DEPTH_SHIFT = 2;
const MEMBERSHIP = 3;

export const depthOf = (mi: Instr): number => mi.scratch >> DEPTH_SHIFT;

/** Last in, first out. What it already holds keeps its place. */
class Stack {
  private readonly items: Instr[] = [];

  constructor(private readonly mark: number) {}

  get isEmpty(): boolean {
    const { items } = this;
    while (items.length > 0 && items[items.length - 1].erased) items.pop();
    return items.length === 0;
  }

  push(mi: Instr): void {
    if (mi.scratch & this.mark) return;
    mi.scratch |= this.mark;
    this.items.push(mi);
  }

  pop(): Instr | undefined {
    let mi = this.items.pop();
    while (mi?.erased) mi = this.items.pop();
    if (mi) mi.scratch &= ~this.mark;
    return mi;
  }
}

export class Worklist implements Observer {
  readonly instructions = new Stack(1);
  readonly artifacts = new Stack(2);
  /** How many instructions have been built. */
  built = 0;
  /** Whether the instruction that is being rewritten has been edited. */
  edited = false;
  private current: Instr | undefined = undefined;
  private depth = 0;

  /** Takes in an instruction of the input. */
  start(mi: Instr): void {
    mi.scratch = 0;
    this.add(mi);
  }

  add(mi: Instr): void {
    if (isArtifact(mi.opcode)) this.artifacts.push(mi);
    else if (needsLegalizing(mi.opcode)) this.instructions.push(mi);
  }

  /** What is built from now on descends from `mi`. Edits of `mi` itself wait for `finish`, so that it comes up first. */
  begin(mi: Instr): void {
    this.current = mi;
    this.edited = false;
    this.depth = depthOf(mi) + 1;
  }

  finish(mi: Instr): void {
    this.current = undefined;
    if (!this.edited || mi.erased) return;
    mi.scratch = (mi.scratch & MEMBERSHIP) | (this.depth << DEPTH_SHIFT);
    this.add(mi);
  }

  created(mi: Instr): void {
    this.built++;
    mi.scratch = this.depth << DEPTH_SHIFT;
    this.add(mi);
  }

  changed(mi: Instr): void {
    if (mi === this.current) this.edited = true;
    else this.add(mi);
  }

  changing(): void {
    // Only the outcome of an edit matters.
  }

  erasing(): void {
    // The stacks skip what has been erased.
  }
}
