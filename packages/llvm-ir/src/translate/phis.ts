/** Phis. One edge of the IR may have become several, or none, where a switch or a condition was split over blocks. */
import { type Block as MachineBlock, G, type Instr, type Reg } from '@gisel/core';
import type { Instruction, Value } from '../model/values.js';
import type { Rule, Translator } from './translator.js';

export const translatePhi: Rule = (t, phi, b) => {
  const only = survivor(phi);
  if (only !== undefined) return t.regs(only);
  const regs = phi.type.isAggregate ? t.freshLeaves(phi.type) : [t.fresh(phi)];
  t.openPhis.push({ phi, parts: regs.map((reg) => b.insert(G.PHI, [reg])) });
  return regs;
};

/** The one value that is left of a phi once the edges from unreachable blocks are gone. */
function survivor({ operands, targets }: Instruction): Value | undefined {
  if (targets.every((source) => source.reachable)) return undefined;
  const live = operands.filter((_, i) => targets[i].reachable);
  return live.every((value) => value === live[0]) ? live[0] : undefined;
}

/** Blocks from `firstAddedId` on were made during translation: each continues the IR block that is laid out before it. */
export function completePhis(t: Translator, firstAddedId: number): void {
  if (t.openPhis.length === 0) return;
  const exits = new Map<MachineBlock, Map<MachineBlock, MachineBlock[]>>();
  const lastSeenBy = new Int32Array(firstAddedId).fill(-1);
  for (const { phi, parts } of t.openPhis) {
    t.context.position = phi.position;
    for (let i = 0; i < phi.targets.length && parts.length > 0; i++) {
      if (!phi.targets[i].reachable) continue;
      const start = t.block(phi.targets[i]);
      if (lastSeenBy[start.id] === phi.id) continue;
      lastSeenBy[start.id] = phi.id;
      const regs = t.regs(phi.operands[i]);
      if (start.next === undefined || start.next.id < firstAddedId) {
        // A switch drops its edge to a default that never runs.
        const mayBeDropped = t.dropsEdges === true || t.dropsExits || phi.targets[i].terminator.opcode === 'switch';
        if (!mayBeDropped || start.successors.includes(parts[0].block)) addIncoming(parts, regs, start);
        continue;
      }
      let edges = exits.get(start);
      if (edges === undefined) exits.set(start, (edges = edgesFrom(start, firstAddedId)));
      for (const source of edges.get(parts[0].block) ?? []) addIncoming(parts, regs, source);
    }
    for (const part of parts) if (part.numOperands === 1) part.setOpcode(G.IMPLICIT_DEF);
  }
}

function addIncoming(parts: readonly Instr[], regs: readonly Reg[], source: MachineBlock): void {
  for (let i = 0; i < parts.length; i++) parts[i].addReg(regs[i]).addObject(source);
}

/** For each successor of an IR block, the machine blocks that branch to it. */
function edgesFrom(start: MachineBlock, firstAddedId: number): Map<MachineBlock, MachineBlock[]> {
  const edges = new Map<MachineBlock, MachineBlock[]>();
  let block: MachineBlock | undefined = start;
  do {
    for (const successor of block.successors) {
      if (!edges.get(successor)?.push(block)) edges.set(successor, [block]);
    }
    block = block.next;
  } while (block !== undefined && block.id >= firstAddedId);
  return edges;
}
