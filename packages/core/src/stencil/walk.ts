// Compiles a function in one walk, from a front end's operations to allocated instructions. For each operation it takes
// the stencil that suits its sources, and computes first whatever no stencil can fold.
import { addUnwindEdge, lastCallIn } from '../calls/unwinding.js';
import { preservingMask } from '../contracts/register-usage.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { Handler } from '../ir/exceptions.js';
import { MachineFunction } from '../ir/function.js';
import type { FunctionBody } from '../ir/module.js';
import type { RegClass } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';
import type { Addressable, GlobalFunction } from '../ir/symbols.js';
import { SpillSlot } from '../transform/spill-slot.js';
import { Basics } from './basics.js';
import type { OpenBook, Stencils } from './book.js';
import { Folds, type Leaf, MODE_LIMIT, Mode, type Operation, type Source, Unstampable } from './operation.js';
import { Registers } from './registers.js';
import { Stamper } from './stamper.js';
import type { Stencil } from './stencil.js';
import { Kind, Value } from './value.js';

/** More uses than a function can have. */
const FOR_EVER = 1 << 29;
const LARGEST_OFFSET = 2 ** 28;
const LIKE_C = ['ccc', 'fastcc', 'coldcc'];

/** A stencil needs a preamble that the walk did not start with. */
class Restart extends Error {}

/** A body that a front end can go over in one walk. */
export interface WalkableBody extends FunctionBody {
  /** Throws `Unstampable` if the function has something that only the stages can do. */
  prepareWalk(): (walk: Walk) => void;
}

export const isWalkable = (body: FunctionBody): body is WalkableBody => 'prepareWalk' in body;

/** `visit` goes over the function, and may be called again. Throws `Unstampable` if stencils will not do. */
export function walkFunction(stencils: Stencils, symbol: GlobalFunction, visit: (walk: Walk) => void): MachineFunction {
  // Trials have C's convention, and another may have another `va_list`.
  const { callingConvention } = symbol;
  if (!LIKE_C.includes(callingConvention) || preservingMask(stencils.module.machine, callingConvention)) fail();
  for (const preambles = new Map<string, Stencil>(); ;) {
    const fn = new MachineFunction(stencils.module, symbol);
    try {
      visit(new Walk(fn, stencils.bookFor(symbol), preambles));
    } catch (error) {
      if (error instanceof Restart) continue;
      throw error;
    }
    fn.frame.maxCallFrameSize ??= 0;
    Object.assign(fn.properties, {
      legalized: true,
      regBankSelected: true,
      selected: true,
      isSSA: false,
      noPhis: true,
      noVRegs: true,
    });
    return fn;
  }
}

/** Blocks must come after their dominators. Each value that is passed in counts as one use of it. */
export class Walk {
  /** It says where code goes, and from which line. */
  readonly b: Builder;
  readonly basics: Basics;
  private readonly registers: Registers;
  private readonly stamper: Stamper;
  /** By the text of the preamble that computed them. */
  private readonly carried = new Map<string, readonly Value[]>();
  private carriedToReturn: readonly Value[] = [];

  constructor(
    readonly fn: MachineFunction,
    readonly book: OpenBook,
    private readonly preambles: Map<string, Stencil>,
  ) {
    this.b = new Builder(fn);
    this.basics = book.get(Basics.of);
    this.registers = new Registers(this.b);
    this.stamper = new Stamper(this.b, this.registers);
  }

  /** Starts the function. `signature` is its return, and `parameters` are values that are yet to be computed. */
  begin(signature: Operation, parameters: readonly Value[]): void {
    const { sources } = signature.recipe;
    const { preamble: entry } = this.stencilFor(signature, sources.map(inRegisters), 0) ?? fail();
    const waiting = [...this.preambles.values()];
    for (const preamble of waiting) this.reserveLiveIns(preamble);
    if (entry) this.reserveLiveIns(entry);
    for (let next; (next = waiting.shift());)
      this.carried.set(next.text, this.stampPreamble(next, [], entry ? [...waiting, entry] : waiting));
    if (entry) this.carriedToReturn = this.stampPreamble(entry, parameters, waiting);
  }

  /** `continues` says that only the present block leads to it. */
  enter(block: Block, continues: boolean): void {
    this.b.at(block);
    this.registers.enter(block, continues);
  }

  symbol(symbol: Addressable): Value {
    return new Value(Kind.Symbol, symbol, this.book.modeOf(symbol), 0, false);
  }

  /** `pointer + offset`, which is computed where it is used. */
  offset(pointer: Value, offset: number, uses: number, leavesBlock: boolean): Value {
    const { kind } = pointer;
    const total = kind === Kind.Frame || kind === Kind.Offset ? pointer.number + offset : offset;
    if (Math.abs(total) >= LARGEST_OFFSET) fail();
    if (kind === Kind.Frame && total >= 0) return Value.frame(pointer.object, total);
    const base = kind === Kind.Offset ? pointer.base : kind === Kind.Frame ? Value.frame(pointer.object) : pointer;
    if (base.kind === Kind.Register) this.share(base, uses, leavesBlock);
    else if (base.kind === Kind.Tuple) for (const part of base.parts) this.share(part, uses, leavesBlock);
    return total === 0 ? base : new Value(Kind.Offset, base, total | 0, 0, false);
  }

  /** Returns the result. It may change `sources`. */
  apply(operation: Operation, sources: Value[], uses: number, leavesBlock: boolean): Value {
    let stencil: Stencil | undefined;
    while ((stencil = this.find(operation, sources)) === undefined) this.unfoldOne(operation, sources);
    return this.stamp(operation, stencil, sources, uses, leavesBlock);
  }

  /** Ends the block with a conditional branch. */
  branch(operation: Operation, sources: Value[], target: Block, otherwise: Block): void {
    this.stamper.target = target;
    this.stamper.otherwise = otherwise;
    this.apply(operation, sources, 0, false);
    this.b.block.addSuccessor(target);
    this.jump(otherwise);
  }

  jump(target: Block): void {
    const { block } = this.b;
    if (target !== block.next && !block.last?.opcode.isBarrier) {
      this.stamper.target = target;
      this.apply(this.basics.jump, [], 0, false);
    }
    if (!block.successors.includes(target)) block.addSuccessor(target);
  }

  /** Makes the call that has just been stamped unwind to `pad`. All that the pad reads is in the frame by then. */
  unwindTo(pad: Block, handler: Handler): void {
    this.b.at(addUnwindEdge(lastCallIn(this.b.block), pad, handler));
  }

  /** What the unwinder has left in registers, at the very start of a pad. */
  land(classes: readonly RegClass[], uses: number, leavesBlock: boolean): Value {
    const { registers } = this;
    const value = Value.inRegisters(classes, uses, leavesBlock);
    const given = this.fn.machine.target.registerUsage?.exceptionRegisters ?? fail();
    for (let i = 0; i < given.length && uses > 0; i++) {
      const part = value.registers.at(i) ?? fail();
      if (!registers.allows(part.regClass, given[i])) fail();
      registers.now += 2;
      registers.assign(part, given[i]);
      registers.occupy(part.reg, registers.now);
      if (leavesBlock) registers.store(part);
    }
    return value;
  }

  /** A place in the frame that predecessors write. As a value, it is what they wrote. */
  createPhi(classes: readonly RegClass[], uses: number): Value {
    const phi = Value.inRegisters(classes, uses, true);
    for (const part of phi.registers) {
      part.slot = new SpillSlot(this.fn, part.regClass);
      part.isStored = true;
    }
    return phi;
  }

  sendToPhi(phi: Value, value: Value, leaves: readonly Leaf[]): void {
    const { registers } = this;
    const [from, to] = [this.compute(value, leaves).registers, phi.registers];
    for (let i = 0; i < from.length; i++) {
      registers.now += 2;
      to[i].slot?.store(this.b, registers.read(from[i], from[i].regClass), false);
      registers.release(from[i]);
    }
  }

  /** A copy of a phi, for where a loop writes the next value while this one is still needed. */
  receivePhi(phi: Value, uses: number, leavesBlock: boolean): Value {
    const { registers } = this;
    const from = phi.registers;
    const copy = Value.inRegisters(
      from.map(({ regClass }) => regClass),
      uses,
      leavesBlock,
    );
    for (let i = 0; i < from.length && uses > 0; i++) {
      const part = copy.registers[i];
      registers.now += 2;
      registers.assign(part, registers.take(part.regClass, registers.now));
      registers.occupy(part.reg, registers.now);
      from[i].slot?.load(this.b, part.reg);
      if (leavesBlock) registers.store(part);
    }
    return copy;
  }

  /** Counts a use that needs no code. */
  ignore(value: Value): void {
    const held = value.kind === Kind.Offset ? value.base : value;
    if (held.kind <= Kind.Tuple) for (const part of held.registers) this.registers.release(part);
  }

  /** The same value in registers. If it was not there, the result is good for one use. */
  compute(value: Value, leaves: readonly Leaf[]): Value {
    if (value.kind <= Kind.Tuple) return value;
    if (value.kind === Kind.Constant)
      return this.apply(value.formula.operation, value.formula.sources.slice(), 1, false);
    const { basics } = this;
    const [leaf] = leaves;
    const isInteger = value.kind === Kind.Integer;
    const folding = isInteger ? basics.integer(leaf) : basics.address(leaf);
    const sources = [value];
    const stencil =
      modeOf(folding.recipe.sources[0], value) === Mode.Register ? undefined : this.find(folding, sources);
    if (stencil) return this.stamp(folding, stencil, sources, 1, false);
    if (isInteger) return this.apply(basics.exactInteger(leaf, BigInt(value.number)), [], 1, false);
    if (value.kind === Kind.Symbol || value.number === 0) return fail();
    const base = value.kind === Kind.Frame ? Value.frame(value.object) : value.base;
    return this.apply(basics.element(leaf, basics.indexOf(leaf), 1), [base, Value.integer(value.number)], 1, false);
  }

  private share(value: Value, uses: number, leavesBlock: boolean): void {
    value.uses += uses;
    if (leavesBlock && !value.leavesBlock) {
      value.leavesBlock = true;
      this.registers.now += 2;
      this.registers.store(value);
    }
    this.registers.release(value);
  }

  private find(operation: Operation, values: readonly Value[]): Stencil | undefined {
    const { sources } = operation.recipe;
    let variant = 0;
    for (let i = 0; i < sources.length; i++)
      if (sources[i].folds !== Folds.Nothing) variant = variant * MODE_LIMIT + modeOf(sources[i], values[i]);
    let stencil = operation.variants.stencils.get(variant);
    if (stencil === undefined)
      stencil = this.stencilFor(
        operation,
        sources.map((source, i) => modeOf(source, values[i])),
        variant,
      );
    if (stencil === null) return undefined;
    for (let i = 0; i < stencil.limits.length; i++) {
      const { source, min, max, step, phase } = stencil.limits[i];
      const { number } = values[source];
      if (number < min || number > max || (step !== 1 && (number + phase) % step !== 0)) return undefined;
    }
    return stencil;
  }

  private stencilFor(
    { recipe, variants: { stencils } }: Operation,
    modes: readonly Mode[],
    variant: number,
  ): Stencil | null {
    if (!stencils.has(variant)) stencils.set(variant, this.book.makeStencil(recipe, modes));
    return stencils.get(variant) ?? null;
  }

  private unfoldOne({ recipe: { sources } }: Operation, values: Value[]): void {
    const i = sources.findIndex(
      (source, at) => source.folds !== Folds.Symbol && modeOf(source, values[at]) !== Mode.Register,
    );
    if (i < 0) fail();
    values[i] = this.compute(values[i], sources[i].leaves);
  }

  private stamp(
    { recipe, variants }: Operation,
    stencil: Stencil,
    values: Value[],
    uses: number,
    leavesBlock: boolean,
  ): Value {
    const { sources } = recipe;
    const { variables } = this.stamper;
    for (let i = 0; i < sources.length; i++) {
      const value = values[i];
      if (value.kind <= Kind.Tuple) continue;
      if (modeOf(sources[i], value) === Mode.Register) values[i] = this.compute(value, sources[i].leaves);
      else if (value.kind === Kind.Offset && value.base.kind > Kind.Tuple) {
        values[i] = new Value(Kind.Offset, this.compute(value.base, sources[i].leaves), value.number, 0, false);
      }
    }
    let count = 0;
    for (let i = 0; i < sources.length; i++)
      count = append(variables, count, values[i].kind === Kind.Offset ? values[i].base : values[i]);
    if (stencil.preamble)
      for (const value of recipe.entry ? this.carriedToReturn : this.carriedBy(stencil.preamble))
        variables[count++] = value;
    const result = Value.inRegisters(variants.resultClasses, uses, leavesBlock);
    append(variables, count, result);
    this.stamper.stamp(stencil, values);
    return result;
  }

  private carriedBy(preamble: Stencil): readonly Value[] {
    const values = this.carried.get(preamble.text);
    if (values) return values;
    this.preambles.set(preamble.text, preamble);
    throw new Restart();
  }

  private reserveLiveIns({ liveIns }: Stencil): void {
    for (let i = 0; i < liveIns.length; i++) {
      this.fn.addLiveIn(liveIns[i].reg);
      this.registers.occupy(liveIns[i].reg, FOR_EVER);
    }
  }

  /** Returns its outputs beyond the parameters. A live-in stays reserved while a `later` one reads it too. */
  private stampPreamble(preamble: Stencil, parameters: readonly Value[], later: readonly Stencil[]): readonly Value[] {
    const { registers, stamper } = this;
    const { variables } = stamper;
    const { outputs, liveIns } = preamble;
    let count = 0;
    for (let i = 0; i < parameters.length; i++) count = append(variables, count, parameters[i]);
    for (let i = count; i < outputs.length; i++) variables[i] = Value.inRegisters([outputs[i]], FOR_EVER, true);
    for (let i = 0; i < liveIns.length; i++) {
      const { reg, span } = liveIns[i];
      if (!isLiveIntoAny(later, reg)) registers.occupyOnly(reg, registers.now + 2 * span);
    }
    stamper.stamp(preamble, []);
    return variables.slice(count, outputs.length);
  }
}

const isLiveIntoAny = (stencils: readonly Stencil[], reg: Reg): boolean =>
  stencils.some(({ liveIns }) => liveIns.some((each) => each.reg === reg));

const inRegisters = (): Mode => Mode.Register;

function fail(): never {
  throw new Unstampable();
}

/** Adds the registers of a value to a list, and returns its new length. */
function append(list: Value[], length: number, value: Value): number {
  if (value.kind === Kind.Register) list[length++] = value;
  else if (value.kind === Kind.Tuple) for (let i = 0; i < value.parts.length; i++) list[length++] = value.parts[i];
  return length;
}

function modeOf({ folds }: Source, { kind, number }: Value): Mode {
  if (kind <= Kind.Tuple || folds === Folds.Nothing) return Mode.Register;
  const sign = number === 0 ? Mode.Zero : number > 0 ? Mode.Positive : Mode.Negative;
  if (folds === Folds.Integer) return kind === Kind.Integer ? sign : Mode.Register;
  if (kind === Kind.Frame) return number === 0 ? Mode.Frame : Mode.FrameOffset;
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- a symbol's number is its mode
  return kind === Kind.Offset ? sign : kind === Kind.Symbol ? number : Mode.Register;
}
