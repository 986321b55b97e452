/** `#pragma clang section` names a section for each kind of global. A global's own `section` comes first. */
import type { GlobalFunction, GlobalVariable } from '@gisel/core';
import type { IRGlobal } from '../model/module.js';
import type { ModuleContext } from './module-context.js';

function attributeFor({ machine }: ModuleContext, symbol: GlobalFunction | GlobalVariable): string | undefined {
  if (symbol.kind === 'function') return 'implicit-section-name';
  if (symbol.threadLocal || symbol.linkage === 'common' || !symbol.data) return undefined;
  if (!symbol.constant) return symbol.isAllZeros ? 'bss-section' : 'data-section';
  const isRelocated = machine.options.relocationModel === 'pic' && symbol.data.some(({ kind }) => kind === 'address');
  return isRelocated ? 'relro-section' : 'rodata-section';
}

export function placeByPragma(context: ModuleContext, global: IRGlobal, symbol: GlobalFunction | GlobalVariable): void {
  const { all } = global.attributes;
  const attribute = symbol.section === undefined && all.size > 0 ? attributeFor(context, symbol) : undefined;
  const section = attribute && all.get(attribute);
  if (!section) return;
  symbol.section = section;
  if (symbol.kind === 'variable') symbol.isZeroFilled = attribute === 'bss-section';
}
