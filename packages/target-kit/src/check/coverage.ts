// Takes every trial through the real passes, up to instruction selection, and turns each error into a fault.
import {
  GiselError,
  type Instr,
  type MachineFunction,
  type Opcode,
  type PipelineOptions,
  Pseudo,
  RuleError,
  Service,
  Ordering,
  createPipeline,
  isVirtual,
} from '@gisel/core';
import { type RegClass, type Observer, bankOf } from '@gisel/core/target';
import { type Fault, type Form, describeTypes, inCode } from './finding.js';
import { isWellFormed, sourceOf } from './trial-function.js';
import { type Trial, trialsFor } from './trials.js';

const SELECT = 'instruction-select';
/** The selector has no limit of its own. No rule that ends builds this much more than it was given. */
const MOST_BUILT_PER_VALUE = 200;

export interface Coverage {
  readonly trials: number;
  readonly faults: readonly Fault[];
  /** The opcodes that the selector was given, or built for itself. */
  readonly selected: ReadonlySet<Opcode>;
  /** The classes of the values in selected code. */
  readonly classes: ReadonlySet<RegClass>;
  /** Each of these was the first to select some instruction, or a copy between some two classes. */
  readonly novel: readonly Trial[];
}

/** What the stages after selection would have to handle in `fn`. Adds the classes of its values to `classes`. */
function formsIn(fn: MachineFunction, classes: Set<RegClass>): string[] {
  return fn.blocks().flatMap((block) =>
    block.instructions().map((mi) => {
      const own = mi.regs(0).flatMap((reg) => (isVirtual(reg) ? (fn.regs.regClass(reg) ?? []) : []));
      for (const regClass of own) classes.add(regClass);
      return mi.opcode === Pseudo.COPY ? own.map(({ name }) => name).join() : mi.opcode.name;
    }),
  );
}

function formOf(mi: Instr): Form {
  const { opcode, numExplicit } = mi;
  const operandOf = (role: number): number =>
    role > 0 && opcode.hasVariadicDefs ? numExplicit - 1 : opcode.roleOperands[role];
  return { opcode, types: opcode.roles.flatMap((_, role) => mi.fn.regs.typeIf(mi.reg(operandOf(role))) ?? []) };
}

/** Notes what the selector meets, and stops it if its rules feed each other for ever. */
class SelectionWatcher implements Observer {
  private readonly built: Instr[] = [];
  private readonly limit: number;

  constructor(
    fn: MachineFunction,
    private readonly selected: Set<Opcode>,
  ) {
    this.limit = MOST_BUILT_PER_VALUE * (fn.regs.count + 1);
    for (const block of fn.blocks()) for (const mi of block.instructions()) selected.add(mi.opcode);
  }

  created(mi: Instr): void {
    this.selected.add(mi.opcode);
    if (!mi.opcode.isGeneric || this.built.push(mi) < this.limit) return;
    // Those that rules have replaced are the links of the cycle.
    const links = this.built.slice(-MOST_BUILT_PER_VALUE).filter(({ erased }) => erased);
    const steps = [...new Set(links.map(({ opcode }) => `selecting ${opcode.name}`))];
    throw new RuleError('cycle', links.at(-1) ?? mi, { message: 'selection does not end', notes: [] }, steps);
  }

  changing(): void {}
  changed(): void {}
  erasing(): void {}
}

/** What tells the instruction from others with its opcode. */
function describeCase(mi: Instr, withBanks: boolean): string {
  const { fn, memory, opcode } = mi;
  const words = [mi.intrinsic ?? describeTypes(formOf(mi))];
  if (opcode.operandIndex('predicate') >= 0) words.push(mi.object(1, 'predicate').name);
  const access = memory.at(0);
  if (access?.type) {
    const kind = access.ordering === Ordering.NotAtomic ? (access.align < access.bytes ? 'unaligned ' : '') : 'atomic ';
    words.push(`${kind}${access.bits}-bit access`);
  }
  const banks = new Set((withBanks ? mi.regs(0).filter(isVirtual) : []).flatMap((reg) => bankOf(fn, reg)?.name ?? []));
  return [...words, ...(banks.size > 0 ? [`in ${[...banks].join(' and ')}`] : [])].join(' ');
}

function faultOf(trial: Trial, error: GiselError): Fault {
  if (error instanceof RuleError) return ruleFault(error, [trial]);
  const advice = `mend what says "${error.diagnostics[0].message}", or give ${inCode(trial.opcode)} a rule that avoids it`;
  return { kind: 'failure', subject: trial.opcode.name, detail: describeTypes(trial), advice, forms: [trial] };
}

/** `tried` is what led to the instruction that no rule takes. */
export function ruleFault(error: RuleError, tried: readonly Form[] = []): Fault {
  const { message, notes } = error.explanation;
  const { fault: kind, instr, steps } = error;
  const forms = [formOf(instr), ...tried];
  if (kind === 'cycle') {
    const advice = 'give one of these steps a condition under which the others do not undo it';
    return { kind, subject: instr.opcode.name, detail: steps.toSorted().join('; '), advice, forms };
  }
  return {
    kind,
    subject: instr.opcode.name,
    detail: describeCase(instr, kind === 'selection'),
    advice: notes.at(-1) ?? message,
    forms,
  };
}

export function checkCoverage(options: PipelineOptions): Coverage {
  const selected = new Set<Opcode>();
  let passNames: readonly string[] = [];
  const after = (pass: string, fn: MachineFunction | undefined): void => {
    if (!fn) return;
    if (pass === SELECT) fn.observer = undefined;
    else if (passNames[passNames.indexOf(pass) + 1] === SELECT) fn.observer = new SelectionWatcher(fn, selected);
  };
  const pipeline = createPipeline({ ...options, optLevel: 0, listener: { after } });
  passNames = pipeline.passNames;
  const machine = pipeline.machineFor();
  const legality = pipeline.services.get(Service.Legalizer).legality(machine.subtarget);
  const trials = trialsFor(machine, legality).filter((trial) => isWellFormed(machine, trial));
  const [classes, forms] = [new Set<RegClass>(), new Set<string>()];
  const novel: Trial[] = [];
  const faults = trials.flatMap((trial) => {
    try {
      const { functions } = pipeline.runPasses(sourceOf(trial), { stopAfter: SELECT });
      const known = forms.size;
      for (const form of formsIn(functions[0], classes)) forms.add(form);
      if (forms.size > known) novel.push(trial);
      return [];
    } catch (error) {
      if (!(error instanceof GiselError)) throw error;
      return faultOf(trial, error);
    }
  });
  return { trials: trials.length, faults, selected, classes, novel };
}
