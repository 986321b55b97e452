// Moves what sets the flags down to what reads them, past the moves that phis and spills have put between the two. The
// processor can then fuse a comparison with its branch, and the moves may take forms that write the flags.
import { type Block, type Builder, type Instr, NO_REG, type Reg, RegFlag } from '@gisel/core';
import { instructions } from '../instructions/index.js';
import { clear } from '../instructions/pseudos.js';
import { EFLAGS, partOf, wholeOf } from '../registers.js';

const MOST_MOVES = 8;

const isMove = ({ opcode }: Instr): boolean => /^(mov|lea(q|32))/.test(instructions.row(opcode)?.line?.stem ?? '');

function refersTo(mi: Instr, reg: Reg, onlyResults: boolean): boolean {
  for (let i = 0; i < mi.numOperands; i++) {
    if (mi.reg(i) !== NO_REG && wholeOf(mi.reg(i)) === wholeOf(reg) && (!onlyResults || mi.isDef(i))) return true;
  }
  return false;
}

const isOrdered = ({ opcode, memory }: Instr): boolean =>
  opcode.mayStore || (opcode.mayLoad && !(memory.length === 1 && memory[0].isSimple));

function mayPass(setter: Instr, move: Instr): boolean {
  const touchesMemory = ({ opcode }: Instr): boolean => opcode.mayLoad || opcode.mayStore;
  if (touchesMemory(setter) && touchesMemory(move) && (isOrdered(setter) || isOrdered(move))) return false;
  return setter.regs(0).every((reg, i) => reg === NO_REG || !refersTo(move, reg, !setter.isDef(i)));
}

/** Returns the setter, if it is now just before `reader`. */
function sinkSetter(reader: Instr): Instr | undefined {
  let setter = reader.prev;
  for (let left = MOST_MOVES; setter && left > 0 && isMove(setter); left--) setter = setter.prev;
  if (!setter?.opcode.writes.includes(EFLAGS) || setter.opcode.hasSideEffects || setter.reads(EFLAGS)) return undefined;
  for (let move = setter.next; move && move !== reader; move = setter.next) {
    if (!mayPass(setter, move)) return undefined;
    for (let i = 0; i < move.numOperands; i++) if (move.isUse(i)) move.setRegFlag(i, RegFlag.Kill, false);
    for (let i = 0; i < setter.numOperands; i++) if (setter.isUse(i)) setter.setRegFlag(i, RegFlag.Kill, false);
    move.moveTo(reader.block, setter);
  }
  return setter;
}

/** A register that is cleared beforehand needs no extension, and does not wait for what it held. */
function clearEarly(b: Builder, setter: Instr, set: Instr): void {
  const [extension, byte] = [set.next, set.reg(0)];
  const extendsInPlace =
    extension?.opcode.name.startsWith('MOVZBL_rr') && extension.reg(1) === byte && refersTo(extension, byte, true);
  if (!extension || !extendsInPlace || refersTo(setter, byte, false)) return;
  clear(b.before(setter), byte);
  set.addReg(partOf(byte, 32), RegFlag.Implicit);
  extension.erase();
}

export function fuseFlags(b: Builder, block: Block): void {
  for (let mi = block.first; mi; mi = mi.next) {
    const setter = mi.opcode.reads.includes(EFLAGS) ? sinkSetter(mi) : undefined;
    if (setter && mi.opcode.name === 'SET_r') clearEarly(b, setter, mi);
  }
}
