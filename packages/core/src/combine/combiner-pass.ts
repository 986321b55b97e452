// The passes that targets make of the combiner.
import type { CombinePlan, Combiner } from '../contracts/combiner.js';
import type { Pass } from '../contracts/pass.js';
import { Service } from '../contracts/services.js';
import type { MachineFunction } from '../ir/function.js';
import type { Machine } from '../ir/machine.js';

/** A target makes its passes before there is a pipeline, so they find the combiner through the machine, once. */
const combinerOf = ({ services }: Machine): Combiner => services.get(Service.Combiner);

export class CombinerPass implements Pass {
  readonly name: string;

  constructor(readonly plan: CombinePlan) {
    this.name = plan.name;
  }

  run(fn: MachineFunction): void {
    fn.machine.get(combinerOf).run(fn, this.plan);
  }
}

export const combinerPass = (plan: CombinePlan): Pass => new CombinerPass(plan);
