// Arithmetic, comparisons and conversions. The type of the operands chooses the instruction, as in C.
import { FloatPredicate, G, IntPredicate, type Opcode, type Predicate, type Reg } from '@gisel/core';
import { Steps } from './steps.js';
import type { Translation } from './translation.js';
import { scalarFault } from './type-faults.js';
import { type ScalarType, type Type, bool } from './types.js';
import type { Operand, Value } from './value.js';

export type ByKind<Choice> = Readonly<Partial<Record<ScalarType['kind'], Choice>>>;
type Bool = Value<typeof bool>;
type Checked<T extends ScalarType> = [wrapped: Value<T>, overflowed: Bool];
type Same<T extends Type> = Operand<NoInfer<T>>;

export const integers = (signed: Opcode, unsigned = signed): ByKind<Opcode> => ({ signed, unsigned });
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
  min: { ...integers(G.SMIN, G.UMIN), float: G.FMINNUM },
  max: { ...integers(G.SMAX, G.UMAX), float: G.FMAXNUM },
  addSaturating: integers(G.SADDSAT, G.UADDSAT),
  subSaturating: integers(G.SSUBSAT, G.USUBSAT),
  addChecked: integers(G.SADDO, G.UADDO),
  subChecked: integers(G.SSUBO, G.USUBO),
  mulChecked: integers(G.SMULO, G.UMULO),
  rotateLeft: integers(G.FSHL),
  rotateRight: integers(G.FSHR),
  abs: { signed: G.ABS, float: G.FABS },
  sqrt: { float: G.FSQRT },
  countOnes: integers(G.CTPOP),
  leadingZeros: integers(G.CTLZ),
  trailingZeros: integers(G.CTTZ),
  swapBytes: integers(G.BSWAP),
} satisfies Record<string, ByKind<Opcode>>;

type Operation = keyof typeof ARITHMETIC;

/** For signed integers, for floats, and for all else. */
const COMPARISONS = {
  eq: [IntPredicate.eq, FloatPredicate.oeq, IntPredicate.eq],
  ne: [IntPredicate.ne, FloatPredicate.une, IntPredicate.ne],
  lt: [IntPredicate.slt, FloatPredicate.olt, IntPredicate.ult],
  le: [IntPredicate.sle, FloatPredicate.ole, IntPredicate.ule],
  gt: [IntPredicate.sgt, FloatPredicate.ogt, IntPredicate.ugt],
  ge: [IntPredicate.sge, FloatPredicate.oge, IntPredicate.uge],
} satisfies Record<string, readonly Predicate[]>;

export class Arithmetic extends Steps {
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

  /** Of a NaN and a number, it is the number. */
  min<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('min', a, b);
  }

  max<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('max', a, b);
  }

  /** What the type cannot hold becomes its least or its greatest value. */
  addSaturating<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('addSaturating', a, b);
  }

  subSaturating<T extends ScalarType>(a: Value<T>, b: Same<T>): Value<T> {
    return this.arithmetic('subSaturating', a, b);
  }

  addChecked<T extends ScalarType>(a: Value<T>, b: Same<T>): Checked<T> {
    return this.checked('addChecked', a, b);
  }

  subChecked<T extends ScalarType>(a: Value<T>, b: Same<T>): Checked<T> {
    return this.checked('subChecked', a, b);
  }

  mulChecked<T extends ScalarType>(a: Value<T>, b: Same<T>): Checked<T> {
    return this.checked('mulChecked', a, b);
  }

  /** The amount is taken modulo the width. */
  rotateLeft<T extends ScalarType>(a: Value<T>, amount: Same<T>): Value<T> {
    return this.arithmetic('rotateLeft', a, amount);
  }

  rotateRight<T extends ScalarType>(a: Value<T>, amount: Same<T>): Value<T> {
    return this.arithmetic('rotateRight', a, amount);
  }

  /** That of the least integer is itself. */
  abs<T extends ScalarType>(a: Value<T>): Value<T> {
    return this.unary('abs', a);
  }

  sqrt<T extends ScalarType>(a: Value<T>): Value<T> {
    return this.unary('sqrt', a);
  }

  countOnes<T extends ScalarType>(a: Value<T>): Value<T> {
    return this.unary('countOnes', a);
  }

  /** Of 0, it is the width. */
  leadingZeros<T extends ScalarType>(a: Value<T>): Value<T> {
    return this.unary('leadingZeros', a);
  }

  /** Of 0, it is the width. */
  trailingZeros<T extends ScalarType>(a: Value<T>): Value<T> {
    return this.unary('trailingZeros', a);
  }

  swapBytes<T extends ScalarType>(a: Value<T>): Value<T> {
    const { bits = 16, name } = this.operand(a).type;
    if (bits % 16 !== 0) throw this.recording.error(`'swapBytes' does not take ${name}`);
    return this.unary('swapBytes', a);
  }

  neg<T extends ScalarType>(a: Value<T>): Value<T> {
    const { type } = this.operand(a);
    if (type.kind !== 'float') return this.sub(this.operand(0, type), a);
    return this.compute(type, (t) => t.b.unary(G.FNEG, t.type(type), a.build(t)));
  }

  /** Inverts every bit. */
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

  select<T extends Type>(condition: Bool, ifTrue: Value<T>, ifFalse: Same<T>): Value<T> {
    const { type } = this.operand(ifTrue);
    const [test, other] = [this.operand(condition, bool), this.operand(ifFalse, type)];
    return this.compute(type, (t) => t.b.select(t.type(type), test.build(t), ifTrue.build(t), other.build(t)));
  }

  /** As a cast in C does. A float that the integer cannot hold is undefined. */
  convert<T extends ScalarType>(type: T, value: Value): Value<T> {
    this.recording.check(scalarFault(type));
    const from = this.scalar(value).type;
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
    const from = this.scalar(value).type;
    if (from.bits !== type.bits || (from.kind === 'pointer' && type.kind === 'pointer')) {
      throw this.recording.error(`${from.name} cannot be reinterpreted as ${type.name}`);
    }
    return this.compute(type, (t) => t.b.cast(t.type(type), value.build(t)));
  }

  private choose(operation: string, type: ScalarType, opcodes: ByKind<Opcode>): Opcode {
    const opcode = opcodes[type.kind];
    if (!opcode) throw this.recording.error(`'${operation}' does not take ${type.name}`);
    return opcode;
  }

  private arithmetic<T extends ScalarType>(name: Operation, a: Value<T>, b: Operand<T>): Value<T> {
    const { type } = this.operand(a);
    const opcode = this.choose(name, type, ARITHMETIC[name]);
    const other = this.operand(b, type);
    // A rotation is a funnel shift of the value with itself.
    const sources = opcode.operands.length === 4 ? [a, a, other] : [a, other];
    return this.compute(type, (t) => t.b.insert(opcode, [t.type(type), ...t.build(sources)]).reg(0));
  }

  private unary<T extends ScalarType>(name: Operation, a: Value<T>): Value<T> {
    const { type } = this.operand(a);
    const opcode = this.choose(name, type, ARITHMETIC[name]);
    return this.compute(type, (t) => t.b.unary(opcode, t.type(type), a.build(t)));
  }

  private checked<T extends ScalarType>(name: Operation, a: Value<T>, b: Operand<T>): Checked<T> {
    const { type } = this.operand(a);
    const opcode = this.choose(name, type, ARITHMETIC[name]);
    const other = this.operand(b, type);
    return this.computeAll([type, bool], (t) =>
      t.b.insert(opcode, [t.type(type), t.type(bool), ...t.build([a, other])]).regs(0, 2),
    );
  }

  private compare<T extends ScalarType>(name: keyof typeof COMPARISONS, a: Value<T>, b: Operand<T>): Bool {
    const { type } = this.scalar(a);
    const predicate = COMPARISONS[name][type.kind === 'signed' ? 0 : type.kind === 'float' ? 1 : 2];
    const other = this.operand(b, type);
    return this.compute(bool, (t) => t.b.compare(predicate, t.type(bool), a.build(t), other.build(t)));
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
