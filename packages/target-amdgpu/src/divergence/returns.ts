import type { Instr, MachineFunction } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { Op } from '../instructions/index.js';

/** The returns for which lanes must wait. Where there is another way to return, S_ENDPGM aborts the whole wave. */
export function returnsOf(fn: MachineFunction): Instr[] {
  const all: Instr[] = [];
  for (let block = fn.firstBlock; block; block = block.next) if (block.last?.opcode.isReturn) all.push(block.last);
  const proper = all.filter(({ opcode }) => opcode !== Op.S_ENDPGM);
  return proper.length === 0 && infoOf(fn).isEntry ? all : proper;
}
