// Arithmetic, comparisons, conversions and memory. The type of the operands chooses the instruction, as in C.
import {
  type Builder,
  FloatPredicate,
  G,
  IntPredicate,
  MemFlag,
  MemOperand,
  type Opcode,
  type Position,
  type Predicate,
  type Reg,
} from '@gisel/core';
import { isPowerOf2 } from '@gisel/core/target';
import type { Recording } from './recording.js';
import type { Translation } from './translation.js';
import { optionsFault, scalarFault, typeFault } from './type-faults.js';
import { type ScalarType, type StructType, type Type, bool, isize, ptr, usize } from './types.js';
import { type Operand, Value, WIDEST_ADDRESS, literalFault } from './value.js';

export interface AccessOptions {
  /** In bytes. By default, that of the type. */
  readonly align?: number;
  /** The access is neither dropped, merged nor moved past another such. */
  readonly volatile?: boolean;
}

const ACCESS_OPTIONS = { align: 'number', volatile: 'boolean' };

type ByKind<Choice> = Readonly<Partial<Record<ScalarType['kind'], Choice>>>;
type Bool = Value<typeof bool>;
type Same<T extends ScalarType> = Operand<NoInfer<T>>;

const integers = (signed: Opcode, unsigned = signed): ByKind<Opcode> => ({ signed, unsigned });
const bitwise = (opcode: Opcode): ByKind<Opcode> => ({ ...integers(opcode), bool: opcode });

const ARITHMETIC = {
  add: { ...integers(G.ADD), float: G.FADD },
  sub: { ...integers(G.SUB), float: G.FSUB },
  mul: { ...integers(G.MUL), float: G.FMUL },
  div: { ...integers(G.SDIV, G.UDIV), float: G.FDIV },
  rem: { ...integers(G.SREM, G.UREM), float: G.FREM },
  and: bitwise(G.AND),
  or: bitwise(G.OR),
  xor: bitwise(G.XOR),
  shl: integers(G.SHL),
  shr: integers(G.ASHR, G.LSHR),
} satisfies Record<string, ByKind<Opcode>>;

/** For signed integers, for floats, and for all else. */
const COMPARISONS = {
  eq: [IntPredicate.eq, FloatPredicate.oeq, IntPredicate.eq],
  ne: [IntPredicate.ne, FloatPredicate.une, IntPredicate.ne],
  lt: [IntPredicate.slt, FloatPredicate.olt, IntPredicate.ult],
  le: [IntPredicate.sle, FloatPredicate.ole, IntPredicate.ule],
  gt: [IntPredicate.sgt, FloatPredicate.ogt, IntPredicate.ugt],
  ge: [IntPredicate.sge, FloatPredicate.oge, IntPredicate.uge],
} satisfies Record<string, readonly Predicate[]>;

export class Operations {
  /** @internal */
  constructor(
    /** @internal */
    protected readonly recording: Recording,
  ) {}

  /** The offset in the module's source text that what follows comes from. Errors point there. */
  at(position: Position): this {
    this.recording.position = position;
    return this;
  }

  /** Integers wrap. */
  add<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('add', a, b);
  }

  sub<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('sub', a, b);
  }

  mul<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('mul', a, b);
  }

  /** Integers round towards zero. Dividing one by zero, or the least by -1, is undefined. */
  div<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('div', a, b);
  }

  /** It has the sign of `a`. */
  rem<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('rem', a, b);
  }

  and<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('and', a, b);
  }

  or<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('or', a, b);
  }

  xor<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('xor', a, b);
  }

  /** An amount that is not below the width is undefined. */
  shl<T extends ScalarType>(a: Value<T>, amount: Same<T>): Value<T> {
    return this.arithmetic('shl', a, amount);
  }

  /** A signed integer keeps its sign. */
  shr<T extends ScalarType>(a: Value<T>, amount: Same<T>): Value<T> {
    return this.arithmetic('shr', a, amount);
  }

  neg<T extends ScalarType>(a: Value<T>): Value<T> {
    const { type } = this.operand(a);
    if (type.kind !== 'float') return this.sub(this.operand(0, type), a);
    return this.compute(type, (t) => t.b.unary(G.FNEG, t.type(type), a.build(t)));
  }

  /** Turns every bit over. */
  not<T extends ScalarType>(a: Value<T>): Value<T> {
    const { type } = this.operand(a);
    this.choose('not', type, ARITHMETIC.xor);
    return this.compute(type, (t) => t.b.not(t.type(type), a.build(t)));
  }

  eq<T extends ScalarType>(a: Value<T>, b: Same<T>): Bool {
    return this.compare('eq', a, b);
  }

  /** The one comparison that holds for a NaN. */
  ne<T extends ScalarType>(a: Value<T>, b: Same<T>): Bool {
    return this.compare('ne', a, b);
  }

  lt<T extends ScalarType>(a: Value<T>, b: Same<T>): Bool {
    return this.compare('lt', a, b);
  }

  le<T extends ScalarType>(a: Value<T>, b: Same<T>): Bool {
    return this.compare('le', a, b);
  }

  gt<T extends ScalarType>(a: Value<T>, b: Same<T>): Bool {
    return this.compare('gt', a, b);
  }

  ge<T extends ScalarType>(a: Value<T>, b: Same<T>): Bool {
    return this.compare('ge', a, b);
  }

  select<T extends ScalarType>(condition: Bool, ifTrue: Value<T>, ifFalse: Same<T>): Value<T> {
    const { type } = this.operand(ifTrue);
    const [test, other] = [this.operand(condition, bool), this.operand(ifFalse, type)];
    return this.compute(type, (t) => t.b.select(t.type(type), test.build(t), ifTrue.build(t), other.build(t)));
  }

  /** As a cast in C does. A float that the integer cannot hold is undefined. */
  convert<T extends ScalarType>(type: T, value: Value): Value<T> {
    this.recording.check(scalarFault(type));
    const from = this.operand(value).type;
    const kinds = [from.kind, type.kind];
    if (kinds.includes('float') && kinds.includes('pointer')) {
      throw this.recording.error(`${from.name} cannot be converted to ${type.name}`);
    }
    if (type.kind === 'bool' && from.kind !== 'bool') return this.ne(value, 0) as Value as Value<T>;
    return this.compute(type, (t) => convert(t, type, from, value.build(t)));
  }

  /** The same bits as another type of the same width. */
  reinterpret<T extends ScalarType>(type: T, value: Value): Value<T> {
    this.recording.check(scalarFault(type));
    const from = this.operand(value).type;
    if (from.bits !== type.bits || (from.kind === 'pointer' && type.kind === 'pointer')) {
      throw this.recording.error(`${from.name} cannot be reinterpreted as ${type.name}`);
    }
    return this.compute(type, (t) => t.b.cast(t.type(type), value.build(t)));
  }

  sizeOf(type: Type): Value<typeof usize> {
    this.recording.check(typeFault(type));
    return new Value(usize, (t) => t.constant(usize, t.layouts.of(type).size));
  }

  /** The address of room in the function's frame. It is the same each time, and holds nothing in particular. */
  stack(type: Type): Value<typeof ptr> {
    this.recording.check(typeFault(type));
    return this.compute(ptr, (t) => {
      const { size, align } = t.layouts.of(type);
      const { dataLayout } = t.layouts;
      if (size >= 2 ** (dataLayout.allocaPointer.bits - 1)) throw t.error(`${size} bytes do not fit on the stack`);
      return t.asGeneric(t.b.frameIndex(dataLayout.allocaPointer, t.b.fn.frame.createObject(Math.max(size, 1), align)));
    });
  }

  load<T extends ScalarType>(type: T, address: Value, options: AccessOptions = {}): Value<T> {
    const describe = this.access(MemFlag.Load, type, address, options);
    return this.compute(type, (t) => t.b.load(t.type(type), address.build(t), describe(t)));
  }

  store(value: Value, address: Value, options: AccessOptions = {}): void {
    const describe = this.access(MemFlag.Store, this.operand(value).type, address, options);
    this.recording.add((t) => t.b.store(value.build(t), address.build(t), describe(t)));
  }

  /** The address `index` whole elements on from `address`. */
  element<P extends ScalarType>(address: Value<P>, element: Type, index: Operand): Value<P> {
    const { type } = this.pointer(address);
    this.recording.check(typeFault(element));
    const count = index instanceof Value ? index : this.operand(index, isize);
    this.choose('element', count.type, ARITHMETIC.shl);
    return this.compute(type, (t) => {
      const { b, layouts } = t;
      const word = layouts.dataLayout.indexType(type.addressSpace);
      const steps = b.resize(count.type.kind === 'signed' ? G.SEXT : G.ZEXT, word, count.build(t));
      return b.ptrAdd(t.type(type), address.build(t), b.mul(word, steps, b.constant(word, layouts.of(element).size)));
    });
  }

  /** The address of a field of the struct at `address`. */
  field<P extends ScalarType, S extends StructType>(
    address: Value<P>,
    struct: S,
    name: keyof S['fields'] & string,
  ): Value<P> {
    const { type } = this.pointer(address);
    this.recording.check(typeFault(struct) ?? ('fields' in struct ? undefined : "'field' needs a struct"));
    if (!Object.hasOwn(struct.fields, name)) throw this.recording.error(`there is no field '${name}'`);
    return this.compute(type, (t) => t.b.offsetPointer(address.build(t), t.layouts.of(struct).offsets.get(name) ?? 0));
  }

  /**
   * Anything else that generic machine IR can say. `build` runs when the module is compiled. It gets the registers of
   * `sources`, must stay within one block, and returns the register of the result.
   */
  generic<T extends ScalarType>(
    type: T,
    sources: readonly Value[],
    build: (b: Builder, sources: Reg[]) => Reg,
  ): Value<T> {
    const values = sources.map((source) => this.operand(source));
    return this.compute(type, (t) => {
      const reg = build(
        t.b,
        values.map((value) => value.build(t)),
      );
      if (t.b.fn.regs.typeIf(reg) !== t.type(type)) throw t.error(`'generic' must give a value of type ${type.name}`);
      return reg;
    });
  }

  /** @internal */
  protected compute<T extends ScalarType>(type: T, build: (t: Translation) => Reg): Value<T> {
    this.recording.check(scalarFault(type));
    const value: Value<T> = new Value(type, (t) => t.resultOf(value));
    this.recording.add((t) => t.define(value, build(t)));
    return value;
  }

  /** @internal Checks an operand, for callers whose types are known only when they run. */
  protected operand<T extends ScalarType>(operand: Operand<T>, type?: T): Value<T> {
    if (operand instanceof Value) {
      if (!type || operand.type.name === type.name) return operand;
      throw this.recording.error(`expected a value of type ${type.name}, not ${operand.type.name}`);
    }
    if (!type) throw this.recording.error(`${String(operand)} has no type here: give it one with 'constant'`);
    this.recording.check(literalFault(type, type.bits ?? WIDEST_ADDRESS, operand));
    return new Value(type, (t) => t.constant(type, operand));
  }

  /** @internal */
  protected pointer<P extends ScalarType>(address: Value<P>): Value<P> {
    const { type } = this.operand(address);
    if (type.kind !== 'pointer') throw this.recording.error(`expected a pointer, not ${type.name}`);
    return address;
  }

  private choose(operation: string, type: ScalarType, opcodes: ByKind<Opcode>): Opcode {
    const opcode = opcodes[type.kind];
    if (!opcode) throw this.recording.error(`'${operation}' does not take ${type.name}`);
    return opcode;
  }

  private arithmetic<T extends ScalarType>(name: keyof typeof ARITHMETIC, a: Value<T>, b: Operand<T>): Value<T> {
    const { type } = this.operand(a);
    const opcode = this.choose(name, type, ARITHMETIC[name]);
    const other = this.operand(b, type);
    return this.compute(type, (t) => t.b.binary(opcode, t.type(type), a.build(t), other.build(t)));
  }

  private compare<T extends ScalarType>(name: keyof typeof COMPARISONS, a: Value<T>, b: Operand<T>): Bool {
    const { type } = this.operand(a);
    const predicate = COMPARISONS[name][type.kind === 'signed' ? 0 : type.kind === 'float' ? 1 : 2];
    const other = this.operand(b, type);
    return this.compute(bool, (t) => t.b.compare(predicate, t.type(bool), a.build(t), other.build(t)));
  }

  private access(
    kind: MemFlag,
    type: ScalarType,
    address: Value,
    options: AccessOptions,
  ): (t: Translation) => MemOperand {
    const { addressSpace } = this.pointer(address).type;
    this.recording.check(optionsFault(options, ACCESS_OPTIONS));
    const { align, volatile } = options;
    if (align !== undefined && !isPowerOf2(align))
      throw this.recording.error(`the alignment ${align} is no power of two`);
    const flags = volatile ? kind | MemFlag.Volatile : kind;
    return (t) =>
      new MemOperand({ flags, type: t.type(type), baseAlign: align ?? t.layouts.of(type).align, addressSpace });
  }
}

function convert(t: Translation, to: ScalarType, from: ScalarType, source: Reg): Reg {
  const { b } = t;
  const type = t.type(to);
  if (from.name === to.name) return source;
  if (from.kind === 'float') {
    if (to.kind === 'float') return b.unary(type.bits > t.type(from).bits ? G.FPEXT : G.FPTRUNC, type, source);
    return b.unary(to.kind === 'signed' ? G.FPTOSI : G.FPTOUI, type, source);
  }
  if (to.kind === 'float') return b.unary(from.kind === 'signed' ? G.SITOFP : G.UITOFP, type, source);
  if (from.kind === 'pointer') return b.unary(to.kind === 'pointer' ? G.ADDRSPACE_CAST : G.PTRTOINT, type, source);
  const resized = b.resize(from.kind === 'signed' ? G.SEXT : G.ZEXT, type.withElementBits(type.bits), source);
  return to.kind === 'pointer' ? b.cast(type, resized) : resized;
}
