// What types become on one target.
import { type DataLayout, LLT } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import type { ScalarType, Type } from './types.js';

/** In bytes. */
export interface Layout {
  readonly size: number;
  readonly align: number;
  /** Of a struct's fields. */
  readonly offsets: ReadonlyMap<string, number>;
}

export class Layouts {
  private readonly known = new Map<Type, Layout>();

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

  private measure(type: Type): Layout {
    const offsets = new Map<string, number>();
    if (type.kind === 'array') {
      const { size, align } = this.of(type.element);
      return { size: size * type.length, align, offsets };
    }
    if (type.kind !== 'struct') {
      const register = this.register(type);
      const { abi } =
        type.kind === 'float' ? this.dataLayout.floatAlign(register.bits) : this.dataLayout.alignOf(register);
      return { size: alignUp(register.bytes, abi), align: abi, offsets };
    }
    let size = 0;
    let align = 1;
    for (const [name, field] of Object.entries(type.fields)) {
      const inner = this.of(field);
      size = alignUp(size, inner.align);
      offsets.set(name, size);
      size += inner.size;
      align = Math.max(align, inner.align);
    }
    return { size: alignUp(size, align), align, offsets };
  }
}
