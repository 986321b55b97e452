// Replaces copies, and the target's pseudo-instructions, by real instructions. Requires physical registers.
import type { Pass } from '../contracts/pass.js';
import type { PseudoExpansion } from '../contracts/pseudo-expansions.js';
import { partOf } from '../contracts/target.js';
import { Builder } from '../ir/builder.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import { RegFlag } from '../ir/register.js';

function expansionsById({ target }: Machine): (PseudoExpansion | undefined)[] {
  const table = new Array<PseudoExpansion | undefined>(target.instructions.opcodes.length).fill(undefined);
  table[Pseudo.COPY.id] = expandCopy;
  for (const [opcode, expansion] of target.expansions ?? []) table[opcode.id] = expansion;
  return table;
}

export const expandPseudos: Pass = {
  name: 'postrapseudos',
  run(fn) {
    const table = fn.machine.get(expansionsById);
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const expand = mi.opcode.id < table.length ? table[mi.opcode.id] : undefined;
        if (!expand) continue;
        expand(b.before(mi), mi);
        mi.erase();
      }
    }
  },
};

function expandCopy(b: Builder, copy: Instr): void {
  const { target } = b.fn.machine;
  const to = copy.reg(0);
  const from = copy.reg(1);
  const isUndefined = copy.hasRegFlag(1, RegFlag.Undef);
  if (to === from && copy.numOperands === 2 && !isUndefined) return;
  // One that moves nothing still tells where lives begin and end.
  if (to === from || isUndefined || copy.hasRegFlag(0, RegFlag.Dead)) {
    const marker = b.blank(Pseudo.KILL);
    for (let i = 0; i < copy.numOperands; i++) marker.addOperandOf(copy, i);
    return;
  }
  if (!partOf(target, 'registerUsage').copy(b, to, from)) {
    const [source, destination] = [from, to].map((reg) => target.registers.info(reg).name);
    throw b.fn.error(copy, `no instruction copies $${source} to $${destination}`);
  }
  for (let i = 2; i < copy.numOperands; i++) {
    if (copy.isDef(i) || !target.registers.overlap(copy.reg(i), to)) copy.prev?.addOperandOf(copy, i);
  }
}
