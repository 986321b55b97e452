// The default legalizer, which follows a target's rules, and the pass that runs whichever legalizer a pipeline has.
import { inject, injectable } from '../contracts/injection.js';
import type { Legalizer } from '../contracts/legalizer.js';
import type { Pass } from '../contracts/pass.js';
import { Rewriter } from '../contracts/rewriter.js';
import { Service } from '../contracts/services.js';
import { type Target, partOf } from '../contracts/target.js';
import { isArtifact } from '../ir/artifacts.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Subtarget } from '../ir/machine.js';
import { FIRST_VIRTUAL } from '../ir/register.js';
import { assemble } from './artifacts/assemble.js';
import { Driver } from './driver.js';
import { LegalityTable } from './table.js';

function tableMaker(target: Target): (subtarget: Subtarget) => LegalityTable {
  return (subtarget) => new LegalityTable(partOf(target, 'legality'), subtarget);
}

@injectable()
export class TableLegalizer implements Legalizer {
  private readonly createTable: (subtarget: Subtarget) => LegalityTable;

  constructor(@inject(Service.Target) target: Target) {
    this.createTable = tableMaker(target);
  }

  run(fn: MachineFunction): void {
    const table = this.legality(fn.subtarget);
    new Driver(fn, table).run();
    if (!fn.machine.options.matchLLVM) dissolveValues(fn, table);
  }

  legality(subtarget: Subtarget): LegalityTable {
    return subtarget.get(this.createTable);
  }
}

/** Removes the artifacts that give a value of a type that no register holds. */
function dissolveValues(fn: MachineFunction, table: LegalityTable): void {
  const { word, lacksRegister } = table;
  if (!word || !lacksRegister) return;
  const { regs } = fn;
  const artifacts = new Set<Instr>();
  for (let reg = FIRST_VIRTUAL, end = reg + regs.count; reg < end; reg++) {
    const type = regs.typeIf(reg);
    const def = type && lacksRegister(type) ? regs.def(reg) : undefined;
    if (def && isArtifact(def.opcode)) artifacts.add(def);
  }
  if (artifacts.size > 0 && assemble(new Rewriter(fn, table), [...artifacts], word)) new Driver(fn, table).run();
}

export const legalize = (legalizer: Legalizer): Pass => ({
  name: 'legalizer',
  provides: 'legalized',
  run: (fn) => legalizer.run(fn),
});

/** LLVM's legalizer leaves such values, and then cannot select them. Under `matchLLVM` ours does too, and this follows it. */
export const dissolveLongValues = (legalizer: Legalizer): Pass => ({
  name: 'dissolve-long-values',
  run(fn) {
    const table = legalizer.legality(fn.subtarget);
    if (table instanceof LegalityTable) dissolveValues(fn, table);
  },
});
