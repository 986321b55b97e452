// The A extension. Core puts fences around these, and makes every other atomic operation a loop around the exchange.
import { G, type LLT, s32, s64 } from '@gisel/core';
import { type InstructionRow, P, computes, defineBySyntax } from '@gisel/core/target';
import { T6 } from '../registers.js';
import { OPERANDS, define, instructions } from './operands.js';

// prettier-ignore
export const UPDATES = {
  swap: G.ATOMICRMW_XCHG, add: G.ATOMICRMW_ADD, and: G.ATOMICRMW_AND, or: G.ATOMICRMW_OR, xor: G.ATOMICRMW_XOR,
  max: G.ATOMICRMW_MAX, min: G.ATOMICRMW_MIN, maxu: G.ATOMICRMW_UMAX, minu: G.ATOMICRMW_UMIN,
};

const traits: InstructionRow['traits'] = ['load', 'store'];
const { rd, rs1, rs2, value } = OPERANDS;
const defineLoop = defineBySyntax(instructions, { rd: { ...rd, earlyClobber: true }, rs1, rs2, value });

function defineAtomics(size: string, type: LLT): void {
  for (const [name, opcode] of Object.entries(UPDATES)) {
    define(`amo${name}.${size} {rd}, {rs2}, ({rs1})`, computes(opcode, { type }), { traits });
  }
  // One instruction to the end, since a spill inside the loop could make its store fail for ever.
  defineLoop(
    `1:\nlr.${size} {rd}, ({rs1})\nbne {rd}, {rs2}, 2f\nsc.${size} t6, {value}, ({rs1})\nbnez t6, 1b\n2:`,
    computes(G.ATOMIC_CMPXCHG, { type }),
    { name: `CMPXCHG_${type.bits}`, traits, writes: [T6] },
  );
}

defineAtomics('w', s32);
defineAtomics('d', s64);
define('fence rw, rw', () => P.op(G.FENCE), { traits: ['side-effects', ...traits] });
