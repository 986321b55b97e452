// The form of INLINEASM, which is MIR's: the template, a word of effects, and then a group of operands for each
// constraint, headed by a word that gives its kind and its length.
import type { Block } from './block.js';
import type { Builder } from './builder.js';
import type { MachineFunction } from './function.js';
import { Pseudo } from './generic-opcodes.js';
import type { Instr } from './instr.js';
import { SymbolRef } from './operand.js';
import { type Reg, RegFlag, isPhysical } from './register.js';

export enum GroupKind {
  Input = 1,
  Output,
  EarlyOutput,
  Clobber,
  Immediate,
  Memory,
}

export interface OperandGroup {
  readonly kind: GroupKind;
  readonly operands: readonly (Reg | bigint | SymbolRef)[];
  /** Of an input: the index of the group whose registers it shares. */
  readonly tiedTo?: number;
}

/** By number. */
const KINDS = [
  undefined,
  GroupKind.Input,
  GroupKind.Output,
  GroupKind.EarlyOutput,
  GroupKind.Clobber,
  GroupKind.Immediate,
  GroupKind.Memory,
];
const Effect = { other: 1, memory: 8 | 16 };
const TIED = 2 ** 31;
/** The upper half of a memory group's word names its constraint. This is `m`. */
const ANY_MEMORY = 4 << 16;

const FLAGS: Partial<Record<GroupKind, number>> = {
  [GroupKind.Output]: RegFlag.Def,
  [GroupKind.EarlyOutput]: RegFlag.Def | RegFlag.EarlyClobber,
  [GroupKind.Clobber]: RegFlag.Def | RegFlag.EarlyClobber,
};

/** Whatever its effects are said to be, no pass moves it, repeats it or removes it. */
export function buildInlineAssembly(
  b: Builder,
  template: string,
  effects: { readonly sideEffects: boolean; readonly touchesMemory: boolean },
  groups: readonly OperandGroup[],
): Instr {
  const word = (effects.sideEffects ? Effect.other : 0) | (effects.touchesMemory ? Effect.memory : 0);
  const mi = b.insert(Pseudo.INLINEASM, [new SymbolRef(b.fn.module.external(template)), word]);
  const starts: number[] = [];
  for (const { kind, operands, tiedTo } of groups) {
    const detail = tiedTo !== undefined ? TIED + (tiedTo << 16) : kind === GroupKind.Memory ? ANY_MEMORY : 0;
    starts.push(mi.addImm(detail + (operands.length << 3) + kind).numOperands);
    operands.forEach((operand, i) => {
      if (typeof operand === 'number') mi.addReg(operand, FLAGS[kind]);
      else if (typeof operand === 'bigint') mi.addImm(operand);
      else mi.addObject(operand);
      if (tiedTo !== undefined) mi.tie(starts[tiedTo] + i, mi.numOperands - 1);
    });
  }
  // Named registers are not ours to change. They are marked last, so that they keep their places.
  for (let i = 0; i < mi.numOperands; i++) if (isPhysical(mi.reg(i))) mi.setRegFlag(i, RegFlag.Implicit);
  return mi;
}

export function templateOf(mi: Instr): string {
  const { symbol } = mi.object(0, 'symbol');
  if (symbol.kind !== 'external') throw mi.fn.error(mi, 'operand 0 of INLINEASM must be its text');
  return symbol.name;
}

/** A statement with an empty template only holds values and accesses in place. */
export const runsInlineAssembly = (mi: Instr): boolean =>
  mi.opcode === Pseudo.INLINEASM && templateOf(mi).trim() !== '';

/** The kind of each group, if it is one of ours, and the indices of its operands. */
export function groupsOf(mi: Instr): { kind: GroupKind | undefined; indices: number[] }[] {
  const groups = [];
  for (let i = 2; i < mi.numOperands && mi.isImm(i);) {
    const word = mi.imm(i++);
    const length = Math.min((word & 0xffff) >> 3, mi.numOperands - i);
    groups.push({ kind: KINDS.at(word & 7), indices: Array.from({ length }, () => i++) });
  }
  return groups;
}

/** The labels of an `asm goto`. Its outputs are in named registers, which are live into each successor. */
export function labelsOf(mi: Instr): Block[] {
  let edges = mi.next;
  while (edges && edges.opcode.isMeta && edges.opcode !== Pseudo.INLINEASM_EDGES) edges = edges.next;
  if (edges?.opcode !== Pseudo.INLINEASM_EDGES) return [];
  return Array.from({ length: edges.numOperands }, (_, i) => edges.object(i, 'block'));
}

export const hasAssemblyEdges = (fn: MachineFunction): boolean =>
  fn.mayContain(Pseudo.INLINEASM_EDGES) &&
  fn.blocks().some((block) => block.instructions().some(({ opcode }) => opcode === Pseudo.INLINEASM_EDGES));

/** The statement that an INLINEASM_EDGES leads from. */
export function statementBefore(edges: Instr): Instr | undefined {
  let mi = edges.prev;
  while (mi?.opcode.isMeta) mi = mi.prev;
  return mi?.opcode === Pseudo.INLINEASM ? mi : undefined;
}
