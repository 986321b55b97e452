// Makes a read-modify-write instruction of a load, an operation and a store, where only the flags read the new value.
// That is known only once comparisons have been erased: `if (--count == 0)`. A call likewise folds the load of its target.
import { Builder, type Instr, type Pass, Pseudo, RegFlag } from '@gisel/core';
import { frame } from '../frame.js';
import { instructions, op } from '../instructions/index.js';
import { Address } from '../instructions/row.js';

function haveOneAddress(load: Instr, store: Instr): boolean {
  for (let i = 0; i < Address.Length.valueOf(); i++) if (!load.sameOperand(1 + i, store, i)) return false;
  return load.memory.length === 1 && store.memory.length === 1 && load.mem.isSimple && store.mem.isSimple;
}

function join(b: Builder, store: Instr): void {
  const { regs } = b.fn;
  const change = store.prev;
  const load = change?.prev;
  if (!load || !load.opcode.mayLoad || change.reg(0) !== store.reg(Address.Length) || change.reg(1) !== load.reg(0))
    return;
  const [, stem, size, source] = /^(ADD|SUB|AND|OR|XOR)([LQ])_r([ri])$/.exec(change.opcode.name) ?? [];
  const opcode = stem && instructions.named(`${stem}${size}_m${source}`);
  if (!opcode || load.opcode.name !== `MOV${size}_rm` || store.opcode.name !== `MOV${size}_mr`) return;
  if (!regs.hasOneUse(load.reg(0)) || !regs.hasOneUse(change.reg(0)) || !haveOneAddress(load, store)) return;
  const address = Array.from({ length: Address.Length }, (_, i) => store.operand(i));
  const update = b.before(store).insert(opcode, [...address, change.operand(2)]);
  update
    .setMemory(store.mem, load.mem)
    .setRegFlag(update.numOperands - 1, RegFlag.Dead, change.hasRegFlag(3, RegFlag.Dead));
  for (const mi of [store, change, load]) mi.erase();
}

/** How far above a call its target may have been loaded. */
const LONGEST_MOVE = 16;

/** Only a call's arguments come between the two, and none of those goes on the stack. */
function callThroughMemory(b: Builder, call: Instr): void {
  const { regs } = b.fn;
  const copies: Instr[] = [];
  let load = regs.hasOneUse(call.reg(0)) ? regs.def(call.reg(0)) : undefined;
  for (; load?.opcode === Pseudo.COPY && regs.hasOneUse(load.reg(1)); load = regs.def(load.reg(1))) copies.push(load);
  if (load?.opcode.name !== 'MOVQ_rm' || load.memory.length !== 1 || !load.mem.isSimple) return;
  let between = call.prev;
  for (let left = LONGEST_MOVE; between && between !== load && left > 0; between = between.prev) {
    const { opcode, memory } = between;
    const isInTheWay = opcode.mayStore || opcode.isCall || (opcode.hasSideEffects && opcode !== frame.callSetup);
    if (isInTheWay || memory.some(({ isSimple }) => !isSimple)) return;
    if (!opcode.isDebug) left--;
  }
  if (between !== load || [load, ...copies].some((mi) => regs.users(mi.reg(0), true).length > 1)) return;
  const folded = b.before(call).blank(op('CALLQ_m'), call.flags).setMemory(load.mem);
  for (let i = 0; i < Address.Length.valueOf(); i++) folded.addOperandOf(load, 1 + i);
  for (let i = 1; i < call.numOperands; i++) folded.addOperandOf(call, i);
  for (const mi of [call, ...copies, load]) mi.erase();
}

export const foldLoads: Pass = {
  name: 'x86-fold-loads',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first, next; mi; mi = next) {
        next = mi.next;
        if (mi.opcode.mayStore) join(b, mi);
        else if (mi.opcode.name === 'CALLQ_r') callThroughMemory(b, mi);
      }
    }
  },
};
