// Shrink-wrapping: finds the parts of a function that must run inside its frame, so that other paths can do without.
//
// A region is all that one block, its head, dominates. Control enters it only at the head, at most once in a call, and
// leaves it only by returning. So a prologue at each head and an epilogue at each return within pair up on every path.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';

/** Each has a prologue of its own. */
const MOST_REGIONS = 4;
/** In bytes. Any load reaches this far without a scratch register. */
const NEAR_ARGUMENTS = 128;

enum Mark {
  Framed = 1,
  /** It dominates a block that is framed. */
  AboveFramed = 2,
  ReturnsFrameless = 4,
}

export interface FramedRegions {
  readonly heads: readonly Block[];
  /** By block id: the head of its region, if it is in one. */
  readonly headOf: (Block | undefined)[];
}

/** Whether `mi` needs the frame whichever registers it is given. Arguments on the stack can be read without one. */
export function usesFrame(mi: Instr): boolean {
  const { opcode } = mi;
  if (opcode.isMeta || opcode.isPhi) return false;
  if ((opcode.isCall && !opcode.isReturn) || opcode === Pseudo.INLINEASM) return true;
  for (let i = 0; i < mi.numOperands; i++) {
    const object = mi.objectIf(i, 'frame-object');
    if (!object) continue;
    const isNear = object.offset >= 0 && object.offset + object.size <= NEAR_ARGUMENTS;
    if (!(object.immutable && isNear && opcode.mayLoad && object.size <= 8)) return true;
  }
  return false;
}

function needsFrame(block: Block, isUser: (mi: Instr) => boolean): boolean {
  for (let mi = block.first; mi; mi = mi.next) if (isUser(mi)) return true;
  // Dead ends may come to share their code, which must then have one description for an unwinder.
  return block.successors.length === 0 && block.last?.opcode.isReturn === false;
}

/**
 * Undefined where no path would be spared. `isUser` picks the instructions that need the frame. An edge for which
 * `isDetachable` holds may leave a region: the caller will give the region a copy of its end.
 */
export function findFramedRegions(
  fn: MachineFunction,
  isUser: (mi: Instr) => boolean,
  isDetachable?: (from: Block, to: Block) => boolean,
): FramedRegions | undefined {
  if (fn.numBlocks === 1 || fn.properties.exposesReturnsTwice || needsFrame(fn.entry, isUser)) return undefined;
  const { dominators } = ControlFlow.of(fn);
  const { blocks } = dominators;
  const above = (block: Block): Block => dominators.immediateDominator(block) ?? block;
  const depth = new Int32Array(fn.blockLimit);
  for (const block of blocks) depth[block.id] = depth[above(block).id] + 1;

  // An edge leaves, or goes back to, every block above it that is deeper than the immediate dominator of its end.
  // By block id, this is the least such depth over the edges of all that the block dominates.
  const reach = depth.slice();
  const marks = new Uint8Array(fn.blockLimit);
  for (let n = blocks.length - 1; n >= 0; n--) {
    const block = blocks[n];
    const { id } = block;
    let returns = block.last?.opcode.isReturn === true;
    for (const to of block.successors) {
      returns ||= (marks[to.id] & Mark.ReturnsFrameless) !== 0;
      if (!isDetachable?.(block, to)) reach[id] = Math.min(reach[id], depth[above(to).id]);
    }
    const canBeHead = reach[id] === depth[id];
    // Where every way on leads into a region, one prologue here serves them all.
    const isFramed =
      (marks[id] & Mark.Framed) !== 0 ||
      (canBeHead && !returns && (marks[id] & Mark.AboveFramed) !== 0) ||
      needsFrame(block, isUser);
    if (isFramed) marks[id] = Mark.Framed | Mark.AboveFramed;
    else if (returns) marks[id] |= Mark.ReturnsFrameless;
    const parent = above(block).id;
    marks[parent] |= marks[id] & (canBeHead ? Mark.AboveFramed : Mark.AboveFramed | Mark.Framed);
    reach[parent] = Math.min(reach[parent], reach[id]);
  }
  if (marks[fn.entry.id] !== (Mark.AboveFramed | Mark.ReturnsFrameless)) return undefined;

  const heads: Block[] = [];
  const headOf = new Array<Block | undefined>(fn.blockLimit).fill(undefined);
  for (const block of blocks) {
    headOf[block.id] = headOf[above(block).id];
    if (!headOf[block.id] && marks[block.id] & Mark.Framed) heads.push((headOf[block.id] = block));
  }
  return heads.length <= MOST_REGIONS ? { heads, headOf } : undefined;
}
