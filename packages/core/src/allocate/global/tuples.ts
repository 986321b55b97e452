// The parts of registers and of their classes.
import { type RegisterPool, registerPool } from '../../analysis/register-pool.js';
import type { RegisterUsage } from '../../contracts/register-usage.js';
import { partOf } from '../../contracts/target.js';
import type { MachineFunction } from '../../ir/function.js';
import { type RegClass, type RegisterFile, SubRegIndex } from '../../ir/register-file.js';
import { NO_REG, type Reg } from '../../ir/register.js';

/** Saving a copy is not worth confining a value to a class of fewer registers. */
const ROOMY = 8;

const tuplesByPool = new WeakMap<RegisterPool, Tuples>();

/** What it has worked out holds for every function with the same registers on offer. */
export class Tuples {
  private readonly widths: (number | undefined)[] = [];
  private readonly hosts = new Map<number, RegClass | undefined>();

  private constructor(
    readonly file: RegisterFile,
    readonly pool: RegisterPool,
    readonly usage: RegisterUsage,
  ) {}

  static of(fn: MachineFunction): Tuples {
    const { target } = fn.machine;
    const pool = registerPool(fn);
    const tuples = tuplesByPool.get(pool) ?? new Tuples(target.registers, pool, partOf(target, 'registerUsage'));
    tuplesByPool.set(pool, tuples);
    return tuples;
  }

  /** How many subranges a value of the class has. */
  widthOf(regClass: RegClass): number {
    return (this.widths[regClass.id] ??= Math.ceil(regClass.bits / (this.partClass(regClass, 1) ?? regClass).bits));
  }

  partClass(regClass: RegClass, count: number): RegClass | undefined {
    return this.usage.partClass?.(regClass, count);
  }

  /** `NO_REG` if no register is that part of `reg`, which has `total` bits. */
  part(reg: Reg, total: number, offset: number, bits: number): Reg {
    if (bits === total) return reg;
    const { file } = this;
    const units = file.units(reg);
    const unitBits = total / units.length;
    if (offset % unitBits === 0 && bits % unitBits === 0) {
      const found = file.tuple(units[offset / unitBits], bits / unitBits);
      if (found !== NO_REG && file.info(found).bits === bits) return found;
    }
    return file.subRegister(reg, new SubRegIndex('', offset, bits));
  }

  /** `reg` lies within a register that is allocated whole, so that writing either begins the life of both. */
  sharesUnit(reg: Reg): boolean {
    return this.file.info(reg).within !== undefined && !this.usage.partClass;
  }

  /** The register of `bits` that has `reg` at `offset` and shares its unit, or `NO_REG`. */
  enclosing(reg: Reg, offset: number, bits: number): Reg {
    const { within } = this.file.info(reg);
    if (within?.offset !== offset || !this.sharesUnit(reg)) return NO_REG;
    return this.part(within.reg, this.file.info(within.reg).bits, 0, bits);
  }

  /** The class for a value of `outer` that holds one of `inner` from its subrange `first` on. */
  hostClass(outer: RegClass, inner: RegClass, first: number): RegClass | undefined {
    if (outer === inner) return outer;
    const { length } = this.file.classes;
    const key = (first * length + outer.id) * length + inner.id;
    if (!this.hosts.has(key)) this.hosts.set(key, this.findHostClass(outer, inner, first));
    return this.hosts.get(key);
  }

  private findHostClass(outer: RegClass, inner: RegClass, first: number): RegClass | undefined {
    const { pool } = this;
    const width = this.widthOf(outer);
    if (outer.bits === inner.bits) {
      const common = width === this.widthOf(inner) ? this.file.commonSubClass(outer, inner) : undefined;
      return common && pool.candidates(common).order.length >= ROOMY ? common : undefined;
    }
    const offset = (first * outer.bits) / width;
    const { allowed } = pool.candidates(inner);
    const holds = (host: RegClass): boolean =>
      pool.candidates(host).order.every((reg) => allowed[this.part(reg, host.bits, offset, inner.bits)] === 1);
    if (holds(outer)) return outer;
    const plain = this.partClass(outer, width);
    return plain && outer.includes(plain) && holds(plain) ? plain : undefined;
  }
}
