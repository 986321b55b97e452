// What an instruction may be moved past, and which may be reused, generic and selected alike. Passes ask here, and do
// not read the traits of opcodes for themselves.
import { hintsOf } from '../contracts/optimize-hints.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo, sharedOpcodes } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { MemFlag } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegClass } from '../ir/register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag, isPhysical } from '../ir/register.js';
import { type AmbientRegisters, ambientRegistersOf } from './ambient.js';
import { flagsDef, setsLiveFlags } from './flags.js';

/** What ties an instruction to its place, apart from its registers. */
export enum Constraint {
  /** It only computes values from values. */
  None,
  /** It keeps its order among those that have a constraint. */
  Ordered,
  /** Nothing passes it. */
  Barrier,
}

export function constraintOf(mi: Instr): Constraint {
  const { opcode } = mi;
  const mayJump = opcode === Pseudo.INLINEASM && mi.next?.opcode === Pseudo.INLINEASM_EDGES;
  if (opcode.isCall || opcode.isTerminator || mayJump) return Constraint.Barrier;
  const isMarker = opcode.isMeta && opcode !== Pseudo.IMPLICIT_DEF;
  // It may fill a register for a call that does not list it.
  const fillsPhysical = opcode === Pseudo.COPY && isPhysical(mi.reg(0));
  const readsWhatChanges = opcode.mayLoad && !accessHas(mi, MemFlag.Invariant);
  const isOrdered = !opcode.isRemovable || opcode.isConvergent || isMarker || fillsPhysical || readsWhatChanges;
  return isOrdered ? Constraint.Ordered : Constraint.None;
}

const mayChangeMemory = ({ opcode }: Instr): boolean => opcode.mayStore || opcode.isCall || opcode.hasSideEffects;

/** No load passes what may change memory, or a volatile or atomic access. */
const stopsLoads = (mi: Instr): boolean => mayChangeMemory(mi) || !mi.hasSimpleAccesses;

export const touchesMemory = (mi: Instr): boolean => mayChangeMemory(mi) || mi.memory.length > 0;

/** Whether generic `mi` may do its work at `place`, which it dominates. A load passes at most `limit` instructions. */
export function mayMoveDownTo(mi: Instr, place: Instr, limit: number, isInTheWay = stopsLoads): boolean {
  const { opcode } = mi;
  if (mayChangeMemory(mi)) return false;
  if (!opcode.mayLoad) return !opcode.isConvergent || mi.block === place.block;
  if (mi.block !== place.block || !mi.mem.isSimple) return false;
  let between = mi.next;
  for (let left = limit; between && between !== place && left > 0; between = between.next) {
    if (isInTheWay(between)) return false;
    if (!between.opcode.isDebug) left--;
  }
  return between === place;
}

/** It computes one value from others, and touches no physical register that changes within a block but dead flags. */
export function mayMoveInBlock(mi: Instr): boolean {
  const { opcode } = mi;
  if (constraintOf(mi) !== Constraint.None || opcode.mayLoad || opcode.isPhi || opcode.raisesFloatExceptions)
    return false;
  const usage = mi.fn.machine.target.registerUsage;
  for (let i = 1; i < mi.numOperands; i++) {
    const reg = mi.reg(i);
    if (i === flagsDef(mi) && !setsLiveFlags(mi)) continue;
    if (mi.isDef(i) || (isPhysical(reg) && reg !== usage?.lanes?.mask && !usage?.constants?.includes(reg)))
      return false;
  }
  return true;
}

/** How far it may go between blocks. */
export enum Mobility {
  /** It has an effect, or its result depends on where it stands. */
  Fixed,
  /** Its result depends on its operands and on the ambient registers. */
  Ambient,
  /** Its result depends on its operands alone. */
  Free,
}

/** A value in a class with fewer registers than this, such as an accumulator, must not be kept for long. */
const FEWEST_TO_KEEP = 4;
/** How far to look for the next read or write of a physical register. */
const LOOK_AHEAD = 16;

const isBetween = ({ id }: Opcode, first: Opcode, last: Opcode): boolean => id >= first.id && id <= last.id;

/** Generic instructions and copies do not list what they will read once selected. These need no float mode. */
const ignoresMode = (opcode: Opcode): boolean =>
  isBetween(opcode, G.IMPLICIT_DEF, G.INTTOPTR) ||
  isBetween(opcode, G.MERGE_VALUES, G.SHUFFLE_VECTOR) ||
  isBetween(opcode, G.PTR_ADD, G.ZEXTLOAD);

export const isScarce = (regClass: RegClass | undefined): regClass is RegClass =>
  regClass !== undefined && (!regClass.allocatable || regClass.members.length < FEWEST_TO_KEEP);

const accessHas = (mi: Instr, flag: MemFlag): boolean =>
  mi.memory.length === 1 && mi.memory[0].isSimple && mi.memory[0].has(flag);

export function writesPhysical(mi: Instr): boolean {
  for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i) && isPhysical(mi.reg(i))) return true;
  return false;
}

export class Movement {
  private readonly ambient: AmbientRegisters;
  private readonly constants: readonly Reg[];
  /** Some instruction writes an ambient register. Where none does, nothing is `Ambient`. */
  private readonly ambientVaries: boolean;

  constructor(private readonly fn: MachineFunction) {
    this.ambient = ambientRegistersOf(fn);
    this.constants = fn.machine.target.registerUsage?.constants ?? [];
    this.ambientVaries = !this.ambient.isEmpty && this.findAmbientWrite();
  }

  of(mi: Instr): Mobility {
    const { opcode } = mi;
    if (constraintOf(mi) !== Constraint.None || opcode.isPhi || opcode.isMeta) return Mobility.Fixed;
    if (mi.numOperands === 0 || !mi.isDef(0)) return Mobility.Fixed;
    let readsAmbient =
      this.ambientVaries && (opcode.isGeneric || opcode.id < sharedOpcodes.length) && !ignoresMode(opcode);
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (reg === NO_REG) continue;
      if (mi.isDef(i)) {
        const isPlain = reg >= FIRST_VIRTUAL ? !mi.subReg(i) : i > 0 && mi.hasRegFlag(i, RegFlag.Dead);
        if (!isPlain) return Mobility.Fixed;
      } else if (reg < FIRST_VIRTUAL && !this.constants.includes(reg)) {
        if (!this.ambient.has(reg)) return Mobility.Fixed;
        readsAmbient = this.ambientVaries;
      }
    }
    return readsAmbient ? Mobility.Ambient : Mobility.Free;
  }

  /** Whether it may go to another block, and nothing is lost by keeping its sources or its one result for longer. */
  mayLeaveBlock(mi: Instr): boolean {
    if (this.of(mi) !== Mobility.Free || mi.numDefs !== 1 || hintsOf(this.fn).seesOtherLanes?.(mi)) return false;
    if (mi.opcode.mayLoad && !accessHas(mi, MemFlag.Dereferenceable)) return false;
    for (let i = 0; i < mi.numOperands; i++) if (isScarce(this.fn.regs.regClass(mi.reg(i)))) return false;
    return true;
  }

  writesAmbient(mi: Instr): boolean {
    return this.ambientVaries && this.hasAmbientDef(mi);
  }

  /** Whether the physical registers that `mi` writes by the way hold nothing before `cursor`, or at the block's end. */
  fitsAt(mi: Instr, block: Block, cursor: Instr | undefined): boolean {
    for (let i = 1; i < mi.numOperands; i++) {
      if (mi.isDef(i) && isPhysical(mi.reg(i)) && this.mayBeLive(mi.reg(i), block, cursor)) return false;
    }
    return true;
  }

  private hasAmbientDef(mi: Instr): boolean {
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.isDef(i) && isPhysical(mi.reg(i)) && this.ambient.has(mi.reg(i))) return true;
    }
    return false;
  }

  private findAmbientWrite(): boolean {
    for (let block = this.fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) if (this.hasAmbientDef(mi)) return true;
    }
    return false;
  }

  private mayBeLive(reg: Reg, block: Block, cursor: Instr | undefined): boolean {
    const { registers } = this.fn.machine.target;
    for (let mi = cursor, left = LOOK_AHEAD; mi; mi = mi.next) {
      if (left-- === 0) return true;
      let isOverwritten = false;
      for (let i = 0; i < mi.numOperands; i++) {
        if (!isPhysical(mi.reg(i))) continue;
        if (mi.isDef(i)) isOverwritten ||= mi.reg(i) === reg;
        else if (registers.overlap(mi.reg(i), reg)) return true;
      }
      if (isOverwritten) return false;
    }
    return block.successors.some(({ liveIns }) => liveIns.some((live) => registers.overlap(live, reg)));
  }
}

/** Whether the only reader of its result is a move, which the instruction replaces for free if it stays beside it. */
export function onlyFeedsMove(mi: Instr): boolean {
  const { regs } = mi.fn;
  if (!regs.hasOneUse(mi.reg(0))) return false;
  const [user] = regs.users(mi.reg(0));
  return user.opcode.isPhi || (user.opcode === Pseudo.COPY && isPhysical(user.reg(0)));
}
