// The default legalizer, which follows a target's rules, and the pass that runs whichever legalizer a pipeline has.
import type { MachineFunction } from '../ir/function.js';
import type { Pass } from '../pipeline/pass.js';
import { Service } from '../pipeline/services.js';
import type { Subtarget } from '../target/machine.js';
import { Driver } from './driver.js';
import type { Legalizer } from './legalizer.js';
import type { LegalityRules } from './rules.js';
import { LegalityTable } from './table.js';

function tableMaker(rules: LegalityRules): (subtarget: Subtarget) => LegalityTable {
  return (subtarget) => new LegalityTable(rules, subtarget);
}

export class TableLegalizer implements Legalizer {
  private readonly createTable: (subtarget: Subtarget) => LegalityTable;

  constructor(rules: LegalityRules) {
    this.createTable = tableMaker(rules);
  }

  run(fn: MachineFunction): void {
    new Driver(fn, this.legality(fn.subtarget)).run();
  }

  legality(subtarget: Subtarget): LegalityTable {
    return subtarget.get(this.createTable);
  }
}

export const legalize: Pass = {
  name: 'legalizer',
  provides: 'legalized',
  run: (fn) => fn.machine.services.get(Service.Legalizer).run(fn),
};
