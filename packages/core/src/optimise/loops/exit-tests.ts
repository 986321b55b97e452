// The test that ends a counted loop, restated as "the counter has reached its last value", so that a pointer that
// moves in step with the counter can be tested in its place.
import type { Block } from '../../ir/block.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate, type Predicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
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

/** A counter that starts on the right side of its limit, and moves like this, meets it. */
// prettier-ignore
const STEPS_TOWARDS = new Map([[IntPredicate.slt, 1n], [IntPredicate.ult, 1n], [IntPredicate.sgt, -1n], [IntPredicate.ugt, -1n]]);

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
      const keepsOrder = extension === undefined || (extension === G.SEXT) === (stays.domain === 'signed');
      const predicate = staysIfTrue ? IntPredicate.ne : IntPredicate.eq;
      if (keepsOrder && step === STEPS_TOWARDS.get(stays)) {
        const known = (reg: Reg): Linear | undefined => recurrences.of(reg, extension)?.start;
        if (holdsOnEntry(loop.preheader, type, stays, counter.start.minus(counter.step), limit.start, known))
          return { comparison, predicate, step, distance: limit.start.minus(counter.start) };
      }
      if (stays.isEquality || !counter.start.isConstant || !limit.start.isConstant) return undefined;
      const tripCount = tripCountWhile(stays, type.bits, counter.start.constant, step, limit.start.constant);
      if (tripCount === undefined) return undefined;
      return { comparison, predicate, step, distance: new Linear(tripCount * step) };
    }
  }
  return undefined;
}

/** Whether the branch that leads to the loop has tested just this, as it has where a loop was rotated. */
function holdsOnEntry(
  preheader: Block,
  type: LLT,
  holds: Predicate,
  left: Linear,
  right: Linear,
  known: (reg: Reg) => Linear | undefined,
): boolean {
  const branch = preheader.predecessors.length === 1 ? preheader.predecessors[0].firstTerminator : undefined;
  const guard = branch?.opcode === G.BRCOND ? preheader.fn.regs.def(branch.reg(0)) : undefined;
  if (!branch || guard?.opcode !== G.ICMP || guard.type(2) !== type || branch.block.successors.length !== 2)
    return false;
  const written = guard.object(1, 'predicate');
  const entered = branch.object(1, 'block') === preheader ? written : written.inverse;
  const [x, y] = entered === holds ? [2, 3] : [3, 2];
  const is = (i: number, value: Linear): boolean => known(guard.reg(i))?.minus(value).isZero === true;
  return (entered === holds || entered.swapped === holds) && is(x, left) && is(y, right);
}

/** For how many steps an ordering holds, if it stops holding before the counter wraps. */
function tripCountWhile(
  holds: Predicate,
  bits: number,
  start: bigint,
  step: bigint,
  limit: bigint,
): bigint | undefined {
  const cut = (value: bigint): bigint =>
    holds.domain === 'signed' ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  const [first, bound] = [cut(start), cut(limit)];
  const whole = (bound - first) / step;
  if (whole < 0n || !holds.holds(first, bound)) return undefined;
  return [whole, whole + 1n].find((tripCount) => {
    const value = first + tripCount * step;
    return cut(value) === value && !holds.holds(value, bound);
  });
}
