// Proves that an allocation reads the values that the function read before it, on every path.
//
// It walks backwards with equations, each of the form "this place holds this name" (Rideau and Leroy). A name is one
// unit's worth of a register of the original code. A place is a register unit, a unit's worth of a spill slot, or a
// constant. A source adds an equation; a move, spill, reload or rematerialization passes it to another place; a copy of
// the original code passes it to another name; and the definition of the name, in that place, satisfies it. Any other
// write to the place or the name is a fault. It uses none of the allocator's analyses.
import { flagsDef } from '../analysis/flags.js';
import { postOrder } from '../analysis/order.js';
import { type RegisterPool, registerPool } from '../analysis/register-pool.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass, RegisterFile } from '../ir/register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag, isVirtual, virtualIndex } from '../ir/register.js';
import { numberIn } from '../support/maps.js';
import { formWithoutFlags } from '../transform/forms.js';
import { isRematerializable } from '../transform/rematerialize.js';
import { Equations } from './equations.js';

/** Above the number of units in any register. */
const LANES = 64;
const NONE: readonly number[] = [];

/** A register operand as it was before allocation. */
interface Use {
  readonly index: number;
  readonly names: readonly number[];
  readonly reads: boolean;
  readonly writes: boolean;
  /** The names that it leaves without a value. */
  readonly undefines: readonly number[];
  /** What its register must belong to. */
  readonly regClass: RegClass | undefined;
}

interface Original {
  readonly mi: Instr;
  readonly uses: readonly Use[];
  readonly isCopy: boolean;
  /** A copy between registers whose units do not correspond, as from an integer to a double. */
  readonly isConversion: boolean;
  /** The places of its result, if that is a constant. */
  readonly constant: readonly number[] | undefined;
}

/** An operand that has become the address of a spill slot, which the instruction's last memory operand names. */
interface FoldedOperand {
  /** Its index before allocation, and that of the tied source that went with it, or -1. */
  readonly operand: number;
  readonly tied: number;
  /** How many operands the address has. */
  readonly width: number;
}

/** Make it before allocation, and call `check` afterwards. */
export class AllocationChecker {
  private readonly file: RegisterFile;
  private readonly pool: RegisterPool;
  private readonly originals = new Map<Block, Original[]>();
  private readonly known = new Set<Instr>();
  /** The names that some instruction writes. A tuple may have parts that none does. */
  private readonly written = new Set<number>();
  private readonly numbers = new Map<unknown, number>();
  private readonly folds = new Map<Instr, FoldedOperand>();
  /** Rematerializations that have become stores, with the places of their constants. */
  private readonly storedConstants = new Map<Instr, readonly number[]>();
  private equations = new Equations();

  constructor(private readonly fn: MachineFunction) {
    this.file = fn.machine.target.registers;
    this.pool = registerPool(fn);
    for (const block of fn.blocks()) {
      const code = block.instructions().filter((mi) => !mi.opcode.isDebug);
      for (const mi of code) this.known.add(mi);
      this.originals.set(
        block,
        code.map((mi) => this.record(mi)),
      );
    }
  }

  /** To be called before `mi` changes. */
  expectFold(mi: Instr, fold: FoldedOperand): void {
    this.folds.set(mi, fold);
    if (!this.known.has(mi) && isRematerializable(mi))
      this.storedConstants.set(mi, this.constant(mi, this.unitsOf(mi, 0)));
  }

  /** Throws at the first fault. */
  check(): void {
    const order = postOrder(this.fn);
    /** At the end of each block: all equations so far, and those that have yet to go through it. */
    const seen = new Map(order.map((block) => [block, new Equations()]));
    const pending = new Map(order.map((block) => [block, new Equations()]));
    for (let isFirst = true; pending.size > 0; isFirst = false) {
      for (const block of order) {
        const equations = pending.get(block);
        if (!equations) continue;
        pending.delete(block);
        this.equations = equations;
        this.walk(block, isFirst);
        this.checkEntry(block);
        if (isFirst) this.checkLanes(block);
        for (const from of block.predecessors) {
          equations.forEach((place, name) => {
            if (!seen.get(from)?.add(place, name)) return;
            const waiting = pending.get(from) ?? new Equations();
            pending.set(from, waiting);
            waiting.add(place, name);
          });
        }
      }
    }
  }

  private record(mi: Instr): Original {
    const uses: Use[] = [];
    let splitsUnit = false;
    for (let index = 0; index < mi.numOperands; index++) {
      const reg = mi.reg(index);
      if (reg === NO_REG || (!isVirtual(reg) && this.pool.isReserved(reg))) continue;
      const regClass = this.fn.regs.regClass(reg);
      const whole = isVirtual(reg) ? (regClass?.members[0] ?? NO_REG) : reg;
      const part = mi.subReg(index);
      const piece = part ? this.file.subRegister(whole, part) : whole;
      const units = this.file.units(whole);
      const all = isVirtual(reg) ? units.map((_, lane) => reg * LANES + lane) : units;
      const names = this.file.units(piece).map((unit) => all[units.indexOf(unit)]);
      const writes = mi.isDef(index);
      const isUndefined = mi.hasRegFlag(index, RegFlag.Undef);
      const isNarrow = part !== undefined && this.file.info(piece).within !== undefined;
      splitsUnit ||= isNarrow;
      if (writes) for (const name of names) this.written.add(name);
      let undefines = writes && isUndefined ? all.filter((name) => !names.includes(name)) : NONE;
      if (mi.opcode === Pseudo.IMPLICIT_DEF) undefines = [...undefines, ...names];
      const reads = !isUndefined && (!writes || isNarrow);
      uses.push({ index, names, reads, writes, undefines, regClass: part ? undefined : regClass });
    }
    const isMove = mi.opcode === Pseudo.COPY && mi.numOperands === 2 && uses.length === 2 && !splitsUnit;
    const isCopy = isMove && uses[1].reads && uses[0].names.length === uses[1].names.length;
    const hasOneResult = uses.length === (flagsDef(mi) >= 0 ? 2 : 1);
    const constant = hasOneResult && isRematerializable(mi) ? this.constant(mi, uses[0].names) : undefined;
    return { mi, uses, isCopy, isConversion: isMove && uses[1].reads && !isCopy, constant };
  }

  /** Instructions that the allocator erased still act on names, right after the last one before them that it kept. */
  private walk(block: Block, addsEquations: boolean): void {
    let cursor = block.last;
    const passAdded = (): void => {
      for (; cursor && !this.known.has(cursor); cursor = cursor.prev) if (!cursor.opcode.isDebug) this.added(cursor);
    };
    for (const original of (this.originals.get(block) ?? []).toReversed()) {
      const { mi } = original;
      passAdded();
      if (!mi.erased) {
        if (cursor !== mi) throw this.fault(mi, `${mi.opcode.name} has been moved`);
        cursor = mi.prev;
        if (addsEquations) this.checkConstraints(original);
      }
      this.step(original, addsEquations);
    }
    passAdded();
  }

  private step({ mi, uses, isCopy, isConversion, constant }: Original, addsEquations: boolean): void {
    const { equations } = this;
    for (const { undefines } of uses) for (const name of undefines) equations.takeName(name);
    if (isCopy) {
      if (!mi.erased) equations.move(this.unitsOf(mi, 0), this.unitsOf(mi, 1));
      equations.rename(uses[0].names, uses[1].names);
      for (const name of uses[1].names) if (!this.hasValue(name)) equations.takeName(name);
    } else if (constant && !this.folds.has(mi)) {
      if (!mi.erased) equations.move(this.unitsOf(mi, 0), constant);
      uses[0].names.forEach((name, lane) => this.define(mi, name, constant[lane]));
    } else if (mi.erased) throw this.fault(mi, `${mi.opcode.name} has been erased`);
    else {
      if (isConversion && !this.folds.has(mi)) this.convert(mi, uses);
      this.compute(mi, uses, addsEquations);
    }
  }

  /** Two conversions of one value may share a register. Each unit of a result stands for the first of its source. */
  private convert(mi: Instr, [result, source]: readonly Use[]): void {
    const [to, [from], [name]] = [this.unitsOf(mi, 0), this.unitsOf(mi, 1), source.names];
    this.equations.move(
      to,
      to.map(() => from),
    );
    this.equations.rename(
      result.names,
      result.names.map(() => name),
    );
    if (!this.hasValue(name)) this.equations.takeName(name);
  }

  private compute(mi: Instr, uses: readonly Use[], addsEquations: boolean): void {
    for (const use of uses) {
      if (!use.writes) continue;
      const places = this.placesOf(mi, use);
      use.names.forEach((name, lane) => this.define(mi, name, places[lane]));
      if (this.indexNow(mi, use.index) < 0) for (const place of places) this.overwrite(mi, place);
    }
    this.clobber(mi, 0);
    for (const use of addsEquations ? uses : []) {
      const places = use.reads ? this.placesOf(mi, use) : NONE;
      use.names.forEach((name, lane) => use.reads && this.hasValue(name) && this.equations.add(places[lane], name));
    }
  }

  /** Where an original operand is now, or -1 if it is in a spill slot. */
  private indexNow(mi: Instr, index: number): number {
    const fold = this.folds.get(mi);
    if (!fold || index < fold.operand) return index;
    if (index === fold.operand || index === fold.tied) return -1;
    return index + fold.width - (fold.tied >= 0 && index > fold.tied ? 2 : 1);
  }

  private placesOf(mi: Instr, { index, names }: Use): readonly number[] {
    const now = this.indexNow(mi, index);
    return now < 0 ? this.placesIn(mi.memory.at(-1)?.base, names) : this.unitsOf(mi, now);
  }

  private hasValue(name: number): boolean {
    return name < FIRST_VIRTUAL || this.written.has(name);
  }

  private define(mi: Instr, name: number, place: number): void {
    const wrong = this.equations.takeName(name).find((each) => each !== place);
    if (wrong === undefined) return;
    throw this.fault(mi, `${this.nameOf(name)} is read from ${this.placeOf(wrong)}, which its value does not reach`);
  }

  /** Nothing may be expected of what `mi` writes, from operand `first` on. */
  private clobber(mi: Instr, first: number): void {
    for (let i = first; i < mi.numOperands; i++) {
      const mask = mi.objectIf(i, 'register-mask');
      const written = mi.isDef(i) ? this.unitsOf(mi, i) : NONE;
      for (const unit of mask ? [...this.equations.units].filter((each) => !mask.preservesUnit(each)) : written) {
        this.overwrite(mi, unit);
      }
    }
  }

  private overwrite(mi: Instr, place: number): void {
    // Where the original code read a register after a call had spoilt it, that is no fault of the allocation.
    const lost = this.equations.takePlace(place).find((name) => name !== place || !this.known.has(mi));
    if (lost === undefined) return;
    throw this.fault(mi, `${mi.opcode.name} overwrites ${this.placeOf(place)} while it holds ${this.nameOf(lost)}`);
  }

  private added(mi: Instr): void {
    const slot = mi.memory.at(0)?.base;
    const units = this.unitsOf(mi, mi.regs(0).findIndex(Boolean));
    this.clobber(mi, 1);
    const stored = this.storedConstants.get(mi);
    if (stored) this.equations.move(this.placesIn(slot, stored), stored);
    else if (isRematerializable(mi)) this.equations.move(units, this.constant(mi, units));
    else if (slot && mi.opcode.mayStore) this.equations.move(this.placesIn(slot, units), units);
    else if (slot) this.equations.move(units, this.placesIn(slot, units));
    else if (mi.opcode === Pseudo.COPY) this.equations.move(units, this.unitsOf(mi, 1));
    else throw this.fault(mi, `${mi.opcode.name} has been added, and is no move, spill, reload or constant`);
  }

  private checkConstraints({ mi, uses: before }: Original): void {
    const uses = before
      .map((use) => ({ ...use, index: this.indexNow(mi, use.index) }))
      .filter(({ index }) => index >= 0);
    for (const { index, regClass, reads } of uses) {
      const reg = mi.reg(index);
      const fault = (what: string): Error => this.fault(mi, `operand ${index} of ${mi.opcode.name} ${what}`);
      if (isVirtual(reg)) throw fault('has no register');
      if (regClass && !this.pool.candidates(regClass).allowed[reg]) throw fault(`is no free ${regClass.name}`);
      const tied = mi.tiedDef(index);
      if (tied >= 0 && mi.reg(tied) !== reg) throw fault('differs from the result that it is tied to');
      for (const other of uses) {
        if (!other.writes || other.index === index || other.index === tied) continue;
        const isEarly = reads && mi.hasRegFlag(other.index, RegFlag.EarlyClobber);
        const areResults = mi.isDef(index) && (regClass ?? other.regClass) !== undefined;
        if ((isEarly || areResults) && this.file.overlap(reg, mi.reg(other.index))) throw fault('overlaps a result');
      }
    }
  }

  /**
   * A per-lane store must run with the lanes that wrote its register, so in the same block; and nothing may be added
   * once terminators have turned lanes off.
   */
  private checkLanes(block: Block): void {
    const lanes = this.fn.machine.target.registerUsage?.lanes;
    if (!lanes) return;
    // A copy from a register to itself has gone, but still counts.
    const vanished = this.originals.get(block)?.filter(({ mi, isCopy }) => isCopy && mi.erased) ?? [];
    const written = new Set(vanished.flatMap(({ mi }) => (isVirtual(mi.reg(0)) ? [] : this.unitsOf(mi, 0))));
    let hasEnded = false;
    for (const mi of block.instructions()) {
      if (mi.opcode.isDebug) continue;
      hasEnded ||= mi.opcode.isTerminator;
      for (let i = 0; i < mi.numOperands; i++)
        if (mi.isDef(i)) for (const unit of this.unitsOf(mi, i)) written.add(unit);
      if (this.known.has(mi)) continue;
      if (hasEnded) throw this.fault(mi, `${mi.opcode.name} has been added after a terminator`);
      const reg = mi.regs(0).find(Boolean) ?? NO_REG;
      const regClass = mi.opcode.mayStore ? this.file.smallestClassOf(reg) : undefined;
      if (!regClass || !lanes.isPerLane(regClass) || this.file.units(reg).some((unit) => written.has(unit))) continue;
      throw this.fault(mi, `${mi.opcode.name} stores ${this.placeOf(reg)} where other lanes may be on than wrote it`);
    }
  }

  /** A virtual register that still has an equation at the function's entry never had a value. */
  private checkEntry(block: Block): void {
    const live = new Set(block.liveIns.flatMap((reg) => this.file.units(reg)));
    this.equations.forEach((place, name) => {
      const fault = (what: string): Error =>
        this.fault(block.first, `${this.nameOf(name)} is expected in ${this.placeOf(place)}, ${what}`);
      if (name < FIRST_VIRTUAL) {
        if (block === this.fn.entry && place !== name) throw fault('where nothing puts it');
      } else if (place < FIRST_VIRTUAL && !live.has(place)) throw fault(`which is not live into bb.${block.id}`);
    });
  }

  private unitsOf(mi: Instr, i: number): readonly number[] {
    if (isVirtual(mi.reg(i))) throw this.fault(mi, `operand ${i} of ${mi.opcode.name} has no register`);
    return this.file.units(mi.reg(i));
  }

  /** Equal instructions give the same places, and so does the form of one that leaves the flags alone. */
  private constant(mi: Instr, lanes: readonly number[]): number[] {
    const form = flagsDef(mi) >= 0 ? formWithoutFlags(mi) : undefined;
    const [opcode, , ...sources] = form ?? [mi.opcode, ...Array.from(mi.packed, (_, i) => mi.operand(i))];
    const words = sources.map((source) => (typeof source === 'object' ? `#${numberIn(this.numbers, source)}` : source));
    return this.placesIn(`${opcode.name} ${words.join()}`, lanes);
  }

  private placesIn(holder: unknown, lanes: readonly number[]): number[] {
    return lanes.map((_, lane) => FIRST_VIRTUAL + numberIn(this.numbers, holder) * LANES + lane);
  }

  private nameOf(name: number): string {
    return name < FIRST_VIRTUAL ? this.placeOf(name) : `%${virtualIndex(Math.floor(name / LANES))}`;
  }

  private placeOf(place: Reg): string {
    return place < FIRST_VIRTUAL ? `$${this.file.info(place).name}` : 'a spill slot or a constant';
  }

  private fault(mi: Instr | undefined, message: string): Error {
    return this.fn.error(mi, `wrong register allocation in '${this.fn.name}': ${message}`);
  }
}
