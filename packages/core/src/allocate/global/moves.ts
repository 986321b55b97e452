// Simplifies moves before liveness is found, where that leaves fewer values live at once.
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { type RegClass, SubRegIndex } from '../../ir/register-file.js';
import { type Reg, isVirtual } from '../../ir/register.js';
import { isRematerializable, rematerialize } from '../../transform/rematerialize.js';
import { isMove } from './liveness.js';
import type { Tuples } from './tuples.js';

export class MoveSimplifier {
  private readonly b: Builder;
  /** Whether a register has several definitions. */
  private readonly merges = new Map<Reg, boolean>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly tuples: Tuples,
  ) {
    this.b = new Builder(fn);
  }

  run(): void {
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (isMove(mi) && !mi.subReg(0) && !mi.subReg(1) && !this.sinkConstant(mi)) this.skipReplacedPart(mi);
      }
    }
  }

  /** Builds a constant where it is wanted, in place of copying it into a phi's register or a physical one. */
  private sinkConstant(move: Instr): boolean {
    const { regs } = this.fn;
    const from = move.reg(1);
    const def = regs.def(from);
    const regClass = regs.regClass(from);
    const isConstant = def !== undefined && isRematerializable(def) && !this.isMerge(from);
    if (!isConstant || !regClass || !this.accepts(move.reg(0), regClass)) return false;
    if (def.opcode.mayLoad && regs.useCount(from) > 1) return false;
    rematerialize(this.b.before(move), def, move.reg(0));
    move.erase();
    if (regs.useCount(from) === 0) def.erase();
    return true;
  }

  private accepts(to: Reg, regClass: RegClass): boolean {
    const toClass = this.fn.regs.regClass(to);
    if (toClass) return this.isMerge(to) && regClass.includes(toClass);
    return !isVirtual(to) && regClass.contains(to) && !this.tuples.pool.isReserved(to);
  }

  private isMerge(reg: Reg): boolean {
    const isMerge = this.merges.get(reg) ?? this.fn.regs.defs(reg).length > 1;
    this.merges.set(reg, isMerge);
    return isMerge;
  }

  /** An insertion copies a tuple and then replaces a part, which would be live beside its replacement for nothing. */
  private skipReplacedPart(move: Instr): void {
    const { next } = move;
    const to = move.reg(0);
    const isOverwritten = next !== undefined && isMove(next) && next.reg(0) === to && next.reg(1) !== to;
    const replaced = isOverwritten ? next.subReg(0) : undefined;
    const regClass = this.fn.regs.regClass(to);
    if (!replaced || !regClass || this.fn.regs.regClass(move.reg(1))?.bits !== regClass.bits) return;
    const bits = regClass.bits / this.tuples.widthOf(regClass);
    if (replaced.bits < bits) return;
    for (let offset = 0; offset < regClass.bits; offset += bits) {
      if (offset >= replaced.offset && offset < replaced.offset + replaced.bits) continue;
      const part = new SubRegIndex('', offset, bits);
      this.b
        .before(move)
        .insert(Pseudo.COPY, [to, move.reg(1)])
        .setSubReg(0, part)
        .setSubReg(1, part);
    }
    move.erase();
  }
}
