/**
 * `llvm.is.constant` and `llvm.objectsize` are answered during translation. C code relies on the branch that the answer
 * rules out being dropped, even at -O0: it may call a function that nothing defines.
 */
import { G, type MachineFunction, type Opcode, type Reg, isVirtual } from '@gisel/core';
import type { Body, ConstantOf, Value } from '../model/values.js';
import { Dominance, walkDepthFirst } from '../reader/dominance.js';
import type { Intrinsic } from './intrinsics.js';
import { pointeeOf } from './pointees.js';
import type { Translator } from './translator.js';

const question = (signature: string, answer: (t: Translator, args: readonly Value[]) => number): Intrinsic => ({
  signature,
  build(t, call, args) {
    t.dropsEdges ??= isReducible(t.body);
    return t.integer(t.typeOf(call).bits, answer(t, args));
  },
});

export const objectSize = question('i=p###', (t, [pointer, wantsLeast]) => {
  const { size, isExact } = pointeeOf(t, pointer);
  return isExact ? size : (wantsLeast as ConstantOf<'integer'>).value ? 0 : -1;
});

const isLiteral = question('i=x', (_, [{ kind }]) =>
  Number(kind === 'integer' || kind === 'float' || kind === 'zero' || kind === 'undef'),
);

/** The mid-level optimiser answers for what may yet become a constant. */
export const isConstant: Intrinsic = {
  signature: isLiteral.signature,
  build(t, call, args, b) {
    const [value] = args;
    if (!t.fn.abstractCalls || value.type.isAggregate || value.type.kind === 'vector')
      return isLiteral.build(t, call, args, b);
    return b.intrinsic('llvm.is.constant', [t.fresh(call)], [t.reg(value)]).reg(0);
  },
};

const LOGIC = new Map<Opcode, (a: bigint, b: bigint) => bigint>([
  [G.AND, (a, b) => a & b],
  [G.OR, (a, b) => a | b],
  [G.XOR, (a, b) => a ^ b],
]);

/** How many operations may lie between an answer and its branch. */
const REACH = 6;

/** Which way a branch goes, if only constants decide it. */
export function settledCondition(t: Translator, condition: Value): boolean | undefined {
  const value = evaluate(t.fn, t.reg(condition), REACH);
  return value === undefined ? undefined : value !== 0n;
}

/** Sign-extended. */
function evaluate(fn: MachineFunction, reg: Reg, reach: number): bigint | undefined {
  const mi = isVirtual(reg) ? fn.regs.def(reg) : undefined;
  if (mi === undefined || reach === 0 || !fn.regs.type(reg).isScalar) return undefined;
  const { opcode } = mi;
  const source = (i: number): bigint | undefined => evaluate(fn, mi.reg(i), reach - 1);
  if (opcode === G.CONSTANT) return mi.bigImm(1);
  if (opcode === G.COPY || opcode === G.SEXT) return source(1);
  if (opcode === G.ZEXT || opcode === G.TRUNC) {
    const value = source(1);
    return value === undefined ? undefined : BigInt.asIntN(mi.type(0).bits, BigInt.asUintN(mi.type(1).bits, value));
  }
  const logic = LOGIC.get(opcode);
  if (logic === undefined && opcode !== G.ICMP) return undefined;
  const [left, right] = [source(mi.numOperands - 2), source(mi.numOperands - 1)];
  if (left === undefined || right === undefined) return undefined;
  const read = (value: bigint): bigint => BigInt.asUintN(mi.type(2).bits, value);
  if (logic !== undefined) return logic(left, right);
  const predicate = mi.object(1, 'predicate');
  return -BigInt(
    predicate.domain === 'signed' ? predicate.holds(left, right) : predicate.holds(read(left), read(right)),
  );
}

/** Then a block that no earlier one in reverse post-order branches to never runs. */
function isReducible({ blocks, order }: Body): boolean {
  for (const block of order) block.reachable = false;
  const dominance = new Dominance(walkDepthFirst(blocks), blocks.length);
  const seen = new Uint8Array(blocks.length);
  return order.every((block) => {
    seen[block.index] = 1;
    return block.successors.every((next) => !seen[next.index] || dominance.dominates(next, block));
  });
}
