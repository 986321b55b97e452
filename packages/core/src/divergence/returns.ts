// A wave returns once, with all its lanes.
import { type Block, Builder, G, type Instr, type Reg, isVirtual } from '../index.js';

/**
 * Replaces generic code's returns, which must read the same registers, with branches to one block, and returns that.
 * What was copied to a physical register for each goes through a phi.
 */
export function mergeReturns(returns: readonly Instr[]): Block {
  const [model] = returns;
  const { fn } = model;
  const exit = fn.createBlock();
  const b = new Builder(fn).before(model);
  const blocks = returns.map(({ block }) => block);
  for (let i = 0; i < model.numOperands; i++) {
    const reg = model.reg(i);
    const copies = model.isUse(i) ? returns.map((mi) => copyTo(reg, mi)) : [];
    const first = copies.find((copy) => copy);
    if (!first) continue;
    const type = first.type(1);
    const incoming = copies.flatMap((copy, n) => {
      b.at(blocks[n], returns[n]);
      if (!copy) return [b.undef(type), blocks[n]];
      copy.erase();
      return [copy.type(1) === type ? copy.reg(1) : b.cast(type, copy.reg(1)), blocks[n]];
    });
    const merged = b.at(exit, exit.firstNonPhi).insert(G.PHI, [type, ...incoming]);
    b.at(exit).copy(reg, merged.reg(0));
  }
  model.moveTo(exit);
  for (const mi of returns) if (mi !== model) mi.erase();
  for (const block of blocks) {
    b.at(block).branch(exit);
    block.addSuccessor(exit);
  }
  return exit;
}

function copyTo(reg: Reg, reader: Instr): Instr | undefined {
  let mi = reader.prev;
  while (mi && !(mi.isDef(0) && mi.reg(0) === reg)) mi = mi.prev;
  if (isVirtual(reg) || (mi && (mi.opcode !== G.COPY || !reader.fn.regs.typeIf(mi.reg(1))))) {
    throw reader.fn.error(reader, 'where control flow diverges, a return must read copies of generic values');
  }
  return mi;
}
