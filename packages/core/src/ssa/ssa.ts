// SSA construction for one variable at a time. Phis may stand at the iterated dominance frontier of its definitions
// (Cytron and others), and one is made only when a read reaches it, so none is dead.
import type { Dominators } from '../analysis/dominators.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Reg } from '../ir/register.js';
import { lastAtMost } from '../support/lists.js';

/** Requires that every block with an edge is reachable, and that no edge changes while it is in use. */
export class Ssa {
  /** By block id. */
  private frontiers: (Block[] | undefined)[] | undefined = undefined;

  constructor(
    readonly fn: MachineFunction,
    readonly dominators: Dominators,
  ) {}

  /** `values` has what the variable holds at the end of each block that assigns to it. */
  variable(type: LLT, values: ReadonlyMap<Block, Reg>): Variable {
    return new Variable(this, type, values);
  }

  frontierOf(block: Block): readonly Block[] {
    return (this.frontiers ??= this.findFrontiers())[block.id] ?? [];
  }

  private findFrontiers(): (Block[] | undefined)[] {
    const { dominators } = this;
    const frontiers = new Array<Block[] | undefined>(this.fn.blockLimit).fill(undefined);
    for (const join of dominators.blocks) {
      if (join.predecessors.length < 2) continue;
      const top = dominators.immediateDominator(join);
      for (const predecessor of join.predecessors) {
        for (let at: Block | undefined = predecessor; at && at !== top; at = dominators.immediateDominator(at)) {
          const frontier = (frontiers[at.id] ??= []);
          if (frontier.at(-1) === join) break;
          frontier.push(join);
        }
      }
    }
    return frontiers;
  }
}

export class Variable {
  /** The blocks where a phi may stand, each with the phi if it has been made. */
  private joins: Map<Block, Instr | undefined> | undefined = undefined;
  /** From each of these ranks in the dominator tree up to the next, the nearest definition above is in that owner. */
  private readonly ranks: number[] = [0];
  private readonly owners: (Block | undefined)[] = [undefined];
  private readonly emptyPhis: Instr[] = [];
  private undefinedValue: Reg | undefined = undefined;

  constructor(
    private readonly ssa: Ssa,
    private readonly type: LLT,
    private readonly values: ReadonlyMap<Block, Reg>,
  ) {}

  onExit(block: Block): Reg {
    return this.values.get(block) ?? this.onEntry(block);
  }

  onEntry(block: Block): Reg {
    const { dominators } = this.ssa;
    if (this.values.size === 1) {
      const [[only, value]] = this.values;
      if (only !== block && dominators.dominates(only, block)) return value;
    }
    const joins = (this.joins ??= this.place());
    const value = joins.has(block) ? this.phiIn(block) : this.reaching(dominators.immediateDominator(block));
    for (let phi = this.emptyPhis.pop(); phi; phi = this.emptyPhis.pop()) {
      for (const source of phi.block.predecessors) phi.addReg(this.reaching(source)).addObject(source);
    }
    return value;
  }

  private place(): Map<Block, Instr | undefined> {
    const { ssa, ranks, owners } = this;
    const { dominators } = ssa;
    const joins = new Map<Block, Instr | undefined>();
    const sites = new Set(this.values.keys());
    for (const site of sites) {
      for (const join of ssa.frontierOf(site)) {
        joins.set(join, undefined);
        sites.add(join);
      }
    }
    const open: Block[] = [];
    const closeUpTo = (rank: number): void => {
      while (open.length > 0 && dominators.rankAfter(open[open.length - 1]) <= rank) {
        ranks.push(dominators.rankAfter(open.pop() as Block));
        owners.push(open.at(-1));
      }
    };
    for (const site of [...sites].sort((a, b) => dominators.rank(a) - dominators.rank(b))) {
      closeUpTo(dominators.rank(site));
      ranks.push(dominators.rank(site));
      owners.push(site);
      open.push(site);
    }
    closeUpTo(Infinity);
    return joins;
  }

  /** The value at the end of a block. */
  private reaching(block: Block | undefined): Reg {
    const owner = block && this.owners[lastAtMost(this.ranks, this.ssa.dominators.rank(block))];
    const { fn } = this.ssa;
    if (!owner) return (this.undefinedValue ??= new Builder(fn).after(fn.entry.first as Instr).undef(this.type));
    return this.values.get(owner) ?? this.phiIn(owner);
  }

  private phiIn(block: Block): Reg {
    let phi = this.joins?.get(block);
    if (!phi) {
      phi = new Builder(block.fn).at(block, block.first).insert(G.PHI, [this.type]);
      this.joins?.set(block, phi);
      this.emptyPhis.push(phi);
    }
    return phi.reg(0);
  }
}
