// The default legalizer, which follows a target's rules, and the pass that runs whichever legalizer a pipeline has.
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import { FIRST_VIRTUAL } from '../ir/register.js';
import type { Pass } from '../contracts/pass.js';
import { Service } from '../contracts/services.js';
import type { Subtarget } from '../ir/machine.js';
import { isArtifact } from '../ir/artifacts.js';
import { assemble } from './artifacts/assemble.js';
import { Driver } from './driver.js';
import type { Legalizer } from '../contracts/legalizer.js';
import { Rewriter } from '../contracts/rewriter.js';
import type { LegalityRules } from '../contracts/legality-rules.js';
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

/**
 * Removes the merges, casts and the like that give a value of an `unwanted` type, though they are legal. What is read of
 * such a value is computed from `word`s.
 */
export function dissolveValues(fn: MachineFunction, word: LLT, unwanted: (type: LLT) => boolean): void {
  const { regs } = fn;
  const artifacts = new Set<Instr>();
  for (let reg = FIRST_VIRTUAL, end = reg + regs.count; reg < end; reg++) {
    const type = regs.typeIf(reg);
    const def = type && unwanted(type) ? regs.def(reg) : undefined;
    if (def && isArtifact(def.opcode)) artifacts.add(def);
  }
  if (artifacts.size === 0) return;
  const legalizer = fn.machine.services.get(Service.Legalizer);
  if (assemble(new Rewriter(fn, legalizer.legality(fn.subtarget)), [...artifacts], word)) legalizer.run(fn);
}

export const legalize: Pass = {
  name: 'legalizer',
  provides: 'legalized',
  run: (fn) => fn.machine.services.get(Service.Legalizer).run(fn),
};
