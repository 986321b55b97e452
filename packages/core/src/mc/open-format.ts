import type { Module } from '../ir/module.js';
import { Elf } from './elf/format.js';
import type { FileFormat, FormatFactory } from './object-format.js';

/** For one file that is made from the module. */
export function openFormat(module: Module): FileFormat {
  const format = module.machine.target.objectFormat as FormatFactory | undefined;
  return format ? format.open(module) : new Elf(module);
}
