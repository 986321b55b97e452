// Recipes that suit many opcodes, because they treat all operands of a role, or all lanes, alike.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Operand } from '../../ir/instr-builder.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import { times } from '../../support/lists.js';
import { cut, cutLanes, dropLanes, join, padLanes, partTypes } from '../parts.js';
import { type Retyping, needs } from '../recipe.js';

/** Retypes in place: the role's sources pass through `toNew`, and its results through `toOld`. */
export function converting(toNew: Opcode, toOld: Opcode = G.TRUNC): Retyping {
  return (b, mi, type, role) => {
    const { operands, numDefs } = mi.opcode;
    for (let i = numDefs; i < operands.length; i++) if (operands[i].role === role) b.convertSource(mi, i, type, toNew);
    for (let i = numDefs - 1; i >= 0; i--) if (operands[i].role === role) b.convertResult(mi, i, type, toOld);
  };
}

/** Widenings, named for what the new bits of the sources must be. */
export const anyExtended: Retyping = converting(G.ANYEXT);
export const signExtended: Retyping = converting(G.SEXT);
export const zeroExtended: Retyping = converting(G.ZEXT);
export const floatExtended: Retyping = converting(G.FPEXT, G.FPTRUNC);

/** For an unsigned number that is known to fit the narrow type. */
export const truncated: Retyping = converting(G.TRUNC, G.ZEXT);

export const reinterpreted: Retyping = converting(G.BITCAST, G.BITCAST);

/** The result is the first source. */
export const toCopy: Expansion = (b, mi) => b.copy(mi.reg(0), mi.reg(1));

/** Another opcode with the same operands does the job. */
export function becoming(opcode: Opcode): Expansion {
  return (_, mi) => mi.setOpcode(opcode);
}

/** One instruction like `mi` for each of `count` parts. `parts[i]` has those of operand `i`, unless all share it. */
function buildForEachPart(b: Rewriter, mi: Instr, count: number, parts: (readonly (Reg | LLT)[] | undefined)[]): void {
  const { numDefs } = mi;
  const built = times(count, (n) => {
    const operands = parts.map((each, i): Operand => each?.[n] ?? mi.operand(i));
    return b.build(mi.opcode, operands, mi.flags);
  });
  for (let i = 0; i < numDefs; i++)
    join(
      b,
      mi.reg(i),
      built.map((each) => each.reg(i)),
    );
}

/** Narrows an operation in which no bit affects another. */
export const narrowBitwise: Retyping = (b, mi, part, role) => {
  const { operands, numDefs } = mi.opcode;
  const types = partTypes(mi.type(0), part);
  const parts = operands.map((spec, i) =>
    i < numDefs ? types : spec.role === role ? cut(b, mi.reg(i), part) : undefined,
  );
  buildForEachPart(b, mi, types.length, parts);
};

const isVectorOperand = (mi: Instr, i: number): boolean => mi.isReg(i) && mi.type(i).isVector;

export function isLanewise(mi: Instr): boolean {
  const { lanes } = mi.type(0);
  for (let i = 1; i < mi.numOperands; i++) if (isVectorOperand(mi, i) && mi.type(i).lanes !== lanes) return false;
  return lanes > 1 && mi.memory.length === 0;
}

const checkLanewise = (mi: Instr): void => needs(isLanewise(mi), 'an operation that works lane by lane');

export const splitLanewise: Retyping = (b, mi, { lanes }) => {
  checkLanewise(mi);
  const parts = times(mi.numOperands, (i) => {
    if (mi.isDef(i)) return partTypes(mi.type(i), mi.type(i).withLanes(lanes));
    return isVectorOperand(mi, i) ? cutLanes(b, mi.reg(i), lanes) : undefined;
  });
  buildForEachPart(b, mi, Math.ceil(mi.type(0).lanes / lanes), parts);
};

export function padSource(b: Rewriter, mi: Instr, i: number, lanes: number): void {
  mi.setReg(i, padLanes(b, mi.type(i).withLanes(lanes), mi.reg(i)));
}

export function padResult(b: Rewriter, mi: Instr, i: number, lanes: number): void {
  const result = b.detachResult(mi, i, mi.type(i).withLanes(lanes));
  dropLanes(b, result, mi.reg(i));
}

export const padLanewise: Retyping = (b, mi, { lanes }) => {
  checkLanewise(mi);
  const { numDefs } = mi;
  for (let i = numDefs; i < mi.numOperands; i++) if (isVectorOperand(mi, i)) padSource(b, mi, i, lanes);
  for (let i = numDefs - 1; i >= 0; i--) padResult(b, mi, i, lanes);
};
