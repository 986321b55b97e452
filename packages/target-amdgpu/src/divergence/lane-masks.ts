// A write to a VGPR leaves inactive lanes alone; one to a lane mask does not. So where inactive lanes still need their bits, in
// a phi at a join and in a boolean that leaves a loop, the new bits are merged in under EXEC. Requires that phis are gone.
import { Builder, type Instr, Pseudo, type Reg, isVirtual } from '@gisel/core';
import type { Stop, WaveOrder } from '@gisel/core/divergence';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { isSccLive } from '../physical-operands.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import { usesWholeWave } from '../whole-wave/uses.js';

export class LaneMasks {
  private readonly b: Builder;
  private readonly merged = new Set<Reg>();

  constructor(private readonly order: WaveOrder) {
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

  /** Makes a copy change only the bits of active lanes. It is kept, since erasing one of many definitions is slow. */
  merge(copy: Instr): void {
    const { b } = this;
    const { regs, subtarget } = b.fn;
    const { exec, waveSize, laneMaskClass } = gpuOf(subtarget);
    const [and, andNot, or] = (['AND', 'ANDN2', 'OR'] as const).map((name) => Op[`S_${name}_B${waveSize}`]);
    const [to, from] = copy.regs(0);
    b.before(copy);
    const flag = isSccLive(copy.block, copy.next) ? b.copy(RC.sreg_32, R.scc) : undefined;
    const def = copy.subReg(1) ? undefined : this.origin(from);
    const constant = def && isMove(def) && def.isImm(1) ? def.imm(1) : undefined;
    if (def && (constant === 0 || constant === -1)) {
      b.replace(copy, constant === 0 ? andNot : or, [to, to, exec]);
      if (regs.useCount(def.reg(0)) === 0) def.erase();
    } else {
      const isClean = def?.block === copy.block && isComparison(def) && !usesWholeWave(b.fn);
      const bits = isClean ? from : b.insert(and, [laneMaskClass, from, exec]).setSubReg(1, copy.subReg(1)).reg(0);
      b.insert(andNot, [to, to, exec]);
      b.replace(copy, or, [to, to, bits]);
    }
    if (flag !== undefined) b.after(copy).copy(R.scc, flag);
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

/** It writes 0 for inactive lanes. */
const isComparison = ({ opcode }: Instr): boolean => opcode.name.startsWith('V_CMP_');
