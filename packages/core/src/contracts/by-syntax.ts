// The short way to write an instruction table: name each kind of operand once, and let an instruction's syntax say
// which of them it has.
import type { Opcode } from '../ir/opcode.js';
import type { RegClass } from '../ir/register-file.js';
import type { NodeConstraints } from '../pattern/term.js';
import { op } from '../pattern/terms.js';
import type { InstructionRow, InstructionSet, MachineOperandSpec, RowPattern } from './instructions.js';

export type OperandShape = Omit<MachineOperandSpec, 'name'>;

export const result = (regClass: RegClass): OperandShape => ({ kind: 'def', regClass });

export const source = (regClass: RegClass): OperandShape => ({ kind: 'use', regClass });

/** Without a range, it is a symbol, a block, or a number that no pattern binds. */
export function immediate(min?: number, max = Infinity): OperandShape {
  return min === undefined ? { kind: 'imm' } : { kind: 'imm', range: { min, max } };
}

/** The pattern of an instruction that does any of these operations on all of its sources, in their order. */
export function computes(opcodes: Opcode | readonly Opcode[], constraints?: NodeConstraints): RowPattern {
  return (sources) => [opcodes].flat().map((opcode) => op(opcode, Object.values(sources), constraints));
}

/** Adds an instruction. Its name in MIR is by default its mnemonic in capitals: `FADD_S` for `fadd.s`. */
export type Define = (
  syntax: string,
  pattern?: RowPattern,
  columns?: Partial<InstructionRow> & { readonly name?: string },
) => Opcode;

/**
 * An instruction has the operands that its syntax names, and any that are tied to those. They come in the order of
 * `shapes`, so list results first.
 */
export function defineBySyntax(set: InstructionSet, shapes: Readonly<Record<string, OperandShape>>): Define {
  const all = Object.entries(shapes).map(([name, shape]): MachineOperandSpec => ({ name, ...shape }));
  return (syntax, pattern, columns) => {
    const name = columns?.name ?? syntax.split(/\s/)[0].replace(/\W/g, '_').toUpperCase();
    const named = Array.from(syntax.matchAll(/\{(\w+)\}/g), (match) => match[1]);
    const unknown = named.find((each) => !Object.hasOwn(shapes, each));
    if (unknown !== undefined) throw new Error(`the syntax of ${name} names an unknown operand, '${unknown}'`);
    if (set.named(name)) throw new Error(`two instructions are called ${name}: give one a 'name'`);
    const operands = all.filter((operand) => named.includes(operand.tiedTo ?? operand.name));
    return set.addRow(name, { operands, syntax, pattern, ...columns });
  };
}
