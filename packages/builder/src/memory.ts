// Loads, stores and addresses, and the structs, unions and arrays that are values.
//
// Such a value is a piece of the frame that only the step which computes it writes, and its register holds the address.
// The mid-level optimiser turns that into registers.
import { G, MemFlag, MemOperand, type Opcode, type Reg, s8 } from '@gisel/core';
import { buildAtomic, isPowerOf2 } from '@gisel/core/target';
import { Arithmetic } from './arithmetic.js';
import { ORDERINGS, type Ordering, orderingFault } from './orderings.js';
import type { Translation } from './translation.js';
import { isScalar, optionsFault, typeFault } from './type-faults.js';
import { type ArrayType, type ScalarType, type StructType, type Type, isize, ptr, u8, usize } from './types.js';
import { type Operand, Value, memberFault, membersFault, sizeOf } from './value.js';

export interface BlockOptions {
  /** In bytes. By default, that of the type; or 1, where there is no type. */
  readonly align?: number;
  /** The access is neither dropped, merged nor moved past another such. */
  readonly volatile?: boolean;
}

export interface AccessOptions extends BlockOptions {
  /** Makes it atomic. */
  readonly ordering?: Ordering;
}

export type AggregateType = ArrayType | StructType;

/** The name of a field, or the index of an element. */
export type Key<T extends AggregateType> = T extends StructType<infer Own> ? keyof Own & string : Operand;

export type Member<T extends AggregateType, K> =
  T extends ArrayType<infer Element> ? Element : T extends StructType<infer Own> ? Own[K & keyof Own] : never;

export type Members<T extends AggregateType> =
  T extends ArrayType<infer Element>
    ? readonly Operand<Element>[]
    : T extends StructType<infer Own>
      ? { readonly [Name in keyof Own]?: Operand<Own[Name]> }
      : never;

const BLOCK_OPTIONS = { align: 'number', volatile: 'boolean' };
const ACCESS_OPTIONS = { ...BLOCK_OPTIONS, ordering: 'string' };

const memberOf = (type: AggregateType, key: unknown): Type =>
  type.kind === 'array' ? type.element : type.fields[key as string];

export class Memory extends Arithmetic {
  sizeOf(type: Type): Value<typeof usize> {
    this.recording.check(typeFault(type));
    return sizeOf(type);
  }

  /**
   * The address of room in the function's frame. It is the same each time, and holds nothing in particular. With a
   * name, debuggers know it as a variable.
   */
  stack(type: Type, name?: string): Value<typeof ptr> {
    this.recording.check(typeFault(type));
    const origin = name === undefined ? undefined : this.recording.declare(name, type);
    return this.compute(ptr, (t) => t.allocate(t.layouts.of(type), origin));
  }

  load<T extends Type>(type: T, address: Value, options: AccessOptions = {}): Value<T> {
    const describe = this.access(MemFlag.Load, type, address, options);
    return this.compute(type, (t) => {
      if (!options.ordering) return t.load(type, address.build(t), describe(t));
      return buildAtomic(t.b, G.LOAD, [t.b.regOf(t.type(type)), address.build(t)], describe(t)).reg(0);
    });
  }

  store(value: Value<Type>, address: Value, options: AccessOptions = {}): void {
    const { type } = this.operand(value);
    const describe = this.access(MemFlag.Store, type, address, options);
    this.recording.add((t) => {
      const [source, pointer] = t.build([value, address]);
      if (options.ordering) buildAtomic(t.b, G.STORE, [source, pointer], describe(t));
      else t.store(type, source, pointer, describe(t));
    });
  }

  /** The two may not overlap. */
  memcpy(to: Value, from: Value, size: Operand<typeof usize>, options: BlockOptions = {}): void {
    this.blockOperation(G.MEMCPY, to, this.pointer(from), size, options);
  }

  memmove(to: Value, from: Value, size: Operand<typeof usize>, options: BlockOptions = {}): void {
    this.blockOperation(G.MEMMOVE, to, this.pointer(from), size, options);
  }

  memset(to: Value, byte: Operand<typeof u8>, size: Operand<typeof usize>, options: BlockOptions = {}): void {
    this.blockOperation(G.MEMSET, to, this.operand(byte, u8), size, options);
  }

  /** The address `index` whole elements on from `address`. */
  element<P extends ScalarType>(address: Value<P>, element: Type, index: Operand): Value<P> {
    const { type } = this.pointer(address);
    this.recording.check(typeFault(element));
    const count = this.index(index);
    return this.compute(type, (t) => elementAddress(t, address.build(t), element, count));
  }

  /** The address of a field of the struct or union at `address`. */
  field<P extends ScalarType, S extends StructType>(
    address: Value<P>,
    struct: S,
    name: keyof S['fields'] & string,
  ): Value<P> {
    const { type } = this.pointer(address);
    this.recording.check(
      typeFault(struct) ?? ('fields' in struct ? memberFault(struct, name) : "'field' needs a struct"),
    );
    return this.compute(type, (t) => t.b.offsetPointer(address.build(t), t.layouts.offsetOf(struct, name)));
  }

  /** A struct, a union or an array. What is left out is zero. */
  aggregate<T extends AggregateType>(type: T, members: Members<NoInfer<T>>): Value<T> {
    this.recording.check(typeFault(type) ?? membersFault(type, members));
    const given = Object.entries(members as Record<string, Operand<Type> | undefined>).flatMap(([key, member]) =>
      member === undefined ? [] : { key, value: this.operand(member, memberOf(type, key)) },
    );
    const isWhole =
      type.kind !== 'union' && given.length === (type.kind === 'array' ? type.length : Object.keys(type.fields).length);
    return this.compute(type, (t) => {
      const layout = t.layouts.of(type);
      const address = t.allocate(layout);
      if (!isWhole)
        t.blockOperation(G.MEMSET, address, t.b.constant(s8, 0), t.constant(usize, layout.size), {
          align: layout.align,
        });
      for (const { key, value } of given)
        t.store(value.type, value.build(t), t.b.offsetPointer(address, t.layouts.offsetOf(type, key)));
      return address;
    });
  }

  /** A field or an element. A union's field has the bytes of the one that it was made with. */
  extract<T extends AggregateType, const K extends Key<T>>(aggregate: Value<T>, key: K): Value<Member<T, K>> {
    const { type, addressIn } = this.member(aggregate, key);
    return this.compute(type, (t) => {
      const address = addressIn(t, aggregate.build(t));
      return isScalar(type) ? t.load(type, address) : address;
    }) as Value<Member<T, K>>;
  }

  /** A copy in which one field or element is another. */
  insert<T extends AggregateType, const K extends Key<T>>(
    aggregate: Value<T>,
    key: K,
    member: Operand<Member<T, K>>,
  ): Value<T> {
    const { type, addressIn } = this.member(aggregate, key);
    const value = this.operand(member as Operand<Type>, type);
    return this.compute(aggregate.type, (t) => {
      const copy = t.load(aggregate.type, aggregate.build(t));
      t.store(type, value.build(t), addressIn(t, copy));
      return copy;
    });
  }

  /** @internal `kind` is of `MemFlag`s. */
  protected access(kind: number, type: Type, address: Value, options: AccessOptions): (t: Translation) => MemOperand {
    const { addressSpace } = this.pointer(address).type;
    this.recording.check(typeFault(type) ?? optionsFault(options, ACCESS_OPTIONS) ?? alignFault(options));
    const { align, volatile, ordering } = options;
    if (ordering !== undefined) this.recording.check(orderingFault(ordering, kind) ?? atomicFault(type));
    const flags = volatile ? kind | MemFlag.Volatile : kind;
    return (t) => {
      const layout = t.layouts.of(type);
      const baseAlign = align ?? layout.align;
      return new MemOperand({
        flags,
        type: isScalar(type) ? t.type(type) : s8,
        baseAlign,
        addressSpace,
        ordering: ordering && ORDERINGS[ordering],
      });
    };
  }

  private index(index: Operand): Value {
    const count = index instanceof Value ? index : this.operand(index, isize);
    const { kind, name } = count.type;
    if (kind !== 'signed' && kind !== 'unsigned')
      throw this.recording.error(`an index must be an integer, not ${name}`);
    return count;
  }

  private member(
    aggregate: Value<AggregateType>,
    key: unknown,
  ): { type: Type; addressIn: (t: Translation, whole: Reg) => Reg } {
    const whole = this.operand(aggregate).type;
    const index = whole.kind === 'array' && key instanceof Value ? this.index(key as Value) : undefined;
    if (!index) this.recording.check(memberFault(whole, key));
    const type = memberOf(whole, key);
    if (index) return { type, addressIn: (t, base) => elementAddress(t, base, type, index) };
    return { type, addressIn: (t, base) => t.b.offsetPointer(base, t.layouts.offsetOf(whole, key as string)) };
  }

  private blockOperation(
    opcode: Opcode,
    to: Value,
    source: Value,
    size: Operand<typeof usize>,
    options: BlockOptions,
  ): void {
    const operands = [this.pointer(to), source, this.operand(size, usize)];
    this.recording.check(optionsFault(options, BLOCK_OPTIONS) ?? alignFault(options));
    this.recording.add((t) => t.blockOperation(opcode, ...(t.build(operands) as [Reg, Reg, Reg]), options));
  }
}

const alignFault = ({ align = 1 }: BlockOptions): string | undefined =>
  isPowerOf2(align) ? undefined : `the alignment ${align} is no power of two`;

function atomicFault(type: Type): string | undefined {
  const bits = isScalar(type) ? (type.bits ?? 8) : 0;
  return bits >= 8 && isPowerOf2(bits) ? undefined : `no access to ${type.name} is atomic`;
}

function elementAddress(t: Translation, base: Reg, element: Type, index: Value): Reg {
  const { b, layouts } = t;
  const word = layouts.dataLayout.indexType(b.typeOf(base).addressSpace);
  const steps = b.resize(index.type.kind === 'signed' ? G.SEXT : G.ZEXT, word, index.build(t));
  return b.ptrAdd(b.typeOf(base), base, b.mul(word, steps, b.constant(word, layouts.of(element).size)));
}
