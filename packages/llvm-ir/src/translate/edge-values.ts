/** Restores SSA form for a value that each edge out of one block defines in a register of its own, as `callbr` does. */
import { type Block, Builder, G, type Instr, type Reg } from '@gisel/core';

/** `definitions` are by the block that starts each edge. The code reads the first of them, as if it were the only one. */
export function joinEdgeValues(definitions: ReadonlyMap<Block, Reg>): void {
  const [[{ fn }, first]] = definitions;
  const type = fn.regs.type(first);
  const b = new Builder(fn);
  const known = new Map(definitions);
  const openPhis: Instr[] = [];

  function valueIn(block: Block): Reg {
    const path: Block[] = [];
    for (; !known.has(block) && block.predecessors.length === 1; block = block.predecessors[0]) path.push(block);
    let value = known.get(block);
    if (value === undefined) {
      const mi = b.at(block, block.first).insert(block.predecessors.length > 0 ? G.PHI : G.IMPLICIT_DEF, [type]);
      openPhis.push(mi);
      value = mi.reg(0);
    }
    for (const each of [block, ...path]) known.set(each, value);
    return value;
  }

  for (const user of fn.regs.users(first, true).slice()) {
    for (let i = 0; i < user.numOperands; i++) {
      if (user.isUse(i) && user.reg(i) === first)
        user.setReg(i, valueIn(user.opcode.isPhi ? user.object(i + 1, 'block') : user.block));
    }
  }
  for (const phi of openPhis) for (const from of phi.block.predecessors) phi.addReg(valueIn(from)).addObject(from);
}
