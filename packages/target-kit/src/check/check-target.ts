// Runs every check, takes away what the target has declared, and groups the rest.
import { GiselError, type Opcode, type PipelineOptions, type Target, createPipeline } from '@gisel/core';
import { findCombineCycles } from '@gisel/core/check';
import type { Omission } from '@gisel/core/target';
import { type Coverage, checkCoverage } from './coverage.js';
import { checkEncodings } from './encodings.js';
import type { Fault, Finding, Report } from './finding.js';
import { findIdleRules } from './idle-rules.js';
import { checkOutput } from './output.js';
import { checkMoves, findMissingParts } from './parts.js';

export type CheckOptions = Pick<PipelineOptions, 'target' | 'triple' | 'cpu' | 'features'>;

function cycleFault(names: readonly string[]): Fault {
  return {
    kind: 'cycle',
    subject: names.join(', '),
    detail: 'these combine rules do not settle',
    advice: 'give one of them a guard under which the others do not undo it',
  };
}

function accepts(name: Opcode | string, where: Omission['where'], { subject, forms = [] }: Fault): boolean {
  if (typeof name === 'string') return name === subject;
  return forms.some(({ opcode, types }) => opcode === name && (where?.(types) ?? true));
}

function staleFaults({ of, where, because }: Omission, faults: readonly Fault[]): Fault[] {
  const unneeded = of.filter((name) => !faults.some((fault) => accepts(name, where, fault)));
  return unneeded.map((name) => ({
    kind: 'stale-omission',
    subject: typeof name === 'string' ? name : name.name,
    detail: `declared because "${because}"`,
    advice: 'take it out of checking.omissions',
  }));
}

/** The advice is that for the first case. */
function grouped(faults: readonly Fault[]): Finding[] {
  const groups = new Map<string, { first: Fault; cases: Set<string> }>();
  for (const fault of faults) {
    const key = `${fault.kind} ${fault.subject}`;
    const group = groups.get(key) ?? { first: fault, cases: new Set() };
    groups.set(key, group);
    group.cases.add(fault.detail);
  }
  return Array.from(groups.values(), ({ first: { kind, subject, advice }, cases }) => ({
    kind,
    subject,
    cases: [...cases],
    advice,
  }));
}

function notesOn(target: Target, missing: readonly Fault[]): string[] {
  if (missing.length > 0) return ['More will be checked once no part is missing.'];
  return target.elf ? [] : ["Object files are not checked: the target has no 'elf', so it writes only assembly."];
}

/** Trials need a calling convention, and legality rules may need a frame. */
function coverageIfAny(options: CheckOptions, missing: readonly Fault[]): Coverage | undefined {
  try {
    return options.target.calls && checkCoverage(options);
  } catch (error) {
    if (error instanceof GiselError && options.target.legality && missing.length > 0) return undefined;
    throw error;
  }
}

/** Checks one processor. Throws a `GiselError` if the options name none, or the target has no legality rules at all. */
export function checkTarget(options: CheckOptions): Report {
  const machine = createPipeline(options).machineFor();
  const { target, triple, subtarget } = machine;
  const title = `${target.name} (${triple.text}, ${subtarget.cpu})`;
  const missing = findMissingParts(target);
  const notes = notesOn(target, missing);
  const coverage = coverageIfAny(options, missing);
  if (!coverage) return { title, trials: 0, findings: grouped(missing), notes, omitted: [] };
  const moves = target.registerUsage ? checkMoves(machine, target.registerUsage, coverage.classes) : [];
  const output = missing.length === 0 ? checkOutput(options, coverage.novel) : { trials: 0, faults: [] };
  const faults = [
    ...missing,
    ...coverage.faults,
    ...moves,
    ...output.faults,
    ...findCombineCycles(options).map(cycleFault),
    ...findIdleRules(machine, coverage.selected),
    ...checkEncodings(subtarget),
  ];
  const omissions = target.checking?.omissions?.(subtarget) ?? [];
  const excuses = faults.map((fault) =>
    omissions.find(({ of, where }) => of.some((name) => accepts(name, where, fault))),
  );
  return {
    title,
    trials: coverage.trials + output.trials,
    findings: grouped([
      ...faults.filter((_, i) => !excuses[i]),
      ...omissions.flatMap((each) => staleFaults(each, faults)),
    ]),
    notes,
    omitted: omissions
      .filter(({ of }) => of.length > 0)
      .map((each) => ({ because: each.because, cases: excuses.filter((other) => other === each).length })),
  };
}
