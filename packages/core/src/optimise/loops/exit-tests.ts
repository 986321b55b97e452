// The test that ends a counted loop, restated as "the counter has reached its last value", so that a pointer that
// moves in step with the counter can be tested in its place.
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate, type Predicate } from '../../ir/predicate.js';
import { Linear } from './linear.js';
import type { Recurrences, SimpleLoop } from './recurrences.js';

export interface ExitTest {
  /** Its only reader is the branch at the end of the latch. */
  readonly comparison: Instr;
  /** The equality that gives the same answer in every iteration that runs. */
  readonly predicate: Predicate;
  readonly step: bigint;
  /** How far the counter moves between the first test and the one that finds it equal. */
  readonly distance: Linear;
}

/** `bits` is the width in which the distance is wanted. */
export function findExitTest(loop: SimpleLoop, recurrences: Recurrences, bits: number): ExitTest | undefined {
  const { regs } = loop.latch.fn;
  const branch = loop.latch.firstTerminator;
  const comparison = branch?.opcode === G.BRCOND ? regs.def(branch.reg(0)) : undefined;
  if (!branch || comparison?.opcode !== G.ICMP || !regs.hasOneUse(branch.reg(0))) return undefined;
  const type = comparison.type(2);
  if (!type.isScalar || type.bits > bits || loop.latch.successors.every((block) => loop.contains(block)))
    return undefined;

  const extensions: (Opcode | undefined)[] = type.bits === bits ? [undefined] : [G.SEXT, G.ZEXT];
  for (const extension of extensions) {
    for (const side of [2, 3]) {
      const counter = recurrences.of(comparison.reg(side), extension);
      const limit = recurrences.of(comparison.reg(5 - side), extension);
      if (!counter?.step.isConstant || counter.step.isZero || !limit?.step.isZero) continue;
      const written = comparison.object(1, 'predicate');
      const staysIfTrue = branch.object(1, 'block') === loop.header;
      const asked = side === 2 ? written : written.swapped;
      const stays = staysIfTrue ? asked : asked.inverse;
      const step = counter.step.constant;
      if (stays === IntPredicate.ne)
        return { comparison, predicate: written, step, distance: limit.start.minus(counter.start) };
      if (stays.isEquality || !counter.start.isConstant || !limit.start.isConstant) return undefined;
      const turns = turnsWhile(stays, type.bits, counter.start.constant, step, limit.start.constant);
      if (turns === undefined) return undefined;
      const predicate = staysIfTrue ? IntPredicate.ne : IntPredicate.eq;
      return { comparison, predicate, step, distance: new Linear(turns * step) };
    }
  }
  return undefined;
}

/** For how many steps an ordering holds, if it stops holding before the counter wraps. */
function turnsWhile(holds: Predicate, bits: number, start: bigint, step: bigint, limit: bigint): bigint | undefined {
  const cut = (value: bigint): bigint =>
    holds.domain === 'signed' ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  const [first, bound] = [cut(start), cut(limit)];
  const whole = (bound - first) / step;
  if (whole < 0n || !holds.holds(first, bound)) return undefined;
  return [whole, whole + 1n].find((turns) => {
    const value = first + turns * step;
    return cut(value) === value && !holds.holds(value, bound);
  });
}
