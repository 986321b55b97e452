/** Parameters and metadata, for a target that passes them on to its runtime. */
import type { MetadataTuple } from '@gisel/core';
import type { Metadata } from '../model/module.js';
import type { ModuleContext } from './module-context.js';

function tupleOf({ symbols }: ModuleContext, node: Metadata): MetadataTuple {
  if (node === null || typeof node === 'string' || node.kind !== 'node') return [];
  return node.operands.map((operand) => {
    if (operand === null || typeof operand === 'string') return operand;
    if (operand.kind === 'node' || operand.kind === 'local') return null;
    if (operand.kind === 'integer') return Number(operand.value);
    return (operand.kind === 'global' && symbols.get(operand.value)) || { kind: 'type', name: operand.type.name };
  });
}

export function describeFunctions(context: ModuleContext): void {
  for (const [name, { nodes }] of context.ir.namedMetadata)
    context.module.metadata.set(
      name,
      nodes.map((node) => tupleOf(context, node)),
    );
  for (const [global, symbol] of context.symbols) {
    if (symbol.kind !== 'function' || !symbol.hasBody) continue;
    const metadata = new Map<string, MetadataTuple>();
    for (let list = global.metadata; list; list = list.next)
      if (list.node.tag === '') metadata.set(list.name, tupleOf(context, list.node));
    const parameters = global.parameters.map(({ name, attributes }) => ({
      name: typeof name === 'string' ? name : undefined,
      attributes: attributes.all,
    }));
    symbol.description = { parameters, metadata };
  }
}
