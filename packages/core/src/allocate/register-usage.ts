// What a target tells allocators about its registers, and the orders of allocation that follow from it.
import { framePointers } from '../frame/frame-lowering.js';
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import type { RegClass, RegisterFile } from '../target/registers.js';
import { partOf } from '../target/target.js';

/**
 * For a processor that runs many threads in step, each in a lane of its registers, under a mask. Only terminators
 * may change the mask, each lane's path must be a path of the graph, and each loop must have a preheader. Code for a
 * per-lane value is then only added beside an instruction that names it, or at the end of a preheader.
 */
export interface LaneMasking {
  /** Reading it implicitly does not keep a per-lane constant from being made again. */
  readonly mask: Reg;
  /** A write to such a register leaves the lanes that are off as they were. */
  isPerLane(regClass: RegClass): boolean;
}

/** Lists should be the same array from one function to the next: tables are built anew whenever one is not. */
export interface RegisterUsage {
  /** Never allocated, and always taken to hold a value. Core adds the pointers into the stack. */
  reserved(fn: MachineFunction): readonly Reg[];
  /** Nor is any register that overlaps a reserved one allocated. */
  readonly reservesOverlaps?: boolean;
  /** Reserved registers whose value never changes. What is computed from them alone can be repeated, not spilled. */
  readonly constants?: readonly Reg[];
  /** What `fn` must preserve for its caller, in the order of saving. */
  calleeSaved(fn: MachineFunction): readonly Reg[];
  /** Builds a move between physical registers. Returns false if there is none between those two. */
  copy(b: Builder, to: Reg, from: Reg): boolean;
  /** Builds one instruction that stores `reg`. Core adds its memory operand. */
  spill(b: Builder, reg: Reg, regClass: RegClass, slot: FrameObject): Instr;
  reload(b: Builder, reg: Reg, regClass: RegClass, slot: FrameObject): Instr;
  /**
   * The class of `count` neighbouring units of a register of `regClass`. Where there is one for a single unit, the
   * parts of a tuple live, are coalesced and are spilled each on its own.
   */
  partClass?(regClass: RegClass, count: number): RegClass | undefined;
  /** The register that result `i` of `mi` had best get, or `NO_REG`. */
  hint?(mi: Instr, i: number): Reg;
  readonly lanes?: LaneMasking;
}

/** The registers that one class may be given. */
export interface Candidates {
  readonly order: readonly Reg[];
  /** How many need no saving. They come first. */
  readonly unsaved: number;
  /** By register: 1 for each of `order`. */
  readonly allowed: Uint8Array;
}

/** The registers that are on offer in a function. */
export class RegisterPool {
  private readonly reservedRegs: Uint8Array;
  private readonly pointerUnits: ReadonlySet<number>;
  private readonly savedUnits: ReadonlySet<number>;
  private readonly byClass: (Candidates | undefined)[] = [];

  constructor(
    private readonly file: RegisterFile,
    readonly reserved: readonly Reg[],
    readonly calleeSaved: readonly Reg[],
    pointers: readonly Reg[],
  ) {
    this.reservedRegs = new Uint8Array(file.limit);
    for (const reg of [...reserved, ...pointers]) this.reservedRegs[reg] = 1;
    this.pointerUnits = new Set(pointers.flatMap((reg) => file.units(reg)));
    this.savedUnits = new Set(calleeSaved.flatMap((reg) => file.units(reg)));
  }

  isReserved(reg: Reg): boolean {
    return this.reservedRegs[reg] === 1;
  }

  /** Writing it obliges the function to save something. */
  needsSaving(reg: Reg): boolean {
    return this.file.units(reg).some((unit) => this.savedUnits.has(unit));
  }

  candidates(regClass: RegClass): Candidates {
    return (this.byClass[regClass.id] ??= this.findCandidates(regClass));
  }

  private findCandidates({ members }: RegClass): Candidates {
    const usable = members.filter(
      (reg) => !this.isReserved(reg) && !this.file.units(reg).some((unit) => this.pointerUnits.has(unit)),
    );
    const free = usable.filter((reg) => !this.needsSaving(reg));
    const order = [...free, ...usable.filter((reg) => this.needsSaving(reg))];
    const allowed = new Uint8Array(this.file.limit);
    for (const reg of order) allowed[reg] = 1;
    return { order, unsaved: free.length, allowed };
  }
}

/** The latest pool for each number of pointers into the stack. */
const recentPools = (): (RegisterPool | undefined)[] => [];

export function registerPool(fn: MachineFunction): RegisterPool {
  const { target } = fn.machine;
  const usage = partOf(target, 'registerUsage');
  const reserved = usage.reserved(fn);
  const calleeSaved = usage.calleeSaved(fn);
  const pointers = framePointers(fn);
  const pools = fn.subtarget.get(recentPools);
  const recent = pools[pointers.length];
  if (recent?.reserved === reserved && recent.calleeSaved === calleeSaved) return recent;
  const withOverlaps = usage.reservesOverlaps ? [...reserved, ...pointers] : pointers;
  return (pools[pointers.length] = new RegisterPool(target.registers, reserved, calleeSaved, withOverlaps));
}
