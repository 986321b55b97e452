// Erratum 835769 of the Cortex-A53: a 64-bit multiply-add may go wrong right after a load or store.
import { Builder, type Instr, type Pass, Pseudo } from '@gisel/core';
import { op } from './instructions/index.js';

const mayAccess = ({ opcode }: Instr): boolean =>
  opcode.mayLoad || opcode.mayStore || opcode === Pseudo.INLINEASM || opcode.name.startsWith('PRFM');

export const separateMultiplyAdds: Pass = {
  name: 'aarch64-fix-cortex-a53-835769',
  run(fn) {
    if (!fn.subtarget.has('fix-cortex-a53-835769')) return;
    const b = new Builder(fn);
    let last: Instr | undefined;
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (last && mayAccess(last) && /^[SU]?M(ADD|SUB)L?X$/.test(mi.opcode.name)) b.after(last).insert(op('NOP'), []);
        if (!mi.opcode.isMeta) last = mi;
      }
    }
  },
};
