/** Where branches are cheap, a branch on `a && b && ...` or `a || b || ...` becomes one branch for each term. */
import { type Block as MachineBlock, type Builder, IntPredicate, type Predicate, type Reg, s1 } from '@gisel/core';
import { isZero } from '../model/constants.js';
import { findMetadata } from '../model/module.js';
import type { Instruction, Value } from '../model/values.js';
import { predicateOf } from './arithmetic.js';
import type { Translator } from './translator.js';

interface Destinations {
  /** Where the test is made. */
  readonly block: MachineBlock;
  readonly ifTrue: MachineBlock;
  readonly ifFalse: MachineBlock;
}

export interface Test extends Destinations {
  readonly predicate: Predicate;
  readonly left: Value;
  readonly right: Value;
}

interface Term extends Destinations {
  readonly condition: Value;
  readonly negated: boolean;
}

interface Junction {
  readonly isAnd: boolean;
  readonly left: Value;
  readonly right: Value;
}

const isBit = (value: Value, bit: bigint): boolean =>
  value.kind === 'integer' && value.type.bits === 1 && value.value === bit;

/** `and`, `or`, or the `select` that means one of them, if nothing else needs its result. */
function junctionOf(value: Value): Junction | undefined {
  if (value.kind !== 'local' || value.useCount !== 1) return undefined;
  const { opcode, operands } = value;
  if (opcode === 'and' || opcode === 'or') return { isAnd: opcode === 'and', left: operands[0], right: operands[1] };
  if (opcode !== 'select') return undefined;
  if (isBit(operands[2], 0n)) return { isAnd: true, left: operands[0], right: operands[1] };
  return isBit(operands[1], 1n) ? { isAnd: false, left: operands[0], right: operands[2] } : undefined;
}

function negatedBy(value: Value): Value | undefined {
  if (value.kind !== 'local' || value.opcode !== 'xor' || value.useCount !== 1) return undefined;
  const [left, right] = value.operands;
  return isBit(right, 1n) ? left : isBit(left, 1n) ? right : undefined;
}

const vectorOf = (lane: Value): Value | undefined =>
  lane.kind === 'local' && lane.opcode === 'extractelement' ? lane.operands[0] : undefined;

/** The tests in layout order, with their blocks made; or nothing, if the branch is best left whole. */
export function splitCondition(
  t: Translator,
  branch: Instruction,
  ifTrue: MachineBlock,
  ifFalse: MachineBlock,
): Test[] | undefined {
  const root = junctionOf(branch.operands[0]);
  if (root === undefined || t.rules.costlyBranches || findMetadata(branch.metadata, 'unpredictable')) return undefined;
  if (vectorOf(root.left) !== undefined && vectorOf(root.left) === vectorOf(root.right)) return undefined;
  const isHere = (value: Value): boolean =>
    value.kind !== 'local' || value.block === undefined || value.block === branch.block;
  const tests: Test[] = [];
  const terms: Term[] = [{ condition: branch.operands[0], negated: false, block: t.b.block, ifTrue, ifFalse }];
  for (let term = terms.pop(); term !== undefined; term = terms.pop()) {
    const { condition, negated } = term;
    const inner = negatedBy(condition);
    const junction = junctionOf(condition);
    if (inner !== undefined && isHere(inner)) {
      terms.push({ ...term, condition: inner, negated: !negated });
    } else if (
      junction?.isAnd === (root.isAnd !== negated) &&
      [condition, junction.left, junction.right].every(isHere)
    ) {
      const rest = t.createBlock(term.block);
      terms.push({ ...term, condition: junction.right, block: rest });
      terms.push({ ...term, condition: junction.left, [root.isAnd ? 'ifTrue' : 'ifFalse']: rest });
    } else {
      tests.push(testOf(t, term));
    }
  }
  if (tests.length !== 2 || !foldsToOneTest(tests[0], tests[1])) return tests;
  t.fn.eraseBlock(tests[1].block);
  return undefined;
}

function testOf(t: Translator, { condition, negated, block, ifTrue, ifFalse }: Term): Test {
  const { constants, types } = t.context.ir;
  const compares = condition.kind === 'local' && (condition.opcode === 'icmp' || condition.opcode === 'fcmp');
  const [left, right] = compares ? condition.operands : [condition, constants.integer(types.bool, 1)];
  const predicate = compares ? predicateOf(condition) : IntPredicate.eq;
  return { predicate: negated ? predicate.inverse : predicate, left, right, block, ifTrue, ifFalse };
}

/** Two comparisons of the same values, or `a == 0 && b == 0` and its negation. */
function foldsToOneTest(a: Test, b: Test): boolean {
  if ((a.left === b.left && a.right === b.right) || (a.left === b.right && a.right === b.left)) return true;
  if (a.right !== b.right || a.predicate !== b.predicate || a.right.kind === 'local' || !isZero(a.right)) return false;
  return a.predicate.isEquality && b.block === (a.predicate === IntPredicate.eq ? a.ifTrue : a.ifFalse);
}

export function buildTest(t: Translator, { predicate, left, right }: Test, b: Builder): Reg {
  if (predicate === IntPredicate.eq && isBit(right, 1n)) return t.reg(left);
  return b.compare(predicate, s1, t.reg(left), t.reg(right));
}
