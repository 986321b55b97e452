// A write to a VGPR leaves idle lanes alone; one to a lane mask does not. So where idle lanes still need their bits, in
// a phi at a join and in a boolean that leaves a loop, the new bits are merged in under EXEC. Requires that phis are gone.
import { Builder, type Instr, Pseudo, type Reg, isVirtual } from '@gisel/core';
import type { MaskInstructions, Stop, WaveOrder } from '@gisel/core/divergence';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';

export class LaneMasks {
  private readonly b: Builder;
  private readonly merged = new Set<Reg>();

  constructor(
    private readonly order: WaveOrder,
    private readonly masks: MaskInstructions,
  ) {
    this.b = new Builder(order.fn);
  }

  /** The source of `join` is copied from a register that each predecessor has written. */
  gather(join: Instr, reader: Stop): void {
    const { order } = this;
    const { regs } = order.fn;
    const read = regs.def(join.reg(1));
    const carrier = read?.opcode === Pseudo.COPY ? read.reg(1) : join.reg(1);
    if (!isVirtual(carrier) || this.merged.has(carrier)) return;
    const stopOf = (mi: Instr): Stop => order.stopOf(mi.block) as Stop;
    const writes = regs.defs(carrier).sort((x, y) => stopOf(x).place - stopOf(y).place);
    if (writes.length < 2) return;
    this.merged.add(carrier);
    writes.forEach((write, i) => {
      // Nobody waits yet at the first, unless it is in a loop that they have left.
      if (i === 0 && stopOf(write).cycle?.contains(reader) !== false) return;
      if (write.opcode === Pseudo.IMPLICIT_DEF) write.erase();
      else this.merge(write);
    });
  }

  /** Replaces a copy with code that changes only the bits of active lanes. */
  merge(copy: Instr): void {
    const { b, masks } = this;
    const { active, maskClass } = masks;
    const to = copy.reg(0);
    b.before(copy);
    const flag = isSccLive(copy) ? b.copy(RC.sreg_32, R.scc) : undefined;
    const from = copy.subReg(1)
      ? b
          .insert(Pseudo.COPY, [maskClass, copy.reg(1)])
          .setSubReg(1, copy.subReg(1))
          .reg(0)
      : copy.reg(1);
    const def = this.origin(from);
    const constant = def?.numExplicit === 2 && def.isImm(1) && isMove(def) ? def.imm(1) : undefined;
    if (constant === 0 || constant === -1) masks.combine(b, constant === 0 ? 'andNot' : 'or', to, to, active);
    else {
      const isClean = def?.block === copy.block && isComparison(def);
      const bits = isClean ? from : b.regOf(maskClass);
      if (!isClean) masks.combine(b, 'and', bits, from, active);
      masks.combine(b, 'andNot', to, to, active);
      masks.combine(b, 'or', to, to, bits);
    }
    if (flag !== undefined) b.copy(R.scc, flag);
    copy.erase();
    if (def && constant !== undefined && b.fn.regs.useCount(def.reg(0)) === 0) def.erase();
  }

  /** The one instruction that computes `reg`, through copies. */
  private origin(reg: Reg): Instr | undefined {
    const { regs } = this.order.fn;
    for (let source = reg; isVirtual(source) && regs.defs(source).length === 1;) {
      const def = regs.def(source) as Instr;
      if (def.opcode !== Pseudo.COPY || def.subReg(1)) return def;
      source = def.reg(1);
    }
    return undefined;
  }
}

const isMove = ({ opcode }: Instr): boolean => opcode === Op.S_MOV_B32 || opcode === Op.S_MOV_B64;

/** It writes 0 for idle lanes. */
const isComparison = ({ opcode }: Instr): boolean => opcode.name.startsWith('V_CMP_');

function isSccLive(start: Instr): boolean {
  for (let mi = start.next; mi; mi = mi.next) {
    if (mi.reads(R.scc)) return true;
    for (let i = 0; i < mi.numOperands; i++) if (mi.reg(i) === R.scc) return false;
  }
  return false;
}
