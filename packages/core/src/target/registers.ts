// A target's physical registers. Each is a run of units; two overlap if they share one.
import { FIRST_VIRTUAL, NO_REG, type Reg } from '../ir/register.js';

/** A kind of storage that values are assigned to before selection. */
export class RegBank {
  constructor(
    readonly id: number,
    readonly name: string,
  ) {}
}

/** A run of bits within a register. It is its own operand. */
export class SubRegIndex {
  readonly kind = 'sub-register';

  constructor(
    readonly name: string,
    readonly offset: number,
    readonly bits: number,
  ) {}
}

export interface RegClassOptions {
  readonly bits: number;
  /** In the order of allocation. A function is called when they are first needed. */
  readonly members: readonly Reg[] | (() => readonly Reg[]);
  readonly bank?: RegBank;
  /** Of a spill slot, in bytes. By default, its size. */
  readonly spillAlign?: number;
  /** False for a class that only describes operands. */
  readonly allocatable?: boolean;
}

/** A set of registers that can stand for each other. */
export class RegClass {
  readonly bits: number;
  readonly bank: RegBank | undefined;
  readonly spillAlign: number;
  readonly allocatable: boolean;
  private list: RegClassOptions['members'];
  private set: ReadonlySet<Reg> | undefined = undefined;
  private readonly included: (boolean | undefined)[] = [];

  constructor(
    readonly id: number,
    readonly name: string,
    options: RegClassOptions,
  ) {
    this.bits = options.bits;
    this.bank = options.bank;
    this.spillAlign = options.spillAlign ?? Math.ceil(options.bits / 8);
    this.allocatable = options.allocatable ?? true;
    this.list = options.members;
  }

  get members(): readonly Reg[] {
    if (typeof this.list === 'function') this.list = this.list();
    return this.list;
  }

  contains(reg: Reg): boolean {
    return (this.set ??= new Set(this.members)).has(reg);
  }

  /** Whether `other` is this class or a part of it. */
  includes(other: RegClass): boolean {
    if (other === this) return true;
    return (this.included[other.id] ??= other.bits === this.bits && other.members.every((reg) => this.contains(reg)));
  }
}

/** The registers that a call preserves. It is its own operand. */
export class RegisterMask {
  readonly kind = 'register-mask';
  private units: ReadonlySet<number> | undefined = undefined;

  constructor(
    readonly name: string,
    private readonly file: RegisterFile,
    readonly preserved: readonly Reg[],
  ) {}

  preservesUnit(unit: number): boolean {
    return (this.units ??= new Set(this.preserved.flatMap((reg) => this.file.units(reg)))).has(unit);
  }

  preserves(reg: Reg): boolean {
    return this.file.units(reg).every((unit) => this.preservesUnit(unit));
  }
}

export interface RegisterOptions {
  readonly bits: number;
  /** The registers that it is made of, lowest first. They need not reach its top. */
  readonly parts?: readonly Reg[];
  /** Its number in machine code. */
  readonly encoding?: number;
  /** By default, its name. */
  readonly assembly?: string;
  /** Its number in call frame information. */
  readonly dwarf?: number;
}

export interface RegisterInfo extends RegisterOptions {
  /** As MIR spells it, without the `$`. */
  readonly name: string;
}

export class RegisterFile {
  readonly banks: RegBank[] = [];
  readonly classes: RegClass[] = [];
  readonly subRegIndices: SubRegIndex[] = [];
  readonly masks: RegisterMask[] = [];
  private readonly registers: RegisterInfo[] = [{ name: 'noreg', bits: 0 }];
  private readonly unitsByReg: (readonly number[] | undefined)[] = [[]];
  private byName: Map<string, Reg> | undefined = undefined;
  private byUnits: Map<string, Reg> | undefined = undefined;
  private readonly commonClasses = new Map<number, RegClass | undefined>();
  private readonly smallestClasses = new Map<Reg, RegClass | undefined>();

  /** Above every register, and every unit. */
  get limit(): number {
    return this.registers.length;
  }

  add(name: string, options: RegisterOptions): Reg {
    if (this.limit === FIRST_VIRTUAL) throw new RangeError(`a target has at most ${FIRST_VIRTUAL - 1} registers`);
    const { bits, parts, encoding, assembly, dwarf } = options;
    this.unitsByReg.push(undefined);
    return this.registers.push({ name, bits, parts, encoding, assembly, dwarf }) - 1;
  }

  addBank(name: string): RegBank {
    return append(this.banks, new RegBank(this.banks.length, name));
  }

  addClass(name: string, options: RegClassOptions): RegClass {
    return append(this.classes, new RegClass(this.classes.length, name, options));
  }

  addSubRegIndex(name: string, offset: number, bits: number): SubRegIndex {
    return append(this.subRegIndices, new SubRegIndex(name, offset, bits));
  }

  addMask(name: string, preserved: readonly Reg[]): RegisterMask {
    return append(this.masks, new RegisterMask(name, this, preserved));
  }

  info(reg: Reg): RegisterInfo {
    return this.registers[reg];
  }

  named(name: string): Reg | undefined {
    return (this.byName ??= new Map(this.registers.map((info, reg) => [info.name, reg]))).get(name);
  }

  /** Lowest first. A unit is numbered as the smallest register that holds it. */
  units(reg: Reg): readonly number[] {
    return (this.unitsByReg[reg] ??= this.findUnits(reg));
  }

  overlap(a: Reg, b: Reg): boolean {
    const units = this.units(b);
    return a === b || this.units(a).some((unit) => units.includes(unit));
  }

  /** `NO_REG` if no register is exactly that part of `reg`. */
  subRegister(reg: Reg, index: SubRegIndex): Reg {
    const inside: number[] = [];
    let offset = 0;
    for (const unit of this.units(reg)) {
      if (offset >= index.offset && offset < index.offset + index.bits) inside.push(unit);
      offset += this.uncoveredBits(unit);
    }
    this.byUnits ??= new Map(this.registers.map((_, each) => [this.units(each).join(), each]));
    const found = this.byUnits.get(inside.join()) ?? NO_REG;
    return this.info(found).bits === index.bits ? found : NO_REG;
  }

  subRegIndexAt(offset: number, bits: number): SubRegIndex | undefined {
    return this.subRegIndices.find((index) => index.offset === offset && index.bits === bits);
  }

  /** The largest class within both; of equals, the one added first. */
  commonSubClass(a: RegClass, b: RegClass): RegClass | undefined {
    if (b.includes(a)) return a;
    if (a.includes(b)) return b;
    const key = a.id * this.classes.length + b.id;
    if (!this.commonClasses.has(key)) {
      const within = this.classes.filter((each) => a.includes(each) && b.includes(each));
      this.commonClasses.set(key, within.sort((x, y) => y.members.length - x.members.length).at(0));
    }
    return this.commonClasses.get(key);
  }

  smallestClassOf(reg: Reg): RegClass | undefined {
    if (!this.smallestClasses.has(reg)) {
      const holders = this.classes.filter((each) => each.bits === this.info(reg).bits && each.contains(reg));
      this.smallestClasses.set(reg, holders.sort((x, y) => x.members.length - y.members.length).at(0));
    }
    return this.smallestClasses.get(reg);
  }

  private findUnits(reg: Reg): number[] {
    const units = (this.info(reg).parts ?? []).flatMap((part) => this.units(part));
    return this.uncoveredBits(reg) > 0 ? [...units, reg] : units;
  }

  private uncoveredBits(reg: Reg): number {
    const { bits, parts = [] } = this.info(reg);
    return parts.reduce((rest, part) => rest - this.info(part).bits, bits);
  }
}

function append<T>(list: T[], item: T): T {
  list.push(item);
  return item;
}
