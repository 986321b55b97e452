/** Sizes, alignments and register types of IR types under a target's data layout, each worked out once. */
import { type Alignment, type DataLayout, LLT } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import type { IRType } from '../model/types.js';
import { MAX_AGGREGATE_SCALARS } from '../reader/limits.js';

/** A scalar, pointer or vector within a value. */
export interface Leaf {
  readonly type: LLT;
  readonly isFloat: boolean;
  readonly isOneLane: boolean;
  readonly offset: number;
}

/** All in bytes. */
export interface Layout {
  /** The distance between two of these in an array. */
  readonly size: number;
  /** What a store writes. */
  readonly storeSize: number;
  readonly align: number;
  readonly preferredAlign: number;
  /** Of the members of a struct. */
  readonly offsets: readonly number[];
  readonly leafCount: number;
  /** For each member of a struct, how many leaves come before it. */
  readonly leavesBefore: readonly number[];
}

export class TypeLayouts {
  // By the id of the type.
  private readonly layouts: (Layout | undefined)[] = [];
  private readonly leafLists: (readonly Leaf[] | undefined)[] = [];
  private readonly registerTypes: (LLT | undefined)[] = [];

  constructor(
    private readonly dataLayout: DataLayout,
    /** Makes an error at whatever is being translated. */
    private readonly error: (message: string) => Error,
  ) {}

  /** The type of the one register that holds a value which is not an aggregate. */
  registerType(type: IRType): LLT {
    return (this.registerTypes[type.id] ??= this.findRegisterType(type));
  }

  of(type: IRType): Layout {
    return (this.layouts[type.id] ??= this.findLayout(type));
  }

  /** What a value is flattened to, one register each. */
  leaves(type: IRType): readonly Leaf[] {
    return (this.leafLists[type.id] ??= this.findLeaves(type));
  }

  /** Where the member at `path` starts among the leaves of an aggregate. */
  firstLeaf(type: IRType, path: readonly number[]): number {
    let first = 0;
    for (const index of path) {
      if (type.kind === 'array') first += index * this.of(type.element).leafCount;
      else first += this.of(type).leavesBefore[index];
      type = type.at(index);
    }
    return first;
  }

  /** The offset of a member or an element. */
  offsetOf(type: IRType, index: number): number {
    return type.kind === 'struct' ? this.of(type).offsets[index] : index * this.of(type.element).size;
  }

  private findLayout(type: IRType): Layout {
    const layout =
      type.kind === 'struct' ? this.ofStruct(type) : type.kind === 'array' ? this.ofArray(type) : this.ofLeaf(type);
    if (layout.size > Number.MAX_SAFE_INTEGER) throw this.error(`the type ${type.name} is too large`);
    return layout;
  }

  private findLeaves(type: IRType): Leaf[] {
    if (this.of(type).leafCount <= MAX_AGGREGATE_SCALARS) return this.collectLeaves(type, 0, []);
    throw this.error(`a value of type ${type.name} has more than the limit of ${MAX_AGGREGATE_SCALARS} scalars`);
  }

  private collectLeaves(type: IRType, offset: number, leaves: Leaf[]): Leaf[] {
    if (!type.isAggregate) {
      const isOneLane = type.kind === 'vector' && type.count === 1;
      leaves.push({ type: this.registerType(type), isFloat: type.scalar.kind === 'float', isOneLane, offset });
    } else if (this.of(type).leafCount > 0) {
      for (let i = 0; i < type.length; i++) this.collectLeaves(type.at(i), offset + this.offsetOf(type, i), leaves);
    }
    return leaves;
  }

  private findRegisterType(type: IRType): LLT {
    if (type.kind === 'pointer') return this.dataLayout.pointerType(type.addressSpace);
    if (type.kind === 'vector') return LLT.vector(type.count, this.registerType(type.element));
    if (type.name === 'x86_fp80' && !this.dataLayout.hasFloat(type.bits))
      throw this.error('the type x86_fp80 is not supported by this target');
    if (type.bits > 0 && type.name !== 'ppc_fp128') return LLT.scalar(type.bits);
    throw this.error(`the type ${type.name} is not supported`);
  }

  private ofLeaf(type: IRType): Layout {
    const { dataLayout } = this;
    const register = this.registerType(type);
    let alignment: Alignment;
    if (type.kind === 'vector') alignment = dataLayout.vectorAlign(register.bits);
    else alignment = type.kind === 'float' ? dataLayout.floatAlign(type.bits) : dataLayout.alignOf(register);
    const { abi: align, preferred: preferredAlign } = alignment;
    const storeSize = register.bytes;
    return {
      size: alignUp(storeSize, align),
      storeSize,
      align,
      preferredAlign,
      offsets: [],
      leafCount: 1,
      leavesBefore: [],
    };
  }

  private ofArray({ element, count }: IRType): Layout {
    const { size: stride, align, preferredAlign, leafCount } = this.of(element);
    const size = stride * count;
    return {
      size,
      storeSize: size,
      align,
      preferredAlign,
      offsets: [],
      leafCount: leafCount * count,
      leavesBefore: [],
    };
  }

  private ofStruct({ name, opaque, members, packed }: IRType): Layout {
    if (opaque) throw this.error(`the type ${name} is opaque, so it has no size`);
    const least = this.dataLayout.aggregateAlign;
    const offsets: number[] = [];
    const leavesBefore: number[] = [];
    let size = 0;
    let align = packed ? 1 : least.abi;
    let leafCount = 0;
    for (const member of members) {
      const layout = this.of(member);
      const memberAlign = packed ? 1 : layout.align;
      size = alignUp(size, memberAlign);
      offsets.push(size);
      leavesBefore.push(leafCount);
      size += layout.size;
      align = Math.max(align, memberAlign);
      leafCount += layout.leafCount;
    }
    size = alignUp(size, align);
    return {
      size,
      storeSize: size,
      align,
      preferredAlign: Math.max(align, least.preferred),
      offsets,
      leafCount,
      leavesBefore,
    };
  }
}
