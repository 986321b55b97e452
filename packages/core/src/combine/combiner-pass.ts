// The passes that targets make of the combiner.
import type { MachineFunction } from '../ir/function.js';
import type { Pass } from '../contracts/pass.js';
import { Service } from '../contracts/services.js';
import type { CombinePlan } from '../contracts/combiner.js';

export class CombinerPass implements Pass {
  readonly name: string;

  constructor(readonly plan: CombinePlan) {
    this.name = plan.name;
  }

  run(fn: MachineFunction): void {
    fn.machine.services.get(Service.Combiner).run(fn, this.plan);
  }
}

export const combinerPass = (plan: CombinePlan): Pass => new CombinerPass(plan);
