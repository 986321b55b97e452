// What Mach-O must know of a function's instructions.
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import { templateOf } from '../../ir/inline-assembly.js';
import type { Instr } from '../../ir/instr.js';

function some(fn: MachineFunction, test: (mi: Instr) => boolean): boolean {
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) if (test(mi)) return true;
  }
  return false;
}

const hasAssembly = (fn: MachineFunction, test: (template: string) => boolean): boolean =>
  fn.mayContain(Pseudo.INLINEASM) && some(fn, (mi) => mi.opcode === Pseudo.INLINEASM && test(templateOf(mi)));

/** Inline assembly may come to nothing. */
export const mayBeEmpty = (fn: MachineFunction): boolean =>
  !some(fn, ({ opcode }) => !opcode.isMeta && opcode !== Pseudo.INLINEASM);

export const describesOwnFrame = (fn: MachineFunction): boolean => hasAssembly(fn, (text) => text.includes('.cfi_'));

const DEFINITION = /(?<![\w.$])(?![L\d])[\w.$]+"?\s*[:=]|\.(set|equ)\b/;

/** Whether its inline assembly may have a label that is neither numbered nor temporary. */
export const mayDefineSymbols = (fn: MachineFunction): boolean =>
  hasAssembly(fn, (text) => DEFINITION.test(text.replaceAll('${:private}', 'L').replace(/\$\{[^{}]*\}/g, '0')));
