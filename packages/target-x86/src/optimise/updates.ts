// A load, a change and a store become one instruction, where only the flags were still wanted of the new value. That is
// known only once comparisons have been erased: `if (--count == 0)`.
import { Builder, type Instr, type Pass, RegFlag } from '@gisel/core';
import { instructions } from '../instructions/index.js';
import { Address } from '../instructions/row.js';

function haveOneAddress(load: Instr, store: Instr): boolean {
  for (let i = 0; i < Number(Address.Length); i++) if (!load.sameOperand(1 + i, store, i)) return false;
  return load.memory.length === 1 && store.memory.length === 1 && load.mem.isSimple && store.mem.isSimple;
}

function join(b: Builder, store: Instr): void {
  const { regs } = b.fn;
  const change = store.prev;
  const load = change?.prev;
  if (!load || !load.opcode.mayLoad || change.reg(0) !== store.reg(Address.Length) || change.reg(1) !== load.reg(0)) return;
  const [, stem, size, source] = /^(ADD|SUB|AND|OR|XOR)([LQ])_r([ri])$/.exec(change.opcode.name) ?? [];
  const opcode = stem && instructions.named(`${stem}${size}_m${source}`);
  if (!opcode || load.opcode.name !== `MOV${size}_rm` || store.opcode.name !== `MOV${size}_mr`) return;
  if (!regs.hasOneUse(load.reg(0)) || !regs.hasOneUse(change.reg(0)) || !haveOneAddress(load, store)) return;
  const address = Array.from({ length: Address.Length }, (_, i) => store.operand(i));
  const update = b.before(store).insert(opcode, [...address, change.operand(2)]);
  update.setMemory(store.mem, load.mem).setRegFlag(update.numOperands - 1, RegFlag.Dead, change.hasRegFlag(3, RegFlag.Dead));
  for (const mi of [store, change, load]) mi.erase();
}

export const joinUpdates: Pass = {
  name: 'x86-join-updates',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) if (mi.opcode.mayStore) join(b, mi);
    }
  },
};
