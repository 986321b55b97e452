// Leaves SSA. Each phi gets a register of its own, which every predecessor writes and the phi's block reads once, so
// no edge needs splitting and phis that read each other need no ordering.
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { type Reg, RegFlag } from '../ir/register.js';

export const eliminatePhis: Pass = {
  name: 'phi-node-elimination',
  run(fn) {
    const lowering = new PhiLowering(fn);
    for (let block = fn.firstBlock; block; block = block.next) if (block.first?.opcode.isPhi) lowering.lowerAll(block);
    lowering.finish();
    fn.properties.isSSA = false;
    fn.properties.noPhis = true;
  },
};

class PhiLowering {
  private readonly b: Builder;
  /** The IMPLICIT_DEFs that phis read, and which may have no reader left. */
  private readonly undefinedInputs: Instr[] = [];
  private readonly shareable = new Map<string, Reg>();

  constructor(private readonly fn: MachineFunction) {
    this.b = new Builder(fn);
  }

  lowerAll(block: Block): void {
    // Where every edge is critical, a copy also runs on the way to other blocks: worth looking for equal phis.
    const { predecessors } = block;
    const shares = predecessors.length > 1 && predecessors.every(({ successors }) => successors.length > 1);
    for (let phi = block.first, top = block.firstNonPhi; phi?.opcode.isPhi; phi = block.first) {
      this.b.before(phi).at(block, top);
      phi.erase();
      top = this.lower(phi, shares ? this.shareable : undefined);
    }
  }

  finish(): void {
    for (const mi of this.undefinedInputs) if (this.fn.regs.useCount(mi.reg(0)) === 0) mi.erase();
  }

  /** Returns the instruction that takes the phi's place. */
  private lower(phi: Instr, shareable: Map<string, Reg> | undefined): Instr {
    const { b, fn } = this;
    let isDefined = false;
    for (let i = 1; i < phi.numOperands && !isDefined; i += 2) isDefined = !this.isUndefined(phi, i);
    if (!isDefined) return b.insert(Pseudo.IMPLICIT_DEF, [phi.reg(0)]);

    const key = shareable ? signatureOf(phi) : '';
    const shared = shareable?.get(key);
    if (shared) return b.insert(Pseudo.COPY, [phi.reg(0), shared]);

    const incoming = fn.regs.clone(phi.reg(0));
    shareable?.set(key, incoming);
    const read = b.insert(Pseudo.COPY, [phi.reg(0), incoming]);
    for (let i = phi.numOperands - 2; i > 0; i -= 2) {
      const from = phi.object(i + 1, 'block');
      const end = from.firstTerminator;
      // A phi names a predecessor once for each edge from it.
      if ((end ? end.prev : from.last)?.reg(0) === incoming) continue;
      b.at(from, end);
      if (this.isUndefined(phi, i)) {
        const def = fn.regs.def(phi.reg(i));
        if (def?.opcode === Pseudo.IMPLICIT_DEF) this.undefinedInputs.push(def);
        b.insert(Pseudo.IMPLICIT_DEF, [incoming]);
      } else b.insert(Pseudo.COPY, [incoming, phi.reg(i)]).setSubReg(1, phi.subReg(i));
    }
    return read;
  }

  private isUndefined(phi: Instr, i: number): boolean {
    return phi.hasRegFlag(i, RegFlag.Undef) || this.fn.regs.def(phi.reg(i))?.opcode === Pseudo.IMPLICIT_DEF;
  }
}

/** The same for phis that take the same values from the same blocks. */
function signatureOf(phi: Instr): string {
  let text = phi.fn.regs.regClass(phi.reg(0))?.name ?? '';
  for (let i = 1; i < phi.numOperands; i += 2) {
    text += ` ${phi.reg(i)}.${phi.subReg(i)?.name ?? ''} ${phi.object(i + 1, 'block').id}`;
  }
  return text;
}
