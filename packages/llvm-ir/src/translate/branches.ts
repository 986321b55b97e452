/** Terminators other than `ret`. */
import { type Block as MachineBlock, type Builder, CERTAIN, G, type Reg } from '@gisel/core';
import { lowerSwitch } from '@gisel/core/target';
import { integersIn } from '../model/module.js';
import type { Block, ConstantOf, Instruction, Value } from '../model/values.js';
import { predicateOf } from './arithmetic.js';
import { settledCondition } from './constant-intrinsics.js';
import { buildTest, splitCondition } from './short-circuit.js';
import { NOTHING, type Rule } from './translator.js';

/** `likelihood` is that of `taken`, as a fraction of `CERTAIN`. */
function fork(b: Builder, condition: Reg, taken: MachineBlock, other: MachineBlock, likelihood?: number): void {
  b.branchIf(condition, taken);
  b.branch(other);
  b.block.addSuccessor(taken, taken === other ? undefined : likelihood);
  if (taken !== other) b.block.addSuccessor(other, likelihood === undefined ? undefined : CERTAIN - likelihood);
}

/** From `!prof !{!"branch_weights", i32 TAKEN, i32 OTHER}`. */
function statedLikelihood({ metadata }: Instruction): number | undefined {
  const weights = integersIn(metadata, 'prof')?.map(Number);
  if (weights?.length !== 2 || weights[0] + weights[1] === 0) return undefined;
  return Math.round((CERTAIN * weights[0]) / (weights[0] + weights[1]));
}

/** How sure `llvm.expect` is taken to be. */
const EXPECTED = 2000 / 2001;

/** From a test of `llvm.expect(value, expected)`, which an optimiser before gisel would have turned into weights. */
function expectedLikelihood(condition: Value): number | undefined {
  const test = condition.kind === 'local' && condition.opcode === 'icmp' ? condition : undefined;
  const hint = test?.operands[0] ?? condition;
  const callee = hint.kind === 'local' && hint.opcode === 'call' ? hint.operands.at(-1) : undefined;
  if (hint.kind !== 'local' || callee?.kind !== 'global' || !/^llvm\.expect\.i\d+$/.test(String(callee.value.name)))
    return undefined;
  const [expected, other] = [hint.operands.at(1), test?.operands[1]];
  if (expected?.kind !== 'integer' || (test && (other?.kind !== 'integer' || !predicateOf(test).isEquality)))
    return undefined;
  const holds =
    test && other?.kind === 'integer' ? predicateOf(test).holds(expected.value, other.value) : expected.value !== 0n;
  return Math.round(CERTAIN * (holds ? EXPECTED : 1 - EXPECTED));
}

const branch: Rule = (t, instruction, b) => {
  const { operands, targets } = instruction;
  const settled = t.dropsEdges && operands.length > 0 ? settledCondition(t, operands[0]) : undefined;
  const taken = t.block(targets[settled === false ? 1 : 0]);
  if (operands.length === 0 || settled !== undefined) {
    if (!t.optimize || b.block.next !== taken) b.branch(taken);
    b.block.addSuccessor(taken);
    return NOTHING;
  }
  const other = t.block(targets[1]);
  const tests = splitCondition(t, instruction, taken, other);
  if (tests === undefined) {
    let likelihood = t.optimize ? statedLikelihood(instruction) : undefined;
    if (t.fn.abstractCalls) likelihood ??= expectedLikelihood(operands[0]);
    fork(b, t.reg(operands[0]), taken, other, likelihood);
    return NOTHING;
  }
  for (const test of tests) fork(b.at(test.block), buildTest(t, test, b), test.ifTrue, test.ifFalse);
  return NOTHING;
};

const neverRuns = ({ instructions }: Block): boolean =>
  instructions.find(({ opcode }) => opcode !== 'phi')?.opcode === 'unreachable';

const multiway: Rule = (t, { operands, targets }, b) => {
  const [condition, ...values] = operands;
  lowerSwitch(b, {
    value: t.reg(condition),
    cases: values.map((label, i) => ({
      value: (label as ConstantOf<'integer'>).value,
      target: t.block(targets[i + 1]),
    })),
    fallback: t.block(targets[0]),
    exhaustive: neverRuns(targets[0]),
    constant: (value) => t.integer(condition.type.bits, value),
  });
  return NOTHING;
};

const indirect: Rule = (t, { operands, targets }, b) => {
  b.insert(G.BRINDIRECT, [t.reg(operands[0])]);
  for (const target of new Set(targets)) b.block.addSuccessor(t.block(target));
  return NOTHING;
};

export const BRANCH_RULES: Record<string, Rule> = {
  br: branch,
  switch: multiway,
  indirectbr: indirect,
  unreachable: () => NOTHING,
};
