// Two ways to supply the rules for a root opcode: from a list of makers, and from the `selects` column of a table.
import { G, type LLT, type Opcode, type Subtarget } from '@gisel/core';
import {
  type Constraints,
  type Node,
  P,
  type SelectionRule,
  type Slot,
  type Term,
  lazy,
  out,
} from '@gisel/core/target';
import { formsOf, isMemory } from '../instructions/describe.js';
import { instructions, nameOf, op } from '../instructions/index.js';
import type { Line, Operand, Table } from '../instructions/row.js';
import { gprBank, vectorBank } from '../registers.js';
import { ADDRESS_SLOTS, loadOf } from './addresses.js';

export type RuleSource = (root: Opcode, subtarget: Subtarget) => readonly SelectionRule[];

/** Each maker is run for the opcodes that it is listed with. */
export const byRoot =
  (...makers: (readonly [roots: Opcode | readonly Opcode[], make: RuleSource])[]): RuleSource =>
  (root, subtarget) =>
    makers.flatMap(([roots, make]) => ([roots].flat().includes(root) ? make(root, subtarget) : []));

/** A value of so many bits in a general register. */
export const inGpr = (bits: number): Constraints => ({ bank: gprBank, type: (type: LLT) => type.bits === bits });

interface Meaning {
  readonly stem: string;
  readonly line: Line;
  readonly subject: Opcode | string;
}

/**
 * A line whose first operand is a register of 32 bits or more gets a rule for each form: with a source in a register, an
 * immediate, and a load in place of a source. The register of `xm32` must hold 32 bits, except for an intrinsic.
 * `table` should be `lazy`.
 */
export function rulesFromTable(table: () => Table): RuleSource {
  const meanings = lazy(() => meaningsByRoot(table()));
  return (root, subtarget) =>
    (meanings().get(root) ?? []).flatMap((meaning) => {
      const feature = meaning.line[2]?.feature;
      if (feature !== undefined && !subtarget.has(feature)) return [];
      return formsOf(meaning.line)
        .filter(([first]) => /^[=+](r32|r64|x)$/.test(first))
        .map((words) => ruleFor(op(nameOf(meaning.stem, words)), meaning));
    });
}

function meaningsByRoot(table: Table): Map<Opcode, Meaning[]> {
  const byOpcode = new Map<Opcode, Meaning[]>();
  for (const [stem, lines] of Object.entries(table)) {
    for (const line of lines) {
      const selects = line[2]?.selects;
      for (const subject of selects ? [selects].flat() : []) {
        const root = typeof subject === 'string' ? G.INTRINSIC : subject;
        if (!byOpcode.has(root)) byOpcode.set(root, []);
        byOpcode.get(root)?.push({ stem, line, subject });
      }
    }
  }
  return byOpcode;
}

const bitsOf = (kind: string): number => Number(/\d+/.exec(kind)?.[0]);

function ruleFor(opcode: Opcode, { line, subject }: Meaning): SelectionRule {
  const operands = instructions.row(opcode)?.line?.operands ?? [];
  const isIntrinsic = typeof subject === 'string';
  const eitherBits = isIntrinsic ? undefined : /\bxm(\d+)/.exec(line[0])?.[1];
  const eitherAt = line[0].split(' ').findIndex((word) => word.includes('xm'));
  const slots: Slot[] = [];
  const termOf = (operand: Operand, n: number): Term => {
    const { kind, index, isWritten } = operand;
    if (isMemory(kind)) {
      slots.push(...ADDRESS_SLOTS);
      return loadOf(bitsOf(kind));
    }
    const { name } = opcode.operands[isWritten ? index + 1 : index];
    const bits = kind !== 'x' ? bitsOf(kind) : n === eitherAt && eitherBits ? Number(eitherBits) : undefined;
    const slot = name === 'imm' ? immediate(kind) : P.reg(name, heldIn(kind, bits));
    slots.push(slot);
    return slot;
  };
  const sources = operands.flatMap((operand, n) => (operand.isRead ? termOf(operand, n) : []));
  const { kind } = operands[0];
  const result = heldIn(kind, kind === 'x' ? undefined : bitsOf(kind));
  const match: Node = isIntrinsic
    ? P.intrinsic(`llvm.x86.${subject}`, sources, result)
    : P.op(subject, sources, result);
  return { match, result: out(opcode, ...slots), keepsFlags: true };
}

function heldIn(kind: string, bits: number | undefined): Constraints {
  const bank = kind === 'x' ? vectorBank : gprBank;
  return bits === undefined ? { bank } : { bank, type: (type: LLT) => type.bits === bits };
}

function immediate(kind: string): Slot {
  const half = 2 ** (bitsOf(kind) - 1);
  return P.int('imm', { min: -half, max: kind === 'i8' ? 255 : half - 1 });
}
