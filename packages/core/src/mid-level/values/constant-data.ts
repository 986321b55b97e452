// Reads the initial contents of variables that never change.
import type { Module } from '../../ir/module.js';
import { SymbolRef } from '../../ir/operand.js';
import { type Addressable, type DataItem, type GlobalVariable, sizeOfItem } from '../../ir/symbols.js';
import { lastAtMost } from '../../support/lists.js';
import { isInterposable } from '../symbols.js';

/** Those that are not declared constant, but which the whole program only reads. */
export const unwrittenVariables = (): Set<GlobalVariable> => new Set();

export function isReadOnly(module: Module, symbol: Addressable): symbol is GlobalVariable {
  return symbol.kind === 'variable' && (symbol.constant || module.get(unwrittenVariables).has(symbol));
}

const itemStarts = (): Map<GlobalVariable, number[]> => new Map();

/** The item that holds a byte, and the byte's place in it. */
function itemAt(
  module: Module,
  variable: GlobalVariable,
  data: readonly DataItem[],
  offset: number,
): [DataItem, number] {
  let starts = module.get(itemStarts).get(variable);
  if (!starts) {
    let end = 0;
    module.get(itemStarts).set(variable, (starts = data.map((item) => (end += sizeOfItem(item)) - sizeOfItem(item))));
  }
  const index = lastAtMost(starts, offset);
  return [data[index], offset - starts[index]];
}

/** What a load of `size` bytes finds: an integer without a sign, or an address. */
export function readConstant(
  module: Module,
  { symbol, offset }: SymbolRef,
  size: number,
): bigint | SymbolRef | undefined {
  if (!isReadOnly(module, symbol) || symbol.isExternallyInitialized || isInterposable(module, symbol)) return undefined;
  const { data } = symbol;
  if (!data?.length || offset < 0 || offset + size > symbol.size) return undefined;
  const { isBigEndian } = module.machine.dataLayout;
  let value = 0n;
  for (let i = 0; i < size; i++) {
    const [item, within] = itemAt(module, symbol, data, offset + i);
    if (item.kind === 'address') {
      const isWhole = i === 0 && within === 0 && item.size === size && !item.base;
      return isWhole && item.symbol.kind !== 'block-address' ? new SymbolRef(item.symbol, item.offset) : undefined;
    }
    if (item.kind === 'bytes')
      value |= BigInt(item.bytes.at(within) ?? 0) << BigInt(8 * (isBigEndian ? size - 1 - i : i));
  }
  return value;
}
