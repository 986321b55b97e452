// Groups the SSA code of a block into the steps that may be reordered, and finds what each needs of the others.
// Instructions between which a physical register is live form one step, so that nothing can come between them.
import { Constraint, constraintOf } from '../../analysis/mobility.js';
import { registerPool } from '../../analysis/register-pool.js';
import type { Instr } from '../../ir/instr.js';
import { FIRST_VIRTUAL, type Reg, RegFlag, isPhysical } from '../../ir/register.js';
import { shortList } from '../../support/lists.js';
import type { Pressure } from './pressure.js';

/** A virtual register that the block names. */
export class Value {
  readonly readers: Step[] = shortList();
  /** Readers that are not yet placed. */
  waiting = 0;
  /** Operands outside the block that read it. */
  elsewhere = 0;

  constructor(
    readonly size: number,
    readonly producer: Step | undefined,
  ) {}
}

export class Step {
  constraint = Constraint.None;
  readonly sources: Value[] = shortList();
  readonly results: Value[] = shortList();
  /** Sources that are not yet made. */
  missing = 0;
  /** The longest chain of steps that leads to it. */
  depth = 0;
  isPlaced = false;

  constructor(
    /** Its instructions' places in the code. */
    readonly start: number,
    public end: number,
  ) {}
}

/** `code` is all of a block but its phis and debug instructions. */
export function findSteps(code: readonly Instr[], pressure: Pressure): Step[] {
  const steps = groupInstructions(code);
  const { regs } = code[0].fn;
  const values = new Map<Reg, Value>();
  for (const step of steps) {
    for (let n = step.start; n < step.end; n++) {
      const mi = code[n];
      for (let i = 0; i < mi.numOperands; i++) {
        const reg = mi.reg(i);
        if (reg < FIRST_VIRTUAL) continue;
        let value = values.get(reg);
        if (!value) {
          values.set(reg, (value = new Value(pressure.sizeOf(reg), mi.isDef(i) ? step : undefined)));
          value.elsewhere = regs.useCount(reg);
          if (mi.isDef(i)) step.results.push(value);
        }
        if (mi.isDef(i)) continue;
        value.elsewhere--;
        if (value.producer === step || value.readers.at(-1) === step) continue;
        value.waiting = value.readers.push(step);
        step.sources.push(value);
        if (!value.producer) continue;
        step.missing++;
        step.depth = Math.max(step.depth, value.producer.depth + 1);
      }
    }
  }
  return steps;
}

function groupInstructions(code: readonly Instr[]): Step[] {
  const { fn, block } = code[0];
  const file = fn.machine.target.registers;
  const pool = registerPool(fn);
  const steps: Step[] = [];
  /** By unit: the place of the last instruction that wrote it. */
  const writers = new Map<number, number>();
  /** Makes the last step reach back to the writer of `reg`, or else to the start of the block. */
  const read = (reg: Reg): void => {
    for (const unit of file.units(reg)) {
      const writer = writers.get(unit);
      while (steps[steps.length - 1].start > (writer ?? 0)) {
        const last = steps.pop() as Step;
        const previous = steps[steps.length - 1];
        previous.end = last.end;
        if (last.constraint > previous.constraint) previous.constraint = last.constraint;
      }
      if (writer === undefined) steps[0].constraint = Constraint.Barrier;
    }
  };
  for (let n = 0; n < code.length; n++) {
    const mi = code[n];
    const step = new Step(n, n + 1);
    step.constraint = constraintOf(mi);
    steps.push(step);
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (isPhysical(reg) && mi.isUse(i) && !pool.isReserved(reg) && !mi.hasRegFlag(i, RegFlag.Undef)) read(reg);
    }
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (!isPhysical(reg) || !mi.isDef(i)) continue;
      // Reserved registers, such as a mode or a mask, may matter to instructions that do not name them.
      if (pool.isReserved(reg)) steps[steps.length - 1].constraint = Constraint.Barrier;
      else for (const unit of file.units(reg)) writers.set(unit, n);
    }
  }
  for (const { liveIns } of block.successors) {
    for (const reg of liveIns) read(reg);
    if (liveIns.length > 0) steps[steps.length - 1].constraint = Constraint.Barrier;
  }
  return steps;
}
