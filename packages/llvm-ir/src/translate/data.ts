/** Turns the initialiser of a global into bytes, runs of zeros and addresses for the linker to fill in. */
import type { BlockAddress, DataItem, GlobalSymbol, LLT } from '@gisel/core';
import type { IRType } from '../model/types.js';
import type { Constant, Instruction, Value } from '../model/values.js';
import type { ModuleContext } from './module-context.js';

/** `symbol + offset - base`: all that an object file can express. */
export interface LinkTimeValue {
  readonly symbol?: GlobalSymbol | BlockAddress;
  readonly base?: GlobalSymbol | BlockAddress;
  readonly offset: bigint;
}

/** Shorter stretches of zeros stay among the bytes around them. */
const SHORTEST_ZERO_RUN = 32;

export function layOutData(context: ModuleContext, constant: Constant): DataItem[] {
  const writer = new DataWriter(context);
  writer.write(constant, 0);
  return writer.finish(context.layouts.of(constant.type).size);
}

/** Is given what is not zero, in rising order of offset, and fills the gaps. */
class DataWriter {
  private readonly items: DataItem[] = [];
  private pending: number[] = [];
  private end = 0;
  private readonly isBigEndian: boolean;

  constructor(private readonly context: ModuleContext) {
    this.isBigEndian = context.machine.dataLayout.isBigEndian;
  }

  write(constant: Constant, offset: number): void {
    const { type } = constant;
    const { layouts } = this.context;
    if (constant.kind === 'zero' || constant.kind === 'undef' || constant.kind === 'poison') return;
    if (constant.kind === 'bytes') {
      this.add(offset, constant.value.length, { kind: 'bytes', bytes: constant.value });
    } else if (constant.kind === 'numbers') {
      this.writeNumbers(constant.value, type.element, offset);
    } else if (constant.kind !== 'elements') {
      this.writeScalar(evaluate(this.context, constant), type, offset);
    } else if (
      type.kind === 'vector' &&
      layouts.of(type.element).size * 8 !== layouts.registerType(type.element).bits
    ) {
      this.writeScalar({ offset: this.packLanes(constant.value) }, type, offset);
    } else {
      constant.value.forEach((member, index) => this.write(member, offset + layouts.offsetOf(type, index)));
    }
  }

  finish(size: number): DataItem[] {
    this.skipTo(size, this.pending.length > 0);
    this.flush();
    return this.items;
  }

  /** The lanes of a vector lie bit against bit. */
  private packLanes(lanes: readonly Constant[]): bigint {
    const { bits } = lanes[0].type;
    return (this.isBigEndian ? lanes : lanes.toReversed()).reduce((packed, lane) => {
      const { symbol, base, offset } = evaluate(this.context, lane);
      if (symbol ?? base) throw this.context.error(`an address does not fit in a lane of type ${lane.type.name}`);
      return (packed << BigInt(bits)) | BigInt.asUintN(bits, offset);
    }, 0n);
  }

  private writeNumbers(numbers: Uint32Array, type: IRType, offset: number): void {
    const stride = this.context.layouts.of(type).size;
    const size = this.context.layouts.registerType(type).bytes;
    const bytes = new Uint8Array(numbers.length * stride);
    numbers.forEach((value, index) => {
      for (let i = 0; i < size; i++) bytes[index * stride + (this.isBigEndian ? size - 1 - i : i)] = value >>> (8 * i);
    });
    this.add(offset, bytes.length, { kind: 'bytes', bytes });
  }

  private writeScalar({ symbol, base, offset: value }: LinkTimeValue, type: IRType, offset: number): void {
    const { bits, bytes } = this.context.layouts.registerType(type);
    if (symbol === undefined) {
      if (base !== undefined) throw this.context.error('an initialiser cannot hold the negative of an address');
      if (value !== 0n) this.writeInteger(BigInt.asUintN(bits, value), bytes, offset);
      return;
    }
    // An address in a wider integer is zero-extended.
    const pointer = this.context.machine.dataLayout.pointerType(
      symbol.kind === 'block-address' ? 0 : symbol.addressSpace,
    );
    const size = base === undefined ? Math.min(bytes, pointer.bytes) : bytes;
    const item: DataItem = { kind: 'address', size, symbol, base, offset: Number(BigInt.asIntN(size * 8, value)) };
    this.add(this.isBigEndian ? offset + bytes - size : offset, size, item);
  }

  private writeInteger(value: bigint, size: number, offset: number): void {
    this.skipTo(offset, true);
    const { pending } = this;
    const start = pending.length;
    for (let i = 0; i < size; i++) pending.push(0);
    for (let i = 0, word = 0; i < size; i++, word >>>= 8) {
      if (i % 4 === 0) word = Number(BigInt.asUintN(32, value >> BigInt(i * 8)));
      pending[start + (this.isBigEndian ? size - 1 - i : i)] = word & 0xff;
    }
    this.end += size;
  }

  private add(offset: number, size: number, item: DataItem): void {
    this.skipTo(offset, this.pending.length > 0);
    this.flush();
    this.items.push(item);
    this.end += size;
  }

  private skipTo(offset: number, besideBytes: boolean): void {
    const size = offset - this.end;
    this.end = offset;
    if (besideBytes && size < SHORTEST_ZERO_RUN) {
      for (let i = 0; i < size; i++) this.pending.push(0);
    } else if (size > 0) {
      this.flush();
      this.items.push({ kind: 'zeros', size });
    }
  }

  private flush(): void {
    if (this.pending.length === 0) return;
    this.items.push({ kind: 'bytes', bytes: Uint8Array.from(this.pending) });
    this.pending = [];
  }
}

/** The value of a scalar constant, as far as it is known before linking. */
export function evaluate(context: ModuleContext, constant: Value): LinkTimeValue {
  switch (constant.kind) {
    case 'integer':
    case 'float':
      return { offset: constant.value };
    case 'zero':
    case 'undef':
    case 'poison':
      return { offset: 0n };
    case 'global':
      return { symbol: context.addressTaken(constant.value), offset: 0n };
    case 'blockaddress':
      return { symbol: context.addressOf(constant.value), offset: 0n };
    case 'expression': {
      const { opcode, position, type } = constant.value;
      const value = type.kind === 'vector' ? undefined : evaluateExpression(context, constant.value);
      if (value !== undefined) return value;
      throw context.ir.source.error(position, `this ${opcode} cannot be worked out before the program runs`);
    }
    default:
      throw context.error(`a constant of type ${constant.type.name} cannot be used as a number`);
  }
}

const ARITHMETIC: Partial<Record<string, (a: bigint, b: bigint) => bigint>> = {
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

function evaluateExpression(context: ModuleContext, expression: Instruction): LinkTimeValue | undefined {
  const { layouts } = context;
  const { opcode, operands, type } = expression;
  const [a, b] = operands.map((operand) => evaluate(context, operand));
  const isNumber = ({ symbol, base }: LinkTimeValue): boolean => symbol === undefined && base === undefined;
  const sourceBits = layouts.registerType(operands[0].type).bits;
  switch (opcode) {
    case 'getelementptr': {
      const offset = constantOffset(context, expression);
      return offset === undefined ? undefined : { ...a, offset: a.offset + offset };
    }
    case 'add':
      return sum(a, b);
    case 'sub':
      return sum(a, { symbol: b.base, base: b.symbol, offset: -b.offset });
    case 'addrspacecast':
      return castAddress(context, a, layouts.registerType(operands[0].type), layouts.registerType(type));
    case 'sext':
      return isNumber(a) ? { offset: BigInt.asIntN(sourceBits, a.offset) } : undefined;
    case 'bitcast':
    case 'trunc':
    case 'zext':
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'inttoptr':
      return isNumber(a) ? { offset: BigInt.asUintN(sourceBits, a.offset) } : a;
    default: {
      const operation = ARITHMETIC[opcode];
      return operation && isNumber(a) && isNumber(b) ? { offset: operation(a.offset, b.offset) } : undefined;
    }
  }
}

/** Null stays null. Of other addresses, only those of spaces that are numbered alike are known. */
function castAddress({ machine }: ModuleContext, value: LinkTimeValue, from: LLT, to: LLT): LinkTimeValue | undefined {
  const [oldNull, newNull] = [from, to].map(
    (type) => machine.target.translation?.nullPointer?.(type.addressSpace) ?? 0n,
  );
  const isNull = !value.symbol && !value.base && BigInt.asIntN(from.bits, value.offset) === oldNull;
  if (isNull) return { offset: newNull };
  return from.bits === to.bits && oldNull === newNull ? value : undefined;
}

function sum(a: LinkTimeValue, b: LinkTimeValue): LinkTimeValue | undefined {
  if ((a.symbol && b.symbol) ?? (a.base && b.base)) return undefined;
  const symbol = a.symbol ?? b.symbol;
  const base = a.base ?? b.base;
  const offset = a.offset + b.offset;
  return symbol === base ? { offset } : { symbol, base, offset };
}

/** The bytes that a `getelementptr` adds, if all its indices are integer constants. */
export function constantOffset({ layouts }: ModuleContext, { operands, elementType }: Instruction): bigint | undefined {
  let offset = 0n;
  let type = elementType;
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i];
    if (index.kind !== 'integer') return undefined;
    if (i > 1 && type.kind === 'struct') {
      offset += BigInt(layouts.offsetOf(type, Number(index.value)));
      type = type.at(Number(index.value));
    } else {
      if (i > 1) type = type.element;
      offset += BigInt.asIntN(index.type.bits, index.value) * BigInt(layouts.of(type).size);
    }
  }
  return offset;
}
