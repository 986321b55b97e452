// Cuts a stencil from a trial that the stages have compiled up to allocation.
import { keptControlFlow } from '../analysis/control-flow.js';
import { frameAttributes } from '../contracts/frame-attributes.js';
import { movesStackPointer } from '../contracts/frame-lowering.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import { poolEntries } from '../ir/constant-pool.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, type Packed, packReg } from '../ir/instr.js';
import type { MemOperand } from '../ir/memory.js';
import type { RegClass, RegisterFile } from '../ir/register-file.js';
import { NO_REG, type Reg, RegFlag, isPhysical, isVirtual } from '../ir/register.js';
import { isTriviallyDead } from '../ir/virtual-registers.js';
import { surveyCalls } from '../transform/call-sites.js';
import { Unstampable } from './operation.js';
import type { Immediates } from './probes.js';
import { Filling, type FixedRegister, type Hole, type RegisterHole, type Stencil, type Step } from './stencil.js';
import type { Trial } from './trial.js';

/** These say only what they could work out again. */
const DERIVED: readonly unknown[] = [keptControlFlow, frameAttributes, poolEntries];

export function cutStencil(trial: Trial, immediates: Immediates): Stencil {
  const { fn, body, inputs, outputs, parameters } = trial;
  const { frame, entry, regs } = fn;
  const changesFrame = frame.hasVariableSizedObjects || frame.frameAddressTaken || frame.returnAddressTaken;
  const isRealigned = trial.standIns.some((standIn) => standIn?.kind === 'frame-object' && standIn.align > 1);
  if (changesFrame || isRealigned || fn.numBlocks !== trial.blockCount || fn.properties.exposesReturnsTwice)
    throw new Unstampable();
  surveyCalls(fn);
  // So every stamped function has room in its frame for the arguments of its calls, and needs no markers around them.
  if (movesStackPointer(fn)) throw new Unstampable();
  const { callSetup, callTeardown } = partOf(fn.machine.target, 'frame');
  for (let mi = body.first; mi; mi = mi.next) if (mi.opcode === callSetup || mi.opcode === callTeardown) mi.erase();
  for (let mi = body.last; mi; mi = mi.prev) if (mi !== inputs && isTriviallyDead(mi)) mi.erase();

  const carried = new Set<Reg>();
  const hasPreamble = entry.first !== parameters || parameters.next !== undefined || parameters.numOperands > 0;
  for (let mi = body.first; mi && hasPreamble; mi = mi.next) {
    for (const reg of mi.regs(0)) if (regs.def(reg)?.block === entry) carried.add(reg);
  }
  for (const reg of carried) parameters.addReg(reg);
  const preamble = hasPreamble ? new Cutter(trial, immediates, entry).cut([], parameters, undefined, 0) : undefined;
  return new Cutter(trial, immediates, body).cut([...inputs.regs(0), ...carried], outputs, preamble, carried.size);
}

const allocatableUnits = ({ target: { registers } }: MachineFunction['machine']): Set<number> =>
  new Set(
    registers.classes.flatMap(({ allocatable, members }) =>
      allocatable ? members.flatMap((reg) => registers.units(reg)) : [],
    ),
  );

/** An access keeps nothing that names a part of the trial. */
const detached = (access: MemOperand): MemOperand =>
  access.base === undefined || access.base.kind === 'other'
    ? access
    : access.with({ base: undefined, offset: 0, baseAlign: access.align });

class Cutter {
  private readonly fn: MachineFunction;
  private readonly file: RegisterFile;
  private readonly variables: Reg[] = [];
  private readonly steps: Step[] = [];
  /** By variable: its latest use. */
  private readonly latest: (RegisterHole | undefined)[] = [];
  /** Each physical register that has been written, with the step that did that. Those that are live in have -1. */
  private readonly written: [FixedRegister, number][] = [];
  private readonly objects = new Set<FrameObject>();

  constructor(
    private readonly trial: Trial,
    private readonly immediates: Immediates,
    private readonly block: Block,
  ) {
    this.fn = trial.fn;
    this.file = trial.fn.machine.target.registers;
  }

  cut(inputs: readonly Reg[], end: Instr, preamble: Stencil | undefined, carried: number): Stencil {
    const { fn, block, trial, variables, latest, steps } = this;
    variables.push(...inputs);
    for (let i = 0; i < end.numOperands; i++) {
      // Each output is a variable of its own.
      if (variables.includes(end.reg(i)))
        end.setReg(i, new Builder(fn).before(end).copy(fn.regs.clone(end.reg(i)), end.reg(i)));
      variables.push(end.reg(i));
    }
    const firstTemporary = variables.length;
    const liveIns = block.liveIns.map((reg) => this.write(reg, -1));
    this.defineUndefined();
    for (let mi = block.first; mi; mi = mi.next) if (mi !== end && mi !== trial.inputs) steps.push(this.stepOf(mi));
    latest.forEach((hole, variable) => {
      if (hole && (variable < inputs.length || variable >= firstTemporary)) hole.isLast = true;
    });
    const classes = variables.map((reg) => this.classOf(reg));
    const isBody = block === trial.body;
    return {
      steps,
      isRead: inputs.map((_, i) => latest[i] !== undefined),
      outputs: classes.slice(inputs.length, firstTemporary),
      temporaries: classes.slice(firstTemporary),
      limits: isBody ? this.immediates.limits : [],
      liveIns,
      objects: [...this.objects],
      hasCall: steps.some(({ opcode }) => opcode.isCall),
      callFrameSize: fn.frame.adjustsStack ? (fn.frame.maxCallFrameSize ?? 0) : -1,
      frameAlign: fn.frame.maxAlign,
      preamble,
      carried,
      text: isBody
        ? ''
        : JSON.stringify(
            steps.map(({ opcode, operands, reads, writes }) => [
              opcode.id,
              operands.map(spell),
              [...reads, ...writes].map(({ variable }) => variable),
            ]),
          ),
      notes: fn.attachments.filter((key) => !DERIVED.includes(key)),
    };
  }

  /** Then every read has a write before it. */
  private defineUndefined(): void {
    const seen = new Set(this.variables);
    for (let mi = this.block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) {
        const reg = mi.reg(i);
        if (mi.isUse(i) && isVirtual(reg) && mi.hasRegFlag(i, RegFlag.Undef) && !seen.has(reg)) {
          new Builder(this.fn).before(mi).insert(Pseudo.IMPLICIT_DEF, [reg]);
          seen.add(reg);
        }
      }
    }
  }

  private stepOf(mi: Instr): Step {
    if (mi.opcode === Pseudo.INLINEASM) throw new Unstampable();
    const operands: Packed[] = mi.packed.slice();
    const [reads, writes]: RegisterHole[][] = [[], []];
    const holes = [...(this.immediates.holes.get(mi) ?? [])];
    const clobbers: FixedRegister[] = [];
    let mask: Step['mask'];
    let writesEarly = false;
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      const filling = this.fillingOf(mi, i);
      if (filling) holes.push(filling);
      // The block would keep the whole trial alive.
      if (mi.kind(i) === 'block') operands[i] = 0;
      mask ??= mi.objectIf(i, 'register-mask');
      writesEarly ||= mi.hasRegFlag(i, RegFlag.EarlyClobber);
      if (isPhysical(reg) && mi.isUse(i)) this.read(reg);
      if (!isVirtual(reg)) continue;
      const keepsRest = mi.isDef(i) && mi.subReg(i) !== undefined && !mi.hasRegFlag(i, RegFlag.Undef);
      operands[i] = packReg(NO_REG, mi.regFlags(i) & ~(RegFlag.Kill | (mi.isDef(i) ? RegFlag.Undef : 0)));
      if (mi.isUse(i) || keepsRest) reads.push(this.holeOf(mi, i));
    }
    for (let i = 0; i < mi.numOperands; i++) {
      if (!mi.isDef(i)) continue;
      if (isVirtual(mi.reg(i))) writes.push(this.holeOf(mi, i));
      else if (this.isAllocatable(mi.reg(i))) clobbers.push(this.write(mi.reg(i), this.steps.length));
    }
    const { opcode, flags } = mi;
    return {
      opcode,
      flags,
      memory: mi.memory.map(detached),
      operands,
      reads,
      writes,
      holes,
      clobbers,
      mask,
      writesEarly,
    };
  }

  private holeOf(mi: Instr, operand: number): RegisterHole {
    const reg = mi.reg(operand);
    const known = this.variables.indexOf(reg);
    const variable = known < 0 ? this.variables.push(reg) - 1 : known;
    return (this.latest[variable] = {
      operand,
      variable,
      regClass: this.classOf(reg),
      part: mi.subReg(operand),
      isLast: false,
    });
  }

  private fillingOf(mi: Instr, operand: number): Hole | undefined {
    const hole = (filling: Filling, source = 0): Hole => ({ filling, operand, source, scale: 0, addend: 0 });
    const [block, object, symbol] = [
      mi.objectIf(operand, 'block'),
      mi.objectIf(operand, 'frame-object'),
      mi.objectIf(operand, 'symbol')?.symbol,
    ];
    const exit = block && this.trial.fillingOf(block);
    if (exit !== undefined) return hole(exit);
    if (!(block ?? object ?? symbol) || symbol?.kind === 'external') return undefined;
    const source = this.trial.standIns.indexOf(block ?? object ?? symbol);
    if (source >= 0) return hole(object ? Filling.SourceObject : Filling.Symbol, source);
    if (symbol?.kind === 'pool-constant') return hole(Filling.PoolConstant);
    if (!object) throw new Unstampable();
    this.objects.add(object);
    return hole(Filling.OwnObject);
  }

  /** It is not known yet whether the function needs these two pointers. */
  private isAllocatable(reg: Reg): boolean {
    const { machine } = this.fn;
    const { framePointer, basePointer } = partOf(machine.target, 'frame');
    if (this.file.overlap(reg, framePointer) || this.file.overlap(reg, basePointer)) throw new Unstampable();
    return this.file.units(reg).some((unit) => machine.get(allocatableUnits).has(unit));
  }

  private write(reg: Reg, step: number): FixedRegister {
    const fixed = { reg, span: 0 };
    this.written.push([fixed, step]);
    return fixed;
  }

  private read(reg: Reg): void {
    for (const [fixed, step] of this.written.toReversed()) {
      if (!this.file.overlap(fixed.reg, reg)) continue;
      fixed.span = this.steps.length - step;
      if (this.file.units(reg).every((unit) => this.file.units(fixed.reg).includes(unit))) return;
    }
  }

  private classOf(reg: Reg): RegClass {
    const regClass = this.fn.regs.regClass(reg);
    if (!regClass) throw new Unstampable();
    return regClass;
  }
}

function spell(operand: Packed): string {
  if (typeof operand !== 'object') return String(operand);
  return operand.kind === 'symbol' && operand.symbol.kind === 'external'
    ? `${operand.symbol.name}${operand.offset}${operand.flag ?? ''}`
    : operand.kind;
}
