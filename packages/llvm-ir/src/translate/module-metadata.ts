/** Module flags, options for the linker, and the names of the compilers that made the module. */
import { NO_POSITION, type Position } from '@gisel/core';
import { CODE_MODELS } from '@gisel/core/target';
import { uniformInteger } from '../model/constants.js';
import { type Metadata, type MetadataNode, asNode } from '../model/module.js';
import type { ModuleContext } from './module-context.js';

interface ModuleFlag {
  readonly name: string;
  /** None if it is neither a string nor an integer. */
  readonly value: string | number | undefined;
  readonly position: Position;
}

function nodesOf({ ir }: ModuleContext, name: string): MetadataNode[] {
  const nodes = ir.namedMetadata.get(name)?.nodes ?? [];
  return nodes.flatMap((node) => asNode(node) ?? []);
}

/** Zig writes its strings as arrays of bytes. An array of wider integers is a version. */
function plainValue(given: NonNullable<Metadata>): ModuleFlag['value'] {
  if (typeof given === 'string') return given;
  if (given.kind === 'bytes') return Array.from(given.value, (byte) => String.fromCharCode(byte)).join('');
  if (given.kind === 'elements') return given.value.map((part) => uniformInteger(part) ?? '').join('.');
  return given.kind === 'integer' ? Number(given.value) : undefined;
}

/** `-code-model` takes the place of the module's flag. */
export function readModuleFlags(context: ModuleContext): ModuleFlag[] {
  const flags = nodesOf(context, 'llvm.module.flags').flatMap(({ operands, position }): ModuleFlag[] => {
    const [name, given] = [operands.at(1), operands.at(2)];
    // An empty string leaves the choice to the target.
    if (typeof name !== 'string' || !given) return [];
    const value = plainValue(given);
    return [{ name, value, position }];
  });
  const model = context.machine.options.settings['code-model'];
  if (model === undefined) return flags;
  const own = { name: 'Code Model', value: CODE_MODELS.indexOf(model), position: NO_POSITION };
  return [...flags.filter(({ name }) => name !== own.name), own];
}

export function translateModuleMetadata(context: ModuleContext): void {
  const { flags, producers, linkerOptions } = context.module;
  for (const { name, value } of readModuleFlags(context)) if (value !== undefined) flags.set(name, value);
  for (const { operands } of nodesOf(context, 'llvm.linker.options'))
    linkerOptions.push(...operands.filter((operand) => typeof operand === 'string'));
  for (const { operands } of nodesOf(context, 'llvm.ident')) {
    const producer = operands.at(0);
    if (typeof producer === 'string' && !producers.includes(producer)) producers.push(producer);
  }
}
