// What a module tells the linker through `.drectve`: exports, and whatever else COFF has no field for.
import type { McSymbol } from '../../contracts/mc-symbols.js';
import { NO_POSITION, type Position } from '../../diagnostics.js';
import type { Module } from '../../ir/module.js';
import type { GlobalSymbol } from '../../ir/symbols.js';
import { bytesOf } from '../../support/byte-string.js';
import type { FileOutput } from '../object-format.js';
import type { CoffDescription } from './description.js';
import { LINKER_OPTIONS } from './sections.js';

/** Microsoft's linker aligns a common symbol by its size, up to this. */
export const LARGEST_COMMON_ALIGN = 32;

const isFunction = (global: GlobalSymbol | undefined): boolean =>
  global?.kind === 'alias' ? isFunction(global.aliasee) : global?.kind === 'function';

export function writeLinkerOptions(module: Module, { toolchain }: CoffDescription, output: FileOutput): void {
  const { out } = output;
  const options = [...module.linkerOptions];
  const isGnu = toolchain === 'gnu';
  const spell = ({ name }: McSymbol, position: Position): string => {
    if (name.includes('"')) throw module.source.error(position, `a linker option cannot hold the name '${name}'`);
    return /^[\w@#]+$/.test(name) ? name : `"${name}"`;
  };
  for (const global of module.globals.values()) {
    const { dllStorage, visibility, retained, position } = global;
    if (global.hasLocalLinkage) continue;
    const name = (): string => spell(output.symbolOf(global), position);
    const isDefined = output.defines(global);
    const data = isFunction(global) ? '' : isGnu ? ',data' : ',DATA';
    if (isDefined && dllStorage === 'export') options.push(`${isGnu ? '-export' : '/EXPORT'}:${name()}${data}`);
    // GNU's linker exports all of a DLL that marks nothing.
    if (isDefined && isGnu && visibility === 'hidden') options.push(`-exclude-symbols:${name()}`);
    if (retained && !isGnu) options.push(`/INCLUDE:${name()}`);
  }
  // An assembler does this for `.comm`.
  for (const symbol of out.kind === 'object' ? out.symbols.all : []) {
    const align = symbol.common?.align ?? 1;
    if (align > 1 && isGnu) options.push(`-aligncomm:${spell(symbol, NO_POSITION)},${Math.log2(align)}`);
    else if (align > 1) symbol.size = Math.max(Number(symbol.size), align);
  }
  if (options.length > 0) out.switchTo(LINKER_OPTIONS);
  for (const option of options) out.bytes(bytesOf(` ${option}`));
}
