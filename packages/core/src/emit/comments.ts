// What assembly says of blocks and instructions beyond their code, in the form that LLVM's tests check.
import type { McSymbol } from '../contracts/mc-symbols.js';
import { GiselError } from '../diagnostics.js';
import type { Block } from '../ir/block.js';
import { type Loop, findLoops } from '../analysis/loops.js';
import type { MachineFunction } from '../ir/function.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { MemFlag } from '../ir/memory.js';
import type { AssemblyPrinter } from '../mc/printer/assembly-printer.js';
import { encodedBytes } from './sizes.js';

/** Deeper loops are left out of the lists of parents and children, which would grow with the square of the depth. */
const DEEPEST_LISTED = 32;

const indent = (depth: number): string => '  '.repeat(Math.min(depth, DEEPEST_LISTED));

/** They place a block in the nest of loops. */
function loopComments(block: Block, loop: Loop, functionIndex: number): string[] {
  const name = ({ header }: Loop): string => `BB${functionIndex}_${header.id}`;
  if (loop.header !== block) return [`  in Loop: Header=${name(loop)} Depth=${loop.depth}`];

  const kind = loop.children.length > 0 ? 'Loop' : 'Inner Loop';
  const lines = [`=>${indent(loop.depth - 1)}This ${kind} Header: Depth=${loop.depth}`];
  if (loop.depth > DEEPEST_LISTED) return lines;
  for (let outer = loop.parent; outer; outer = outer.parent) {
    lines.unshift(`${indent(outer.depth)}Parent Loop ${name(outer)} Depth=${outer.depth}`);
  }
  const pending = loop.children.toReversed();
  for (let inner = pending.pop(); inner; inner = pending.pop()) {
    lines.push(`${indent(inner.depth)}Child Loop ${name(inner)} Depth ${inner.depth}`);
    if (inner.depth < DEEPEST_LISTED) for (const child of inner.children.toReversed()) pending.push(child);
  }
  return lines;
}

export class BlockLabels {
  private readonly referenced: Set<Block>;
  private readonly loops: readonly (Loop | undefined)[];

  constructor(
    private readonly out: AssemblyPrinter,
    fn: MachineFunction,
    private readonly functionIndex: number,
  ) {
    this.referenced = referencedBlocks(fn);
    this.loops = findLoops(fn);
  }

  /** A block that is only fallen into gets a comment in place of its label. */
  print(block: Block, label: McSymbol): void {
    const { out } = this;
    const loop = this.loops[block.id];
    const isNamed =
      this.referenced.has(block) || block.predecessors.some((from) => from !== block.prev || endsInBarrier(from));
    const comments = loop ? loopComments(block, loop, this.functionIndex) : [];
    if (block.name !== undefined && !/^\d+$/.test(block.name)) comments.unshift(`%${block.name}`);
    out.line(isNamed ? `${out.nameOf(label)}:` : `${out.dialect.comment} %bb.${block.id}:`, comments.at(0));
    for (let i = 1; i < comments.length; i++) out.line('', comments[i]);
  }
}

function referencedBlocks(fn: MachineFunction): Set<Block> {
  const blocks = new Set(fn.jumpTables.flatMap((table) => table.targets));
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) {
        const named = mi.objectIf(i, 'block') ?? mi.objectIf(i, 'symbol')?.symbol;
        if (named?.kind === 'block') blocks.add(named);
      }
    }
  }
  return blocks;
}

function endsInBarrier({ last }: Block): boolean {
  return (last?.has(InstrFlag.Bundled) ? last.prev : last)?.opcode.isBarrier ?? false;
}

/** With `-show-mc-encoding` it shows the bytes, on a processor whose encodings the target has. */
export function instructionComment(mi: Instr): string | undefined {
  if (mi.fn.machine.options.settings['show-mc-encoding'] === undefined) return spillComment(mi);
  try {
    return `encoding: [${Array.from(encodedBytes(mi), (byte) => `0x${byte.toString(16).padStart(2, '0')}`).join()}]`;
  } catch (error) {
    if (error instanceof GiselError) return 'encoding: not known';
    throw error;
  }
}

function spillComment({ memory }: Instr): string | undefined {
  const access = memory.at(0);
  if (!access?.spillSlot) return undefined;
  return `${access.bytes}-byte Folded ${access.has(MemFlag.Load) ? 'Reload' : 'Spill'}`;
}
