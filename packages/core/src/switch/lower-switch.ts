/**
 * Lowers a multi-way branch to comparisons and jump tables. Without optimisation that is one table or one chain of
 * comparisons; with it, a balanced tree over tables and short chains.
 */
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT, s1 } from '../ir/llt.js';
import { SymbolRef } from '../ir/operand.js';
import { IntPredicate } from '../ir/predicate.js';
import type { Reg } from '../ir/register.js';
import { type Cluster, type Run, type Table, denseTables, joinRuns, wholeTable } from './clusters.js';

export interface SwitchCase {
  readonly value: bigint;
  readonly target: Block;
}

export interface Switch {
  /** A scalar. */
  readonly value: Reg;
  /** No two have the same value. */
  readonly cases: readonly SwitchCase[];
  readonly fallback: Block;
  /** The value is always one of the cases. */
  readonly exhaustive?: boolean;
  /** For a front end that keeps its constants in one place. By default they are built where they are needed. */
  readonly constant?: (value: bigint) => Reg;
}

const LONGEST_CHAIN = 3;

/**
 * Ends the builder's block with the switch, and adds the edges. The blocks that it makes follow that block directly.
 * Phis in the targets are the caller's to complete.
 */
export function lowerSwitch(b: Builder, description: Switch): void {
  const { machine, symbol } = b.fn;
  const { attributes } = symbol;
  const lowering = new SwitchLowering(b, description);
  const optimize = machine.options.optLevel > 0;
  const runs = joinRuns(description.cases, b.typeOf(description.value).bits);
  let clusters: readonly Cluster[] = runs;
  if (machine.target.translation?.jumpTables && attributes.get('no-jump-tables') !== 'true') {
    const density = attributes.has('optsize') || attributes.has('minsize') ? 40 : 10;
    clusters = (optimize ? denseTables : wholeTable)(runs, { density, wordBits: machine.dataLayout.indexType().bits });
  }
  if (optimize) lowering.tree(clusters);
  else lowering.chain(clusters);
}

class SwitchLowering {
  private readonly type: LLT;

  constructor(
    private readonly b: Builder,
    private readonly description: Switch,
  ) {
    this.type = b.typeOf(description.value);
  }

  tree(clusters: readonly Cluster[]): void {
    if (clusters.length <= LONGEST_CHAIN) {
      this.chain(clusters);
      return;
    }
    const { b } = this;
    const middle = clusters.length >> 1;
    const above = this.newBlock();
    const below = this.newBlock();
    const pivot = this.constant(clusters[middle].low);
    this.fork(b.compare(IntPredicate.slt, s1, this.description.value, pivot), below, above);
    b.at(below);
    this.tree(clusters.slice(0, middle));
    b.at(above);
    this.tree(clusters.slice(middle));
  }

  chain(clusters: readonly Cluster[]): void {
    const { fallback, exhaustive } = this.description;
    if (clusters.length === 0) this.jump(fallback);
    clusters.forEach((cluster, index) => {
      const isLast = index === clusters.length - 1;
      const otherwise = !isLast ? this.newBlock() : exhaustive ? undefined : fallback;
      if ('runs' in cluster) this.table(cluster, otherwise);
      else if (otherwise) this.fork(this.contains(cluster), cluster.target, otherwise);
      else this.jump(cluster.target);
      if (otherwise && !isLast) this.b.at(otherwise);
    });
  }

  private contains({ low, high }: Run): Reg {
    const { b, type } = this;
    const { value } = this.description;
    if (low === high)
      return type === s1 && low !== 0n ? value : b.compare(IntPredicate.eq, s1, value, this.constant(low));
    const lowest = this.constant(low);
    if (low === -(1n << BigInt(type.bits - 1))) return b.compare(IntPredicate.sle, s1, value, this.constant(high));
    return b.compare(IntPredicate.ule, s1, b.sub(type, value, lowest), b.constant(type, high - low));
  }

  /** Without `otherwise`, the value is known to be within the table. */
  private table({ low, high, runs }: Table, otherwise: Block | undefined): void {
    const { b, type } = this;
    const pointer = b.fn.machine.dataLayout.pointerType();
    const word = LLT.scalar(pointer.bits);
    const dispatch = this.newBlock();
    const first = b.insert(G.CONSTANT, [type, low]).reg(0);
    const offset = b.insert(G.SUB, [type, this.description.value, first]).reg(0);
    const index = b.resize(G.ZEXT, word, offset);
    if (otherwise) {
      const last = this.constant(high - low);
      // The check must see all of a value that is wider than the index.
      const outside =
        type.bits > word.bits
          ? b.compare(IntPredicate.ugt, s1, offset, last)
          : b.compare(IntPredicate.ugt, s1, index, b.resize(G.ZEXT, word, last));
      b.branchIf(outside, otherwise);
      b.block.addSuccessor(otherwise);
    }
    this.jump(dispatch);

    const targets = new Array<Block>(Number(high - low) + 1).fill(this.description.fallback);
    for (const run of runs) targets.fill(run.target, Number(run.low - low), Number(run.high - low) + 1);
    for (const target of new Set(targets)) dispatch.addSuccessor(target);
    const table = new SymbolRef(b.fn.createJumpTable(targets));
    b.at(dispatch).insert(G.BRJT, [b.insert(G.JUMP_TABLE, [pointer, table]).reg(0), table, index]);
  }

  private fork(condition: Reg, taken: Block, otherwise: Block): void {
    const { b } = this;
    b.branchIf(condition, taken);
    b.branch(otherwise);
    b.block.addSuccessor(taken);
    if (otherwise !== taken) b.block.addSuccessor(otherwise);
  }

  private jump(target: Block): void {
    const { b } = this;
    if (target !== b.block.next) b.branch(target);
    b.block.addSuccessor(target);
  }

  private constant(value: bigint): Reg {
    return this.description.constant?.(value) ?? this.b.constant(this.type, value);
  }

  private newBlock(): Block {
    const { fn, block } = this.b;
    const created = fn.createBlock(block);
    created.name = block.name;
    return created;
  }
}
