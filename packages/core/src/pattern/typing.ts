// The types of the parts of a term that is to be built. Most are never written down: operands of one role have one type.
import { G } from '../ir/generic-opcodes.js';
import { LLT, s1 } from '../ir/llt.js';
import { type Node, type Slot, type Term, firstSource, isSlot } from './term.js';

export interface TypeContext {
  slotType(slot: Slot): LLT;
  /** For a shift amount that nothing else settles. */
  amountType(value: LLT): LLT;
}

/** The role of `node.operands[i]`. Further operands of a variadic instruction are like its last. */
export function roleOf(node: Node, i: number): string | undefined {
  const specs = node.opcode.operands;
  return specs.at(Math.min(firstSource(node) + i, specs.length - 1))?.role;
}

/** Whether `node.operands[i]` is held in the instruction itself, and not in a register. */
export const isImmediate = (node: Node, i: number): boolean =>
  node.opcode.operands.at(firstSource(node) + i)?.kind === 'imm';

/** The type that a term has wherever it stands, if any. */
function ownType(term: Term, context: TypeContext): LLT | undefined {
  if (isSlot(term)) return context.slotType(term);
  if (term.type instanceof LLT) return term.type;
  if (term.like) return context.slotType(term.like);
  if (term.kind !== 'node') return undefined;
  if (term.opcode === G.ICMP || term.opcode === G.FCMP) return typeInRole(term, 'source', context)?.withElement(s1);
  return typeInRole(term, term.opcode.roles.at(0), context);
}

function typeInRole(node: Node, role: string | undefined, context: TypeContext): LLT | undefined {
  for (let i = 0; i < node.operands.length; i++) {
    const type = roleOf(node, i) === role && !isImmediate(node, i) ? ownType(node.operands[i], context) : undefined;
    if (type) return type;
  }
  return undefined;
}

/** The type of `node.operands[i]`, a register, when the result has type `result`. */
export function operandType(node: Node, i: number, result: LLT, context: TypeContext): LLT {
  const role = roleOf(node, i);
  const own = ownType(node.operands[i], context);
  if (own || role === node.opcode.roles.at(0)) return own ?? result;
  return typeInRole(node, role, context) ?? (role === 'amount' ? context.amountType(result) : result);
}
