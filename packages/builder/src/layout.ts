// What types become on one target.
import { type DataLayout, LLT } from '@gisel/core';
import { type Aggregate, type AggregateField, alignUp } from '@gisel/core/target';
import { isScalar } from './type-faults.js';
import type { ScalarType, Type } from './types.js';

/** In bytes. */
export interface Layout {
  readonly size: number;
  readonly align: number;
  /** Of a struct's fields. */
  readonly offsets: ReadonlyMap<string, number>;
}

/** No ABI looks at the fields of a larger aggregate. */
const LARGEST_CLASSIFIED = 64;

export class Layouts {
  private readonly known = new Map<Type, Layout>();
  private readonly aggregates = new Map<Type, Aggregate>();

  constructor(readonly dataLayout: DataLayout) {}

  register({ kind, bits, addressSpace }: ScalarType): LLT {
    if (kind === 'pointer') return this.dataLayout.pointerType(addressSpace);
    return bits === undefined ? this.dataLayout.indexType() : LLT.scalar(bits);
  }

  of(type: Type): Layout {
    let layout = this.known.get(type);
    if (!layout) this.known.set(type, (layout = this.measure(type)));
    return layout;
  }

  /** Of an element or a field. */
  offsetOf(type: Type, key: string | number): number {
    return type.kind === 'array'
      ? Number(key) * this.of(type.element).size
      : (this.of(type).offsets.get(String(key)) ?? 0);
  }

  /** As a calling convention wants it described. */
  aggregate(type: Type): Aggregate {
    let aggregate = this.aggregates.get(type);
    if (!aggregate) this.aggregates.set(type, (aggregate = this.flatten(type)));
    return aggregate;
  }

  private flatten(type: Type): Aggregate {
    const { size, align } = this.of(type);
    if (isScalar(type))
      return {
        size,
        align,
        hasUnion: false,
        fields: [{ type: this.register(type), isFloat: type.kind === 'float', offset: 0 }],
      };
    if (size === 0 || size > LARGEST_CLASSIFIED) return { size, align, hasUnion: false, fields: [] };
    const members =
      type.kind === 'array'
        ? Array.from({ length: type.length }, (_, i) => [i, type.element] as const)
        : Object.entries(type.fields);
    /** The members of a union may have the same field. */
    const fields = new Map<string, AggregateField>();
    for (const [key, member] of members) {
      for (const field of this.aggregate(member).fields) {
        const offset = field.offset + this.offsetOf(type, key);
        fields.set(`${offset} ${String(field.type)} ${field.isFloat}`, { ...field, offset });
      }
    }
    const hasUnion = type.kind === 'union' || members.some(([, member]) => this.aggregate(member).hasUnion);
    return { size, align, hasUnion, fields: [...fields.values()] };
  }

  private measure(type: Type): Layout {
    const offsets = new Map<string, number>();
    if (type.kind === 'array') {
      const { size, align } = this.of(type.element);
      return { size: size * type.length, align, offsets };
    }
    if (isScalar(type)) {
      const register = this.register(type);
      const { abi } =
        type.kind === 'float' ? this.dataLayout.floatAlign(register.bits) : this.dataLayout.alignOf(register);
      return { size: alignUp(register.bytes, abi), align: abi, offsets };
    }
    let size = 0;
    let align = 1;
    for (const [name, field] of Object.entries(type.fields)) {
      const inner = this.of(field);
      const offset = type.kind === 'union' ? 0 : alignUp(size, inner.align);
      offsets.set(name, offset);
      size = Math.max(size, offset + inner.size);
      align = Math.max(align, inner.align);
    }
    return { size: alignUp(size, align), align, offsets };
  }
}
