// Appends a stencil's instructions to a block, with their holes filled and their registers allocated.
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import { adoptConstant } from '../ir/constant-pool.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { Instr, type Packed, packImm, packReg, unpackReg } from '../ir/instr.js';
import { SymbolRef } from '../ir/operand.js';
import type { RegisterFile } from '../ir/register-file.js';
import { NO_REG, type Reg } from '../ir/register.js';
import type { PoolConstant } from '../ir/symbols.js';
import { Unstampable } from './operation.js';
import type { Registers } from './registers.js';
import { Filling, type Hole, type RegisterHole, type Stencil, type Step } from './stencil.js';
import { Kind, Value } from './value.js';

const LOST_NOTE = new Unstampable('the target kept a note on a function that only held a stencil');

export class Stamper {
  /** The values of the next stencil's variables. The caller fills in its inputs and outputs. */
  readonly variables: Value[] = [];
  /** Where its branch goes if it is taken, and if it is not. */
  target: Block | undefined = undefined;
  otherwise: Block | undefined = undefined;
  private readonly fn: MachineFunction;
  private readonly file: RegisterFile;
  /** A stencil is done with its own objects when it ends, so all its copies share them. */
  private readonly objects = new Map<FrameObject, FrameObject>();
  private lastNotes: Stencil['notes'] | undefined = undefined;

  constructor(
    private readonly b: Builder,
    private readonly registers: Registers,
  ) {
    this.fn = b.fn;
    this.file = b.fn.machine.target.registers;
  }

  stamp(stencil: Stencil, sources: readonly Value[]): void {
    const { registers, variables } = this;
    const { steps, isRead, outputs, temporaries } = stencil;
    const serial = ++registers.stencil;
    const firstTemporary = isRead.length + outputs.length;
    for (let i = 0; i < temporaries.length; i++)
      variables[firstTemporary + i] = new Value(Kind.Register, temporaries[i], 0, 1, false);
    for (let i = firstTemporary + temporaries.length - 1; i >= 0; i--) variables[i].neededBy = serial;
    for (let i = 0; i < isRead.length; i++) if (!isRead[i]) registers.release(variables[i]);
    this.noteNeeds(stencil);

    for (let i = 0; i < steps.length; i++) {
      registers.now += 2;
      if (steps[i].opcode !== Pseudo.COPY || !this.coalesce(steps[i], stencil)) this.emit(steps[i], stencil, sources);
    }
    registers.now += 2;
    for (let i = isRead.length; i < firstTemporary; i++) {
      const output = variables[i];
      if (output.uses === 0) registers.release(output);
      else if (output.leavesBlock) registers.store(output);
    }
  }

  private noteNeeds({ hasCall, callFrameSize, frameAlign, notes }: Stencil): void {
    const { frame } = this.fn;
    frame.hasCalls ||= hasCall;
    if (frameAlign > frame.maxAlign) frame.maxAlign = frameAlign;
    if (callFrameSize >= 0) {
      frame.adjustsStack = true;
      frame.maxCallFrameSize = Math.max(frame.maxCallFrameSize ?? 0, callFrameSize);
    }
    if (notes.length === 0 || notes === this.lastNotes) return;
    for (const note of (this.lastNotes = notes)) this.fn.withhold(note, LOST_NOTE);
  }

  private emit(step: Step, stencil: Stencil, sources: readonly Value[]): void {
    const { b, registers, variables } = this;
    const { reads, writes, holes } = step;
    const { now } = registers;
    const operands = step.operands.slice();
    if (step.clobbers.length > 0) this.clobber(step, stencil);
    for (let i = 0; i < reads.length; i++) {
      const reg = registers.read(variables[reads[i].variable], reads[i].regClass);
      if (step.writesEarly) registers.occupy(reg, now + 1);
      this.fillRegister(operands, reads[i], reg);
    }
    for (let i = 0; i < reads.length; i++) if (reads[i].isLast) registers.release(variables[reads[i].variable]);
    if (step.mask) registers.spillClobbered(step.mask);
    for (let i = 0; i < holes.length; i++)
      operands[holes[i].operand] = this.fillingOf(holes[i], operands[holes[i].operand], sources);

    const mi = new Instr(step.opcode, operands, step.flags, b.block);
    for (let i = 0; i < writes.length; i++) {
      const hole = writes[i];
      const value = variables[hole.variable];
      const isNew = value.reg === NO_REG;
      if (isNew) registers.assign(value, registers.take(hole.regClass, now + 1));
      registers.occupy(value.reg, now + 1);
      value.isStored = false;
      value.def = isNew && !hole.part && !step.writesEarly ? mi : undefined;
      value.defHole = hole;
      value.defTime = now + 1;
      this.fillRegister(operands, hole, value.reg);
    }
    for (let i = 0; i < writes.length; i++) if (writes[i].isLast) registers.release(variables[writes[i].variable]);
    mi.memory = step.memory;
    mi.position = b.position;
    mi.debugLocation = b.debugLocation;
    b.block.link(mi, undefined);
    this.fn.record(mi);
  }

  private clobber({ clobbers }: Step, { hasCall }: Stencil): void {
    const { registers } = this;
    for (let i = 0; i < clobbers.length; i++)
      registers.occupy(clobbers[i].reg, registers.now + (2 * clobbers[i].span || 1));
    for (let i = 0; i < clobbers.length; i++) registers.vacate(clobbers[i].reg, hasCall);
  }

  /** Returns whether the copy is done without an instruction of its own. */
  private coalesce(step: Step, stencil: Stencil): boolean {
    const { reads, writes, clobbers, operands } = step;
    if (operands.length !== 2 || reads.length > 1) return false;
    if (writes.length === 0) return reads.length === 1 && clobbers.length === 1 && this.deliver(step, stencil);
    if (this.variables[writes[0].variable].reg !== NO_REG) return false;
    if (reads.length === 0) return this.adopt(writes[0], unpackReg(operands[1] as number), undefined);
    return reads[0].variable !== writes[0].variable && this.takeOver(writes[0], reads[0]);
  }

  /** A copy to a physical register, where the value may be already, or can be loaded or computed. */
  private deliver(step: Step, stencil: Stencil): boolean {
    const { registers } = this;
    const { variable, part, isLast } = step.reads[0];
    const { reg, span } = step.clobbers[0];
    const value = this.variables[variable];
    if (part || !registers.allows(value.regClass, reg)) return false;
    if (value.reg === NO_REG) {
      this.clobber(step, stencil);
      registers.load(value, reg);
    } else if (value.reg === reg || registers.redirect(value, reg)) {
      registers.assign(value, reg);
      registers.occupy(reg, registers.now + (2 * span || 1));
    } else return false;
    value.def = undefined;
    if (isLast) registers.release(value);
    return true;
  }

  /** The result takes the register of a source that is not needed there any more. */
  private takeOver(write: RegisterHole, read: RegisterHole): boolean {
    const { registers } = this;
    const source = this.variables[read.variable];
    const isDying = read.isLast && source.uses === 1;
    if (!isDying && !source.isStored) return false;
    const { def, defHole, defTime } = source;
    const whole = source.reg === NO_REG ? registers.read(source, read.regClass) : source.reg;
    if (!this.adopt(write, read.part ? this.file.subRegister(whole, read.part) : whole, source)) return false;
    const result = this.variables[write.variable];
    if (result.reg === whole) {
      result.def = def;
      result.defHole = defHole;
      result.defTime = defTime;
    }
    if (read.isLast) registers.release(source);
    return true;
  }

  /** Makes `reg` the result, or the part of it that is written. */
  private adopt({ variable, regClass, part, isLast }: RegisterHole, reg: Reg, owner: Value | undefined): boolean {
    const { registers } = this;
    const whole = part ? this.file.superRegister(reg, part, regClass) : reg;
    if (!registers.allows(regClass, whole) || !registers.isFree(whole, registers.now + 1, owner)) return false;
    if (owner) registers.drop(owner);
    const result = this.variables[variable];
    registers.assign(result, whole);
    result.isStored = false;
    if (isLast) registers.release(result);
    return true;
  }

  private fillRegister(operands: Packed[], { operand, part }: RegisterHole, reg: Reg): void {
    operands[operand] = packReg(part ? this.file.subRegister(reg, part) : reg, operands[operand] as number);
  }

  private fillingOf({ filling, source, scale, addend }: Hole, blank: Packed, sources: readonly Value[]): Packed {
    if (filling === Filling.Immediate) return packImm(scale * sources[source].number + addend);
    if (filling === Filling.SourceObject) return sources[source].object;
    if (filling === Filling.Target) return this.target as Block;
    if (filling === Filling.Otherwise) return this.otherwise as Block;
    if (filling === Filling.OwnObject) return this.objectLike(blank as FrameObject);
    const { symbol, offset, flag } = blank as SymbolRef;
    return new SymbolRef(
      filling === Filling.Symbol ? sources[source].symbol : adoptConstant(this.fn, symbol as PoolConstant),
      offset,
      flag,
    );
  }

  private objectLike(model: FrameObject): FrameObject {
    let object = this.objects.get(model);
    if (object) return object;
    const { frame } = this.fn;
    const { size, offset, immutable, align, type } = model;
    object = model.isFixed
      ? frame.createFixedObject(size, offset, immutable ? 'immutable' : 'mutable')
      : frame.createObject(size, align, type);
    object.aliased = model.aliased;
    this.objects.set(model, object);
    return object;
  }
}
