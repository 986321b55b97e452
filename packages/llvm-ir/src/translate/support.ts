/** Holds what the IR asks for against the table of what is obeyed, a hint or refused. */
import { type GiselError, NO_POSITION, type Position } from '@gisel/core';
import { type Construct, refusalOf, requireSupport } from '@gisel/core/target';
import type { Attributes } from '../model/attributes.js';
import type { MetadataAttachment } from '../model/module.js';
import type { ModuleContext } from './module-context.js';
import { readModuleFlags } from './module-metadata.js';

/** What has passed already, as most of it comes again and again. */
const accepted = (): Partial<Record<Construct, Set<string | Attributes>>> => ({});

/** Throws at the current position if `what` is refused. */
export function requireSupported(context: ModuleContext, construct: Construct, what: string | Attributes): void {
  const known = (context.get(accepted)[construct] ??= new Set());
  if (known.has(what)) return;
  if (typeof what === 'string') requireSupport(construct, what, '', context);
  else for (const [name, value] of what.all) requireSupport(construct, name, value, context);
  known.add(what);
}

export function requireMetadata(context: ModuleContext, list: MetadataAttachment | undefined): void {
  for (; list !== undefined; list = list.next) requireSupported(context, 'attachedMetadata', list.name);
}

/** Settings that mean what a construct of the same name does. */
const SETTINGS: Readonly<Record<string, Construct>> = {
  'denormal-fp-math': 'functionAttributes',
  'denormal-fp-math-f32': 'functionAttributes',
  'target-abi': 'moduleFlags',
};

/** The first thing that is refused outside the definitions of functions. */
export function findModuleRefusal(context: ModuleContext): GiselError | undefined {
  const { ir, module, machine } = context;
  let first: GiselError | undefined;
  const check = (construct: Construct, name: string, value: string, position: Position): void => {
    first ??= refusalOf(construct, name, value, { module, position });
  };
  for (const [name, construct] of Object.entries(SETTINGS)) {
    const value = machine.options.settings[name];
    if (value !== undefined) check(construct, name, value, NO_POSITION);
  }
  for (const { name, value, position } of readModuleFlags(context))
    check('moduleFlags', name, String(value ?? ''), position);
  for (const [name, { nodes, position }] of ir.namedMetadata)
    if (nodes.length > 0) check('namedMetadata', name, '', position);
  for (const { kind, clauses, attributes, metadata, position } of context.symbols.keys()) {
    for (const [name, value] of clauses) check('clauses', name, value, position);
    for (let list = metadata; list; list = list.next) check('attachedMetadata', list.name, '', position);
    if (kind === 'variable')
      attributes.all.forEach((value, name) => check('variableAttributes', name, value, position));
  }
  return first;
}

const describeLayout = (isBigEndian: boolean, pointerBits: number | string): string =>
  `a ${isBigEndian ? 'big' : 'little'}-endian processor with ${pointerBits}-bit pointers`;

/** The target's layout takes the place of the module's, but a front end has built offsets and constants on that one. */
export function requireSameLayout({ ir: { dataLayout: stated, source }, machine }: ModuleContext): void {
  if (!stated?.text) return;
  const { dataLayout, triple } = machine;
  const theirs = describeLayout(stated.text.split('-').includes('E'), /(?:^|-)p0?:(\d+)/.exec(stated.text)?.[1] ?? 64);
  const ours = describeLayout(dataLayout.isBigEndian, dataLayout.pointerType(0).bits);
  if (theirs === ours) return;
  throw source.error(stated.position, `this IR was made for ${theirs}, but ${triple.text} is ${ours}`, [
    'make the IR for this target; or, if nothing in it depends on the layout, remove this line',
  ]);
}
