// Nothing to which LLVM gives a meaning is dropped: it is obeyed, it is a hint, or it is refused. Core's table says
// which, and a target's `support` rows come before it.
import type { GiselError, Position } from '../diagnostics.js';
import type { Machine, Subtarget } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import type { GlobalFunction } from '../ir/symbols.js';
import { type Construct, type SupportTable, type Treatment, defaultSupport } from './support-table.js';

const NOUNS: Record<Construct, string> = {
  functionAttributes: 'function attribute',
  callAttributes: 'call attribute',
  parameterAttributes: 'attribute',
  variableAttributes: 'variable attribute',
  conventions: 'calling convention',
  clauses: 'clause',
  bundles: 'operand bundle',
  moduleFlags: 'module flag',
  namedMetadata: 'named metadata',
  attachedMetadata: 'metadata',
};

const namesIn = (key: string): string[] => Array.from(key.matchAll(/"([^"]*)"|\S+/g), (name) => name.at(1) ?? name[0]);

/** One table's rows for one kind of construct. */
class Rows {
  private readonly byName = new Map<string, Treatment>();
  private readonly byPrefix: [string, Treatment][] = [];

  constructor(rows: SupportTable[Construct] = {}) {
    for (const [names, treatment] of Object.entries(rows)) {
      for (const name of namesIn(names)) {
        if (name.endsWith('*')) this.byPrefix.push([name.slice(0, -1), treatment]);
        else this.byName.set(name, treatment);
      }
    }
    this.byPrefix.sort(([a], [b]) => b.length - a.length);
  }

  find(name: string): Treatment | undefined {
    return this.byName.get(name) ?? this.byPrefix.find(([prefix]) => name.startsWith(prefix))?.[1];
  }
}

const indices = (): Partial<Record<Construct, Rows[]>> => ({});

/** None for a name that means nothing to LLVM. */
export function treatmentOf(machine: Machine, construct: Construct, name: string): Treatment | undefined {
  const [own, general] = (machine.get(indices)[construct] ??= [machine.target.support, defaultSupport].map(
    (table) => new Rows(table?.[construct]),
  ));
  return own.find(name) ?? general.find(name);
}

/** A place where a construct is used. */
export interface Use {
  readonly module: Module;
  readonly position: Position;
  /** By default the module's. */
  readonly subtarget?: Subtarget;
}

/** The error for a construct that is refused. One without a value has ''. */
export function refusalOf(construct: Construct, name: string, value: string, use: Use): GiselError | undefined {
  const { machine, source } = use.module;
  const treatment = treatmentOf(machine, construct, name);
  const verdict = typeof treatment === 'function' ? treatment(value, use.subtarget ?? machine.subtarget) : treatment;
  if (typeof verdict !== 'object') return undefined;
  const spelling = `'${name}'${value === '' ? '' : ` = '${value}'`}`;
  return source.error(use.position, `the ${NOUNS[construct]} ${spelling} is not supported`, [verdict.advice]);
}

export function requireSupport(construct: Construct, name: string, value: string, use: Use): void {
  const refusal = refusalOf(construct, name, value, use);
  if (refusal) throw refusal;
}

const acceptedAttributes = (): WeakSet<GlobalFunction['attributes']> => new WeakSet();

/** Throws if the definition of a function asks for what is refused. */
export function requireFunctionSupport(module: Module, symbol: GlobalFunction): void {
  const { attributes, callingConvention, position } = symbol;
  const subtarget = callingConvention === 'ccc' ? undefined : module.machine.subtargetOf(symbol, module.source);
  requireSupport('conventions', callingConvention, '', { module, position, subtarget });
  const accepted = module.machine.get(acceptedAttributes);
  if (accepted.has(attributes)) return;
  const use = { module, position, subtarget: module.machine.subtargetOf(symbol, module.source) };
  for (const [name, value] of attributes) requireSupport('functionAttributes', name, value, use);
  accepted.add(attributes);
}
