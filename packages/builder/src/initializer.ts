// The contents of global variables.
import { type DataItem, FloatConstant, FloatFormats, type GlobalSymbol } from '@gisel/core';
import type { Layouts } from './layout.js';
import { isSameType, isScalar } from './type-faults.js';
import type { ArrayType, ScalarType, StructType, Type } from './types.js';
import { Address, Constant, InnerAddress, type Literal, type Value, literalFault, membersFault } from './value.js';

/** Anything that a variable can start as. What is left out is zero. */
export type Data = Literal | Value | Uint8Array | readonly Data[] | { readonly [field: string]: Data | undefined };

/** The same for one type. A value must be a constant: a global, or from `constant`, `sizeOf` and their kin. */
export type Initializer<T extends Type> = Type extends T
  ? Data
  : T extends ArrayType<infer Element>
    ? readonly Initializer<Element>[] | (Element extends ScalarType<'u8'> ? Uint8Array : never)
    : T extends StructType<infer Fields>
      ? { readonly [Name in keyof Fields]?: Initializer<Fields[Name]> }
      : Literal | Value<T>;

export interface DataContext {
  readonly layouts: Layouts;
  symbolOf(address: Address): GlobalSymbol;
  error(message: string): Error;
}

export function layOutData(context: DataContext, type: Type, data: Data | undefined): DataItem[] {
  const writer = new DataWriter(context);
  writer.write(type, data, 0);
  writer.skipTo(context.layouts.of(type).size);
  writer.flush();
  return writer.items;
}

const isConstantOf = (type: ScalarType, data: Data): data is Constant =>
  data instanceof Constant && isSameType((data as Value).type, type);

class DataWriter {
  readonly items: DataItem[] = [];
  private bytes: number[] = [];
  private offset = 0;

  constructor(private readonly context: DataContext) {}

  write(type: Type, data: Data | undefined, at: number): void {
    if (data === undefined) return;
    if (type.kind === 'array') this.writeArray(type, data, at);
    else if (!isScalar(type)) this.writeStruct(type, data, at);
    else this.writeScalar(type, isConstantOf(type, data) ? data.literal(this.context.layouts) : data, at);
  }

  skipTo(offset: number): void {
    if (offset > this.offset) this.add({ kind: 'zeros', size: offset - this.offset }, offset - this.offset);
  }

  flush(): void {
    if (this.bytes.length > 0) this.items.push({ kind: 'bytes', bytes: Uint8Array.from(this.bytes) });
    this.bytes = [];
  }

  private add(item: DataItem, size: number): void {
    this.flush();
    this.items.push(item);
    this.offset += size;
  }

  private writeArray(type: ArrayType, given: Data, at: number): void {
    const fault = membersFault(type, given);
    if (fault) throw this.context.error(fault);
    const [{ element }, data] = [type, given as Uint8Array | readonly Data[]];
    const { size } = this.context.layouts.of(element);
    if (data instanceof Uint8Array && element.name === 'u8') {
      this.skipTo(at);
      this.add({ kind: 'bytes', bytes: data }, data.length);
    } else for (let i = 0; i < data.length; i++) this.write(element, data[i], at + i * size);
  }

  private writeStruct(type: StructType, data: Data, at: number): void {
    const { offsets } = this.context.layouts.of(type);
    const fault = membersFault(type, data);
    if (fault) throw this.context.error(fault);
    const given = new Map(Object.entries(data as Record<string, Data>));
    for (const [name, offset] of offsets) this.write(type.fields[name], given.get(name), at + offset);
  }

  private writeScalar(type: ScalarType, data: Data, at: number): void {
    const { layouts } = this.context;
    const { bits, bytes } = layouts.register(type);
    this.skipTo(at);
    if ((data instanceof Address || data instanceof InnerAddress) && type.name === data.type.name) {
      const [global, offset] = data instanceof Address ? [data, 0] : [data.global, data.offset(layouts)];
      this.add({ kind: 'address', size: bytes, symbol: this.context.symbolOf(global), offset }, bytes);
      return;
    }
    const fault =
      typeof data === 'object' ? `expected a constant of type ${type.name}` : literalFault(type, bits, data);
    if (fault) throw this.context.error(fault);
    const format = bits === 32 ? FloatFormats.float : FloatFormats.double;
    const pattern = type.kind === 'float' ? FloatConstant.of(format, data as number).bits : BigInt(data as Literal);
    for (let i = 0; i < bytes; i++) {
      const place = layouts.dataLayout.isBigEndian ? bytes - 1 - i : i;
      this.bytes.push(Number(BigInt.asUintN(8, BigInt.asUintN(bits, pattern) >> BigInt(8 * place))));
    }
    this.offset += bytes;
  }
}
