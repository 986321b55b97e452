// Edges, and the instructions that must agree with them: phis at the top of a block and terminators at its end.
import type { Block } from '../ir/block.js';
import { callBefore } from '../ir/exceptions.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { statementBefore } from '../ir/inline-assembly.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { isVirtual } from '../ir/register.js';
import type { Faults } from './faults.js';

/** Returns whether every edge joins two blocks of the function, so that the graph can be walked. */
export function checkEdges(fn: MachineFunction, faults: Faults): boolean {
  const before = faults.count;
  const byId: (Block | undefined)[] = [];
  const sources: Block[][] = [];
  for (let block = fn.firstBlock; block; block = block.next) {
    if (byId[block.id] || block.id >= fn.blockLimit) faults.atBlock(block, 'does not have a number of its own');
    byId[block.id] = block;
    sources[block.id] = [];
  }
  for (let block = fn.firstBlock; block; block = block.next) {
    for (const successor of block.successors) {
      if (byId[successor.id] !== successor) faults.atBlock(block, 'has a successor that is not in the function');
      else if (sources[successor.id].at(-1) === block)
        faults.atBlock(block, `lists bb.${successor.id} twice as a successor`);
      else sources[successor.id].push(block);
    }
  }
  if (faults.count > before) return false;
  for (let block = fn.firstBlock; block; block = block.next) {
    if (!sameBlocks(sources[block.id], block.predecessors)) {
      faults.atBlock(block, 'does not have as its predecessors the blocks that lead to it');
    }
  }
  return faults.count === before;
}

/** `distinct` holds no block twice. */
function sameBlocks(distinct: readonly Block[], others: readonly Block[]): boolean {
  if (distinct.length !== others.length) return false;
  if (distinct.every((block, i) => block === others[i])) return true;
  const set = new Set(others);
  return distinct.every((block) => set.has(block));
}

export function checkLayout(block: Block, faults: Faults): void {
  let inPhis = true;
  let terminator: Instr | undefined;
  let branches = false;
  for (let mi = block.first; mi; mi = mi.next) {
    const { opcode } = mi;
    if (mi.block !== block || mi.erased)
      faults.at(mi, `this instruction is listed in bb.${block.id}, but is not in it`);
    if (!opcode.isPhi) inPhis = false;
    else if (inPhis) checkIncoming(mi, faults);
    else faults.at(mi, 'a phi must come before the other instructions of its block');
    // llc has no such rule for blocks with generic branches, and so files exist that break it.
    if (opcode.isBranch && !opcode.isGeneric && !block.last?.opcode.isGeneric) checkTargets(mi, faults);
    if (opcode === Pseudo.UNWIND_EDGE) checkUnwindEdge(mi, faults);
    if (opcode === Pseudo.INLINEASM_EDGES) checkAssemblyEdges(mi, faults);
    branches ||= opcode.isTerminator;
    if (mi.has(InstrFlag.Bundled)) {
      if (!mi.prev) faults.at(mi, 'this instruction is bundled with the one before it, but is the first of its block');
    } else if (opcode.isTerminator) terminator ??= mi;
    else if (terminator && !opcode.isDebug) faults.at(mi, `only terminators may follow ${terminator.opcode.name}`);
  }
  const stray = branches ? undefined : block.successors.find((successor) => successor !== block.next);
  if (stray) faults.atBlock(block, `has no branch, so it cannot lead to bb.${stray.id}`);
}

function checkTargets(branch: Instr, faults: Faults): void {
  for (let i = 0; i < branch.numOperands; i++) {
    const target = branch.objectIf(i, 'block');
    if (target && !branch.block.successors.includes(target)) {
      faults.at(branch, `bb.${target.id} is a branch target, but not a successor of bb.${branch.block.id}`);
    }
  }
}

function checkUnwindEdge(edge: Instr, faults: Faults): void {
  checkTargets(edge, faults);
  if (!callBefore(edge)) faults.at(edge, 'an unwind edge must follow its call at once');
  if (edge.objectIf(0, 'block') === edge.fn.entry) faults.at(edge, 'the first block cannot be a landing pad');
}

function checkAssemblyEdges(edges: Instr, faults: Faults): void {
  const statement = statementBefore(edges);
  checkTargets(edges, faults);
  if (!statement) faults.at(edges, 'these edges must come right after inline assembly');
  else if (statement.regs(0).some((reg, i) => statement.isDef(i) && isVirtual(reg)))
    faults.at(statement, 'inline assembly that may jump must name the registers of its outputs');
}

function checkIncoming(phi: Instr, faults: Faults): void {
  const { predecessors, id } = phi.block;
  const incoming = new Set<Block>();
  for (let i = 2; i < phi.numOperands; i += 2) {
    const from = phi.objectIf(i, 'block');
    if (from) incoming.add(from);
  }
  for (const from of predecessors) {
    if (!incoming.delete(from)) faults.at(phi, `this phi has no value for its predecessor bb.${from.id}`);
  }
  for (const from of incoming) faults.at(phi, `bb.${from.id} is not a predecessor of bb.${id}`);
}
