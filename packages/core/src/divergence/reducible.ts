// Gives every cycle one entry. Where one has several, all edges to them lead to a new header instead, which passes each
// lane on to where it was going. No code is duplicated. Requires generic code in SSA form, and keeps that.
import { type Block, Builder, G, IntPredicate, type LLT, type MachineFunction, type Reg, s1, s32 } from '../index.js';
import { ControlFlow } from '../target.js';

export function makeReducible(fn: MachineFunction): void {
  // A round leaves the cycles within those that it mends.
  for (let flow = ControlFlow.of(fn); hasRetreatingEdge(fn, flow.reversePostOrder); flow = ControlFlow.of(fn)) {
    const { dominators, reversePostOrder: blocks } = flow;
    const sourcesOf = (block: Block): Block[] =>
      block.predecessors.filter((from) => !dominators.dominates(block, from));
    const components = findEntries(fn, blocks, sourcesOf).map((entries) => ({
      entries,
      sources: entries.map(sourcesOf),
    }));
    if (components.length === 0) return;
    for (const { entries, sources } of components) new Dispatcher(fn, entries).takeOver(sources);
  }
}

function hasRetreatingEdge(fn: MachineFunction, blocks: readonly Block[]): boolean {
  const seen = new Uint8Array(fn.blockLimit);
  return blocks.some((block) => {
    seen[block.id] = 1;
    return block.successors.some(({ id }) => seen[id]);
  });
}

/** The entries of each strongly connected component that is left without the back edges, by Kosaraju's method. */
function findEntries(fn: MachineFunction, blocks: readonly Block[], sourcesOf: (block: Block) => Block[]): Block[][] {
  const roots = new Array<Block | undefined>(fn.blockLimit).fill(undefined);
  const components: Block[][] = [];
  for (const root of blocks) {
    if (roots[root.id]) continue;
    roots[root.id] = root;
    const members = [root];
    const entries = new Set<Block>();
    for (const member of members) {
      for (const source of sourcesOf(member)) {
        if (!roots[source.id]) members.push(source);
        if ((roots[source.id] ??= root) !== root) entries.add(member);
      }
    }
    if (entries.size > 1) components.push([...entries]);
  }
  return components;
}

/** A phi of the new header. Phis of different entries share one, since a lane goes to only one entry. */
interface Channel {
  readonly reg: Reg;
  readonly values: Map<Block, Reg>;
}

class Dispatcher {
  private readonly b: Builder;
  private readonly header: Block;
  private readonly channels = new Map<LLT, Channel[]>();
  private readonly choice: Channel;

  constructor(
    private readonly fn: MachineFunction,
    private readonly entries: readonly Block[],
  ) {
    this.b = new Builder(fn);
    this.header = fn.createBlock();
    this.choice = this.channel(s32, 0);
  }

  /** `sources` has, for each entry, the blocks whose edges to it are to go through the header. */
  takeOver(sources: readonly (readonly Block[])[]): void {
    const { b, header } = this;
    const tests = this.buildTests();
    this.entries.forEach((entry, index) => {
      const edges = new Map(sources[index].map((source) => [source, this.redirect(source, entry, index)]));
      this.forwardPhis(entry, edges, tests[index]);
    });
    for (const [type, channels] of this.channels) {
      for (const { reg, values } of channels) {
        const phi = b.at(header, header.first).insert(G.PHI, [reg]);
        for (const from of header.predecessors) {
          phi.addReg(values.get(from) ?? b.at(from, from.firstTerminator).undef(type)).addObject(from);
        }
      }
    }
  }

  private channel(type: LLT, index: number): Channel {
    const channels = this.channels.get(type) ?? [];
    this.channels.set(type, channels);
    return (channels[index] ??= { reg: this.fn.regs.create(type), values: new Map() });
  }

  /** A binary search for the chosen entry. Returns the block that leads to each. */
  private buildTests(): Block[] {
    const { b, entries } = this;
    const tests: Block[] = [];
    const ranges = [{ block: this.header, start: 0, end: entries.length }];
    for (const { block, start, end } of ranges) {
      const middle = (start + end) >> 1;
      const half = (from: number, to: number): Block => {
        const next = to - from === 1 ? entries[from] : this.fn.createBlock();
        if (to - from === 1) tests[from] = block;
        else ranges.push({ block: next, start: from, end: to });
        block.addSuccessor(next);
        return next;
      };
      b.at(block).branchIf(
        b.compare(IntPredicate.ult, s1, this.choice.reg, b.constant(s32, middle)),
        half(start, middle),
      );
      b.branch(half(middle, end));
    }
    return tests;
  }

  /** Returns the block that now leads to the header in place of this edge. */
  private redirect(source: Block, entry: Block, index: number): Block {
    const { b, header } = this;
    const target = source.successors.includes(header) ? this.fn.createBlock() : header;
    if (!source.last?.opcode.isBarrier && source.next === entry) b.at(source).branch(entry);
    source.replaceBranchTarget(entry, target);
    source.removeSuccessor(entry);
    source.addSuccessor(target);
    const from = target === header ? source : target;
    if (from !== source) {
      b.at(from).branch(header);
      from.addSuccessor(header);
    }
    this.choice.values.set(from, b.at(from, from.firstTerminator).constant(s32, index));
    return from;
  }

  private forwardPhis(entry: Block, edges: ReadonlyMap<Block, Block>, test: Block): void {
    const taken = new Map([[s32, 1]]);
    for (let phi = entry.first; phi?.opcode.isPhi; phi = phi.next) {
      const type = phi.type(0);
      const index = taken.get(type) ?? 0;
      taken.set(type, index + 1);
      const { reg, values } = this.channel(type, index);
      for (let i = phi.numOperands - 2; i > 0; i -= 2) {
        const from = edges.get(phi.object(i + 1, 'block'));
        if (!from) continue;
        values.set(from, phi.reg(i));
        phi.removeOperand(i + 1).removeOperand(i);
      }
      phi.addReg(reg).addObject(test);
    }
  }
}
