// A target's physical registers. Each is a run of units; two overlap if they share one.
import { FIRST_VIRTUAL, NO_REG, type Reg } from './register.js';

/** A kind of storage that values are assigned to before selection. */
export class RegBank {
  /** @internal */
  constructor(
    readonly id: number,
    readonly name: string,
  ) {}
}

/** A run of bits within a register. It is its own operand. */
export class SubRegIndex {
  readonly kind = 'sub-register';

  /** @internal */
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
  /** The sizes of the values that patterns match in it. By default, `bits` alone. */
  readonly holds?: readonly number[];
  /** Of a spill slot, in bytes. By default, its size. */
  readonly spillAlign?: number;
  /** False for a class that only describes operands. */
  readonly allocatable?: boolean;
}

/** A set of registers that can stand for each other. */
export class RegClass {
  readonly bits: number;
  readonly bank: RegBank | undefined;
  readonly holds: readonly number[] | undefined;
  readonly spillAlign: number;
  readonly allocatable: boolean;
  private list: RegClassOptions['members'];
  private set: ReadonlySet<Reg> | undefined = undefined;
  private readonly included: (boolean | undefined)[] = [];

  /** @internal */
  constructor(
    readonly id: number,
    readonly name: string,
    options: RegClassOptions,
  ) {
    this.bits = options.bits;
    this.bank = options.bank;
    this.holds = options.holds;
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
    return (this.included[other.id] ??= this.holdsAllOf(other));
  }

  private holdsAllOf(other: RegClass): boolean {
    return other.bits === this.bits && other.members.every((reg) => this.contains(reg));
  }
}

/** The registers that a call preserves. It is its own operand. */
export class RegisterMask {
  readonly kind = 'register-mask';
  private units: ReadonlySet<number> | undefined = undefined;
  /** By register: 1 if it is preserved, -1 if not, and 0 until that is asked. */
  private verdicts: Int8Array | undefined = undefined;

  /** @internal */
  constructor(
    readonly name: string,
    private readonly file: RegisterFile,
    readonly preserved: readonly Reg[],
    /** For a convention that preserves more than C's: the mask of that one, which is all that unwinding restores. */
    readonly usual?: RegisterMask,
  ) {}

  preservesUnit(unit: number): boolean {
    return (this.units ??= new Set(this.preserved.flatMap((reg) => this.file.units(reg)))).has(unit);
  }

  preserves(reg: Reg): boolean {
    const verdicts = (this.verdicts ??= new Int8Array(this.file.limit));
    return (verdicts[reg] ||= this.file.units(reg).every((unit) => this.preservesUnit(unit)) ? 1 : -1) > 0;
  }
}

export interface RegisterOptions {
  readonly bits: number;
  /** The registers that it is made of, lowest first. They need not reach its top. */
  readonly parts?: readonly Reg[];
  /** Where it lies in a register that is allocated whole, as `al` and `eax` do in `rax`. It shares that one's units. */
  readonly within?: { readonly reg: Reg; readonly offset: number };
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

/** Registers that are numbered at once and described on demand. */
interface Series {
  readonly first: Reg;
  readonly describe: (index: number) => RegisterInfo;
}

/** Every run of `length` registers out of `count` that start at `base`, at every `step`th place. */
export interface TupleOptions {
  readonly base: Reg;
  readonly count: number;
  readonly length: number;
  readonly step: number;
  /** From the places of its first and last part after `base`. */
  assembly(from: number, to: number): string;
}

export class RegisterFile {
  readonly banks: RegBank[] = [];
  readonly classes: RegClass[] = [];
  readonly subRegIndices: SubRegIndex[] = [];
  readonly masks: RegisterMask[] = [];
  private readonly registers: (RegisterInfo | undefined)[] = [{ name: 'noreg', bits: 0 }];
  private readonly series: Series[] = [];
  private readonly tuples: (TupleOptions & { readonly first: Reg })[] = [];
  private readonly unitsByReg: (readonly number[] | undefined)[] = [[]];
  private byName: Map<string, Reg> | undefined = undefined;
  private byUnits: Map<string, Reg> | undefined = undefined;
  private readonly subRegisters: (Map<number, Reg> | undefined)[] = [];
  private readonly commonClasses = new Map<number, RegClass | undefined>();
  private readonly smallestClasses = new Map<Reg, RegClass | undefined>();

  /** Above every register. */
  get limit(): number {
    return this.registers.length;
  }

  /** Above every unit. */
  get unitLimit(): number {
    return this.firstTuple;
  }

  add(name: string, options: RegisterOptions): Reg {
    const reg = this.reserve(1);
    this.registers[reg] = uniform(name, options);
    return reg;
  }

  /** Adds `count` registers with consecutive numbers, in constant time, and returns the first. */
  addSeries(count: number, describe: (index: number) => RegisterInfo): Reg {
    return append(this.series, { first: this.reserve(count), describe }).first;
  }

  /** Adds tuples in constant time. Each is named as its parts, joined by `_`. They come after all other registers. */
  addTuples(options: TupleOptions): void {
    const { base, count, length, step } = options;
    const first = this.addSeries(Math.floor((count - length) / step) + 1, (index) => {
      const from = index * step;
      const parts = Array.from({ length }, (_, i) => base + from + i);
      const { bits, encoding } = this.info(parts[0]);
      const name = parts.map((part) => this.info(part).name).join('_');
      return { name, bits: bits * length, parts, encoding, assembly: options.assembly(from, from + length - 1) };
    });
    this.tuples.push({ ...options, first });
  }

  /** The tuple of `length` registers from `start` on, or `NO_REG`. One register is its own tuple. */
  tuple(start: Reg, length: number): Reg {
    if (length === 1) return start;
    for (const tuples of this.tuples) {
      const place = start - tuples.base;
      if (tuples.length !== length || place < 0 || place + length > tuples.count) continue;
      return place % tuples.step === 0 ? tuples.first + place / tuples.step : NO_REG;
    }
    return NO_REG;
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

  addMask(name: string, preserved: readonly Reg[], usual?: RegisterMask): RegisterMask {
    return append(this.masks, new RegisterMask(name, this, preserved, usual));
  }

  info(reg: Reg): RegisterInfo {
    return this.registers[reg] ?? this.describe(reg);
  }

  named(name: string): Reg | undefined {
    const byName = (this.byName ??= this.indexBy((reg) => this.info(reg).name));
    if (byName.has(name)) return byName.get(name);
    const parts = name.split('_');
    const tuple = this.tuple(byName.get(parts[0]) ?? NO_REG, parts.length);
    return this.info(tuple).name === name ? tuple : undefined;
  }

  /** Lowest first. A unit is numbered as the smallest register that holds it. */
  units(reg: Reg): readonly number[] {
    return (this.unitsByReg[reg] ??= this.findUnits(reg));
  }

  overlap(a: Reg, b: Reg): boolean {
    if (a === b) return true;
    const left = this.units(a);
    const right = this.units(b);
    for (let i = 0; i < left.length; i++) for (let j = 0; j < right.length; j++) if (left[i] === right[j]) return true;
    return false;
  }

  /** `NO_REG` if no register is exactly that part of `reg`. */
  subRegister(reg: Reg, index: SubRegIndex): Reg {
    if (reg >= this.firstTuple) return this.partOfTuple(reg, index);
    const known = (this.subRegisters[reg] ??= new Map());
    const key = (index.offset << 16) | index.bits;
    if (!known.has(key)) known.set(key, this.findSubRegister(reg, index));
    return known.get(key) as Reg;
  }

  /** @internal The register of a class that has `reg` as that part, or `NO_REG`. */
  superRegister(reg: Reg, index: SubRegIndex, { members }: RegClass): Reg {
    for (let i = 0; i < members.length; i++)
      if (this.overlap(members[i], reg) && this.subRegister(members[i], index) === reg) return members[i];
    return NO_REG;
  }

  private findSubRegister(reg: Reg, index: SubRegIndex): Reg {
    const { within, bits } = this.info(reg);
    if (within) {
      const isInside = index.offset + index.bits <= bits;
      return isInside ? this.withUnits(`${within.reg}@${within.offset + index.offset}`, index.bits) : NO_REG;
    }
    const inside: number[] = [];
    let offset = 0;
    for (const unit of this.units(reg)) {
      const end = offset + this.uncoveredBits(unit);
      if (index.offset >= offset && index.offset + index.bits <= end && index.bits < end - offset) {
        return this.withUnits(`${unit}@${index.offset - offset}`, index.bits);
      }
      if (offset >= index.offset && offset < index.offset + index.bits) inside.push(unit);
      offset = end;
    }
    return this.withUnits(inside.join(), index.bits);
  }

  subRegIndexAt(offset: number, bits: number): SubRegIndex | undefined {
    return this.subRegIndices.find((index) => index.offset === offset && index.bits === bits);
  }

  /** The largest class within both; of equals, the one added first. */
  commonSubClass(a: RegClass, b: RegClass): RegClass | undefined {
    if (b.includes(a)) return a;
    if (a.includes(b)) return b;
    const key = a.id * this.classes.length + b.id;
    if (!this.commonClasses.has(key)) this.commonClasses.set(key, this.largestWithin(a, b));
    return this.commonClasses.get(key);
  }

  smallestClassOf(reg: Reg): RegClass | undefined {
    if (!this.smallestClasses.has(reg)) this.smallestClasses.set(reg, this.smallestAround(reg));
    return this.smallestClasses.get(reg);
  }

  private largestWithin(a: RegClass, b: RegClass): RegClass | undefined {
    const within = this.classes.filter((each) => a.includes(each) && b.includes(each));
    return within.sort((x, y) => y.members.length - x.members.length).at(0);
  }

  private smallestAround(reg: Reg): RegClass | undefined {
    const holders = this.classes.filter((each) => each.bits === this.info(reg).bits && each.contains(reg));
    return holders.sort((x, y) => x.members.length - y.members.length).at(0);
  }

  private get firstTuple(): Reg {
    return this.tuples.at(0)?.first ?? this.limit;
  }

  private reserve(count: number): Reg {
    const first = this.limit;
    if (first + count > FIRST_VIRTUAL) throw new RangeError(`a target has at most ${FIRST_VIRTUAL - 1} registers`);
    this.registers.length = this.unitsByReg.length = first + count;
    return first;
  }

  private describe(reg: Reg): RegisterInfo {
    const series = this.series.findLast(({ first }) => first <= reg);
    if (!series || reg >= this.limit) throw new RangeError(`there is no physical register ${reg}`);
    const info = series.describe(reg - series.first);
    return (this.registers[reg] = uniform(info.name, info));
  }

  /** Leaves out tuples, which are many and are found by arithmetic. */
  private indexBy(key: (reg: Reg) => string): Map<string, Reg> {
    const index = new Map<string, Reg>();
    for (let reg = 0; reg < this.firstTuple; reg++) index.set(key(reg), reg);
    return index;
  }

  private withUnits(key: string, bits: number): Reg {
    this.byUnits ??= this.indexBy((reg) => {
      const { within, bits: size } = this.info(reg);
      return `${within ? `${within.reg}@${within.offset}` : this.units(reg).join()}:${size}`;
    });
    return this.byUnits.get(`${key}:${bits}`) ?? NO_REG;
  }

  private partOfTuple(tuple: Reg, { offset, bits }: SubRegIndex): Reg {
    const { parts = [], bits: total } = this.info(tuple);
    const size = total / parts.length;
    if (offset + bits > total) return NO_REG;
    const start = parts[Math.floor(offset / size)];
    if (bits < size) return this.withUnits(`${start}@${offset % size}`, bits);
    return offset % size === 0 ? this.tuple(start, bits / size) : NO_REG;
  }

  private findUnits(reg: Reg): readonly number[] {
    const { within } = this.info(reg);
    if (within) return this.units(within.reg);
    const units = (this.info(reg).parts ?? []).flatMap((part) => this.units(part));
    return this.uncoveredBits(reg) > 0 ? [...units, reg] : units;
  }

  private uncoveredBits(reg: Reg): number {
    const { bits, parts = [] } = this.info(reg);
    return parts.reduce((rest, part) => rest - this.info(part).bits, bits);
  }
}

/** Gives every description one shape. */
function uniform(name: string, { bits, parts, within, encoding, assembly, dwarf }: RegisterOptions): RegisterInfo {
  return { name, bits, parts, within, encoding, assembly, dwarf };
}

function append<T>(list: T[], item: T): T {
  list.push(item);
  return item;
}
