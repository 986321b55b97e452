// Whole-wave mode. The allocator takes a VGPR's inactive lanes to belong to other paths, so a value that is computed in every
// lane gets registers that it never hands out. Each such instruction is marked by a read of `whole_wave`, and the frame
// turns on all lanes around it, once no spill can come between. Requires SSA form, and that nothing moves afterwards.
import {
  Builder,
  type Instr,
  MachineFunction,
  NO_REG,
  type Pass,
  Pseudo,
  type Reg,
  RegFlag,
  isPhysical,
  isVirtual,
} from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { budgetOf } from '../frame/budget.js';
import { isVgprWord, wordsOf } from '../frame/words.js';
import { infoOf } from '../function-info.js';
import { Op } from '../instructions/index.js';
import { vgprClass } from '../register-classes.js';
import { Bank, CallMask, R, VGPRS, registers } from '../registers.js';
import { findWholeWaveSlice } from './slice.js';

const mark = (mi: Instr): Instr => mi.addReg(R.whole_wave, RegFlag.Implicit);

/** The VGPRs that are set aside, which lie above all that the function names. */
class Pool {
  readonly taken: Reg[] = [];
  private readonly busy = new Set<Reg>();
  private readonly usable: Reg[] = [];

  constructor(
    private readonly fn: MachineFunction,
    all: readonly Instr[],
  ) {
    const named = [...fn.liveIns.keys(), ...all.flatMap((mi) => mi.regs(0).filter(isPhysical))]
      .flatMap(wordsOf)
      .filter(isVgprWord);
    const calls = all.some(({ opcode }) => opcode.isCall);
    const { reserved, vgprs } = budgetOf(fn);
    for (
      let reg = named.reduce((most, word) => Math.max(most, word + 1), VGPRS.base);
      reg < VGPRS.base + vgprs;
      reg++
    ) {
      if (!reserved.includes(reg) && (!calls || CallMask.standard.preserves(reg))) this.usable.push(reg);
    }
  }

  /** A value that leaves its block keeps its registers to itself: the order of the blocks is not yet known. */
  take(regClass: RegClass, isLasting: boolean): Reg {
    const isFree = (word: Reg): boolean =>
      this.usable.includes(word) && !this.busy.has(word) && !(isLasting && this.taken.includes(word));
    const reg = vgprClass(regClass.bits)?.members.find(
      (each) => wordsOf(each).every(isFree) && (regClass.bits === 32 || (wordsOf(each)[0] - VGPRS.base) % 2 === 0),
    );
    if (reg === undefined)
      throw this.fn.error(undefined, `'${this.fn.name}' has too many values in whole-wave mode at once`);
    for (const word of wordsOf(reg)) {
      this.busy.add(word);
      if (!this.taken.includes(word)) this.taken.push(word);
    }
    return reg;
  }

  release(reg: Reg): void {
    for (const word of wordsOf(reg)) this.busy.delete(word);
  }
}

class WholeWaveLowering {
  private readonly b: Builder;
  private readonly pool: Pool;
  /** The registers of each vector result in the slice. */
  private readonly homes = new Map<Reg, Reg>();
  /** Of the results that the slice reads only in their own block: how many readers each has left. */
  private readonly readersLeft = new Map<Reg, number>();
  /** They give the rest of the function its values. */
  private readonly copiesOut: Instr[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly all: readonly Instr[],
    private readonly slice: ReadonlySet<Instr>,
  ) {
    this.b = new Builder(fn);
    this.pool = new Pool(fn, all);
  }

  run(): Reg[] {
    const { regs } = this.fn;
    const members = this.all.filter((mi) => this.slice.has(mi));
    for (const mi of members) {
      const result = this.vectorResult(mi);
      if (result === undefined) continue;
      const readers = new Set(regs.users(result).filter((user) => this.slice.has(user)));
      const isLocal = [...readers].every(({ block, opcode }) => block === mi.block && !opcode.isPhi);
      if (isLocal) this.readersLeft.set(result, readers.size);
      else this.homes.set(result, this.pool.take(this.classOf(result), true));
    }
    const carriers = members
      .filter((mi) => mi.opcode.isPhi && this.vectorResult(mi) !== undefined)
      .map((phi) => [phi, this.pool.take(this.classOf(phi.reg(0)), true)] as const);
    for (const mi of members) this.rewrite(mi, carriers.find(([phi]) => phi === mi)?.[1]);
    for (const mi of this.copiesOut) if (regs.useCount(mi.reg(0)) === 0) mi.erase();
    return this.pool.taken;
  }

  private classOf(reg: Reg): RegClass {
    return this.fn.regs.regClass(reg) as RegClass;
  }

  private vectorResult(mi: Instr): Reg | undefined {
    const result = mi.numDefs > 0 ? mi.reg(0) : NO_REG;
    return isVirtual(result) && this.classOf(result).bank === Bank.vgpr ? result : undefined;
  }

  private rewrite(mi: Instr, carrier: Reg | undefined): void {
    const { b, homes, pool, readersLeft } = this;
    const result = this.vectorResult(mi);
    const sources = new Set(mi.regs(mi.numDefs));
    if (result !== undefined && !homes.has(result)) homes.set(result, pool.take(this.classOf(result), false));
    for (let i = mi.numDefs; i < mi.numOperands; i++) {
      const home = homes.get(mi.reg(i));
      const part = mi.subReg(i);
      if (home !== undefined) mi.setReg(i, part ? registers.subRegister(home, part) : home).setSubReg(i, undefined);
    }
    if (result === undefined) {
      if (mi.regs(0).some((reg) => reg === R.exec || reg === R.exec_lo)) mark(mi);
    } else {
      const home = homes.get(result) as Reg;
      let after = mi.next;
      while (after?.opcode.isPhi) after = after.next;
      b.at(mi.block, after);
      if (carrier === undefined) this.define(mi, home);
      else this.join(mi, home, carrier);
      this.copiesOut.push(b.insert(Pseudo.COPY, [result, home]));
      if (readersLeft.get(result) === 0) pool.release(home);
    }
    for (const source of sources) {
      const left = readersLeft.get(source);
      if (left !== undefined) readersLeft.set(source, left - 1);
      if (left === 1) pool.release(homes.get(source) as Reg);
    }
  }

  /** The builder is after `mi`, and is left there. */
  private define(mi: Instr, home: Reg): void {
    const { b } = this;
    const { opcode } = mi;
    const partAt = (i: number): Reg => registers.subRegister(home, mi.object(i, 'sub-register'));
    if (opcode === Op.V_SET_INACTIVE_B32) {
      mark(moveOperand(b, home, mi, opcode.operandIndex('src1')));
      moveOperand(b, home, mi, opcode.operandIndex('src0'));
    } else if (opcode === Pseudo.REG_SEQUENCE) {
      for (let i = 1; i < mi.numOperands; i += 2) mark(moveOperand(b, partAt(i + 1), mi, i));
    } else if (opcode === Pseudo.INSERT_SUBREG) {
      mark(moveOperand(b, home, mi, 1));
      mark(moveOperand(b, partAt(3), mi, 2));
    } else {
      const { block, cursor } = b;
      for (let i = mi.numDefs; i < mi.numOperands; i++) {
        if (mi.tiedDef(i) !== 0) continue;
        mark(moveOperand(b.before(mi), home, mi, i));
        mi.setReg(i, home).setSubReg(i, undefined);
      }
      mark(mi.setReg(0, home));
      if (opcode === Op.STRICT_WWM) mi.setOpcode(Pseudo.COPY);
      b.at(block, cursor);
      return;
    }
    mi.erase();
  }

  /** Each edge fills `carrier`, so that no phi overwrites what another still has to read. */
  private join(phi: Instr, home: Reg, carrier: Reg): void {
    const { b } = this;
    const { block, cursor } = b;
    for (let i = 1; i < phi.numOperands; i += 2) {
      const from = phi.object(i + 1, 'block');
      mark(moveOperand(b.at(from, from.firstTerminator), carrier, phi, i));
    }
    phi.erase();
    mark(b.at(block, cursor).insert(Pseudo.COPY, [home, carrier]));
  }
}

/** Moves operand `i` of `mi`, which may be a constant. */
function moveOperand(b: Builder, to: Reg, mi: Instr, i: number): Instr {
  if (!mi.isReg(i)) return b.insert(Op.V_MOV_B32_e32, [to, mi.operand(i)]);
  return b
    .insert(Pseudo.COPY, [to, mi.reg(i)])
    .setSubReg(1, mi.subReg(i))
    .setRegFlag(1, RegFlag.Undef, mi.hasRegFlag(i, RegFlag.Undef));
}

export const lowerWholeWave: Pass = {
  name: 'amdgpu-whole-wave',
  run(fn) {
    if (!fn.mayContain(Op.STRICT_WWM) && !fn.mayContain(Op.V_SET_INACTIVE_B32)) return;
    const all = fn.blocks().flatMap((block) => block.instructions());
    const slice = findWholeWaveSlice(fn, all);
    infoOf(fn).wholeWaveRegisters = new WholeWaveLowering(fn, all, slice).run();
    // What is left of the two matters only to the active lanes.
    const b = new Builder(fn);
    for (const mi of all) {
      if (slice.has(mi) || (mi.opcode !== Op.STRICT_WWM && mi.opcode !== Op.V_SET_INACTIVE_B32)) continue;
      moveOperand(b.before(mi), mi.reg(0), mi, mi.opcode.operandIndex('src0'));
      mi.erase();
    }
  },
};
