/**
 * Lowers a multi-way branch to comparisons and jump tables. Without optimisation that is one table or one chain of
 * comparisons; with it, a balanced tree over tables, bit tests and short chains, in which no test asks what the
 * tests above it have settled.
 */
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT, s1 } from '../ir/llt.js';
import { SymbolRef } from '../ir/operand.js';
import { IntPredicate } from '../ir/predicate.js';
import type { Reg } from '../ir/register.js';
import { allOnes } from '../support/math.js';
import {
  type Cluster,
  type Run,
  type Table,
  type TablePolicy,
  entriesOf,
  joinRuns,
  largestClusters,
  wholeTable,
} from './clusters.js';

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

/** What the value is known to lie within, as signed numbers. */
interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
}

const LONGEST_CHAIN = 3;
/** A table gets up to this many further entries if it then starts at 0, and so needs no subtraction. */
const MOST_PADDING = 8n;

/**
 * Ends the builder's block with the switch, and adds the edges. The blocks that it makes follow that block directly.
 * Phis in the targets are the caller's to complete.
 */
export function lowerSwitch(b: Builder, description: Switch): void {
  const { machine } = b.fn;
  const optimize = machine.options.optLevel > 0;
  const word = machine.dataLayout.indexType();
  const { bits } = b.typeOf(description.value);
  const hasTables = machine.target.translation?.jumpTables === true;
  const compared = LLT.scalar(machine.target.translation?.switchBits ?? word.bits);
  const widens = optimize && hasTables && bits < compared.bits;
  if (widens) description = widened(b, description, compared);
  const lowering = new SwitchLowering(b, description);
  const runs = joinRuns(description.cases, b.typeOf(description.value).bits);
  const policy = tablePolicy(b.fn);
  const clusters = policy ? (optimize ? largestClusters : wholeTable)(runs, policy) : runs;
  const half = 1n << BigInt(bits - 1);
  if (!optimize) lowering.chain(clusters, undefined);
  else lowering.tree(clusters, widens ? { low: 0n, high: 2n * half - 1n } : { low: -half, high: half - 1n });
}

/** None where a function may have no jump table. */
export function tablePolicy({ machine, symbol }: MachineFunction): TablePolicy | undefined {
  if (machine.target.translation?.jumpTables !== true || symbol.attributes.get('no-jump-tables') === 'true')
    return undefined;
  const density = symbol.isOptimisedForSize ? 40 : 10;
  return { density, wordBits: machine.dataLayout.indexType().bits };
}

/** One extension serves all the tests, each of which would otherwise need its own. */
function widened(b: Builder, { value, cases, fallback, exhaustive }: Switch, word: LLT): Switch {
  const { bits } = b.typeOf(value);
  const extended = cases.map(({ value: label, target }) => ({ value: BigInt.asUintN(bits, label), target }));
  return { value: b.zext(word, value), cases: extended, fallback, exhaustive };
}

/** The cases below a cluster have been ruled out by the time that it is tried, so their places may lead to the default. */
const fromZero = (table: Table, fits: boolean): Table => (fits && table.low > 0n ? { ...table, low: 0n } : table);

class SwitchLowering {
  private readonly type: LLT;

  constructor(
    private readonly b: Builder,
    private readonly description: Switch,
  ) {
    this.type = b.typeOf(description.value);
  }

  tree(clusters: readonly Cluster[], bounds: Bounds): void {
    if (clusters.length <= LONGEST_CHAIN) {
      this.chain(clusters, bounds);
      return;
    }
    const { b } = this;
    const middle = clusters.length >> 1;
    const above = this.newBlock();
    const below = this.newBlock();
    const pivot = clusters[middle].low;
    this.branchIf(b.compare(IntPredicate.slt, s1, this.description.value, this.constant(pivot)), below, above);
    b.at(below);
    this.tree(clusters.slice(0, middle), { low: bounds.low, high: pivot - 1n });
    b.at(above);
    this.tree(clusters.slice(middle), { low: pivot, high: bounds.high });
  }

  chain(clusters: readonly Cluster[], bounds: Bounds | undefined): void {
    const { fallback, exhaustive } = this.description;
    if (clusters.length === 0) this.jump(fallback);
    clusters.forEach((cluster, index) => {
      const isLast = index === clusters.length - 1;
      const isCertain = exhaustive === true || (bounds?.low === cluster.low && bounds.high === cluster.high);
      const otherwise = !isLast ? this.newBlock() : isCertain ? undefined : fallback;
      if (!('runs' in cluster)) {
        if (otherwise) this.branchIf(this.contains(cluster, bounds), cluster.target, otherwise);
        else this.jump(cluster.target);
      } else if (cluster.byMasks) this.masks(cluster, otherwise);
      else this.table(bounds ? fromZero(cluster, cluster.low <= MOST_PADDING) : cluster, otherwise);
      if (bounds?.low === cluster.low) bounds = { low: cluster.high + 1n, high: bounds.high };
      if (otherwise && !isLast) this.b.at(otherwise);
    });
  }

  private contains({ low, high }: Run, bounds: Bounds | undefined): Reg {
    const { b, type } = this;
    const { value } = this.description;
    if (low === high)
      return type === s1 && low !== 0n ? value : b.compare(IntPredicate.eq, s1, value, this.constant(low));
    if (bounds?.low === low) return b.compare(IntPredicate.slt, s1, value, this.constant(high + 1n));
    if (bounds?.high === high) return b.compare(IntPredicate.sgt, s1, value, this.constant(low - 1n));
    const lowest = this.constant(low);
    if (low === -(1n << BigInt(type.bits - 1))) return b.compare(IntPredicate.sle, s1, value, this.constant(high));
    return b.compare(IntPredicate.ule, s1, b.sub(type, value, lowest), b.constant(type, high - low));
  }

  /** Returns the value's place in the table, from a new block. Without `otherwise`, it is known to have one. */
  private enter({ low, high }: Table, word: LLT, otherwise: Block | undefined): Reg {
    const { b, type } = this;
    const dispatch = this.newBlock();
    const first = b.insert(G.CONSTANT, [type, low]).reg(0);
    const offset = b.insert(G.SUB, [type, this.description.value, first]).reg(0);
    const index = b.resize(G.ZEXT, word, offset);
    if (otherwise) {
      const last = this.constant(high - low);
      // The check must see all of a value that is wider than the index.
      const outside =
        type.bits > word.bits || type.bits === b.fn.machine.target.translation?.switchBits
          ? b.compare(IntPredicate.ugt, s1, offset, last)
          : b.compare(IntPredicate.ugt, s1, index, b.resize(G.ZEXT, word, last));
      b.branchIf(outside, otherwise);
      b.block.addSuccessor(otherwise);
    }
    this.jump(dispatch);
    b.at(dispatch);
    return index;
  }

  private masks(cluster: Table, otherwise: Block | undefined): void {
    const { b } = this;
    const { fallback, exhaustive } = this.description;
    const word = b.fn.machine.dataLayout.indexType();
    const table = fromZero(cluster, cluster.high < word.bits);
    const index = this.enter(table, word, otherwise);
    const masks = new Map<Block, bigint>();
    for (const { low, high, target } of table.runs) {
      masks.set(target, (masks.get(target) ?? 0n) | (allOnes(Number(high - low) + 1) << (low - table.low)));
    }
    let left = masks.size;
    for (const [target, mask] of masks) {
      if (--left === 0 && exhaustive) {
        this.jump(target);
        return;
      }
      const next = left > 0 ? this.newBlock() : fallback;
      const bit = b.and(word, b.lshr(word, b.constant(word, mask), index), b.constant(word, 1));
      this.branchIf(b.compare(IntPredicate.ne, s1, bit, b.constant(word, 0)), target, next);
      if (left > 0) b.at(next);
    }
  }

  private table(cluster: Table, otherwise: Block | undefined): void {
    const { b } = this;
    const pointer = b.fn.machine.dataLayout.pointerType();
    const index = this.enter(cluster, LLT.scalar(pointer.bits), otherwise);
    const targets = entriesOf(cluster, this.description.fallback);
    for (const target of new Set(targets)) b.block.addSuccessor(target);
    const table = new SymbolRef(b.fn.createJumpTable(targets));
    b.insert(G.BRJT, [b.insert(G.JUMP_TABLE, [pointer, table]).reg(0), table, index]);
  }

  private branchIf(condition: Reg, taken: Block, otherwise: Block): void {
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
