// The registers that a function may be given, in the order of allocation.
import { reservedPointers } from '../contracts/frame-lowering.js';
import { preservingMask } from '../contracts/register-usage.js';
import { partOf } from '../contracts/target.js';
import type { MachineFunction } from '../ir/function.js';
import type { RegClass, RegisterFile } from '../ir/register-file.js';
import { type Reg, isPhysical } from '../ir/register.js';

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
    private readonly allows?: (reg: Reg) => boolean,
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
      (reg) =>
        !this.isReserved(reg) &&
        this.allows?.(reg) !== false &&
        !this.file.units(reg).some((unit) => this.pointerUnits.has(unit)),
    );
    const free = usable.filter((reg) => !this.needsSaving(reg));
    const order = [...free, ...usable.filter((reg) => this.needsSaving(reg))];
    const allowed = new Uint8Array(this.file.limit);
    for (const reg of order) allowed[reg] = 1;
    return { order, unsaved: free.length, allowed };
  }
}

/** In the order of size, so that those which one instruction saves stay together. */
function savedUnderConvention(fn: MachineFunction): readonly Reg[] {
  const { target } = fn.machine;
  const file = target.registers;
  const usage = partOf(target, 'registerUsage');
  const usual = usage.calleeSaved(fn);
  const results = fn.blocks().flatMap(({ last }) => (last?.opcode.isReturn ? last.regs(0).filter(isPhysical) : []));
  const exempt = [...results, ...usage.reserved(fn).filter((reg) => !target.inlineAssembly?.scratch?.includes(reg))];
  const more = (preservingMask(fn.machine, fn.symbol.callingConvention)?.preserved ?? []).filter(
    (reg) => !usual.includes(reg) && !exempt.some((other) => file.overlap(reg, other)),
  );
  return [...usual.filter((reg) => !more.some((whole) => file.overlap(reg, whole))), ...more].sort(
    (a, b) => file.info(a).bits - file.info(b).bits,
  );
}

/** What `fn` must preserve for its caller, in the order of saving. Requires that its returns be lowered. */
export function calleeSavedIn(fn: MachineFunction): readonly Reg[] {
  return preservingMask(fn.machine, fn.symbol.callingConvention)
    ? fn.get(savedUnderConvention)
    : partOf(fn.machine.target, 'registerUsage').calleeSaved(fn);
}

/** The latest pool for each number of pointers into the stack. */
const recentPools = (): (RegisterPool | undefined)[] => [];

export function registerPool(fn: MachineFunction): RegisterPool {
  const { target } = fn.machine;
  const usage = partOf(target, 'registerUsage');
  const reserved = usage.reserved(fn);
  const calleeSaved = calleeSavedIn(fn);
  const pointers = reservedPointers(fn);
  const pools = fn.subtarget.get(recentPools);
  const recent = pools[pointers.length];
  if (recent?.reserved === reserved && recent.calleeSaved === calleeSaved) return recent;
  const withOverlaps = usage.reservesOverlaps ? [...reserved, ...pointers] : pointers;
  const { subtarget } = fn;
  const allows = (reg: Reg): boolean => usage.allows?.(reg, subtarget) ?? true;
  return (pools[pointers.length] = new RegisterPool(target.registers, reserved, calleeSaved, withOverlaps, allows));
}
