import { alignmentAt } from '../support/math.js';
import type { FrameObject } from './frame.js';
import type { LLT } from './llt.js';
import type { GlobalSymbol } from './symbols.js';

export enum MemFlag {
  Load = 0x1,
  Store = 0x2,
  Volatile = 0x4,
  NonTemporal = 0x8,
  Dereferenceable = 0x10,
  Invariant = 0x20,
}

/** G_FENCE holds an ordering as one of these numbers. */
export enum Ordering {
  NotAtomic = 0,
  Unordered = 1,
  Monotonic = 2,
  Acquire = 4,
  Release = 5,
  AcquireRelease = 6,
  SequentiallyConsistent = 7,
}

/** What an access is known to touch. */
export type MemoryBase =
  | FrameObject
  | GlobalSymbol
  /** A value of the IR function, `%ir.name`. Unnamed ones have their number as their name. */
  | { readonly kind: 'ir-value'; readonly name: string; readonly isArgument?: boolean }
  /** Anything else, as MIR spells it: `stack`, `got`, `jump-table`, a constant in backquotes. */
  | { readonly kind: 'other'; readonly text: string };

/** The `objects` of an access of which nothing is known. */
export const ANY_OBJECT = 2 ** 30 - 1;

export interface MemOperandFields {
  /** `MemFlag`s. */
  readonly flags: number;
  /** None where the size is unknown. */
  readonly type: LLT | undefined;
  /** The alignment of `base`, in bytes, before `offset` is added. */
  readonly baseAlign: number;
  readonly base?: MemoryBase;
  readonly offset?: number;
  readonly addressSpace?: number;
  readonly ordering?: Ordering;
  /** Of a compare-and-exchange that fails. */
  readonly failureOrdering?: Ordering;
  /** '' is the whole system. */
  readonly syncScope?: string;
  readonly targetFlags?: readonly string[];
  /** Attachments such as `tbaa` and `range`, each with the node as MIR spells it. */
  readonly metadata?: ReadonlyMap<string, string>;
  /** The objects that it may touch, as a set of bits. Two accesses of a function that share none are apart. */
  readonly objects?: number;
}

/** Describes one memory access of an instruction. Immutable, so instructions may share one. */
export class MemOperand implements MemOperandFields {
  readonly flags: number;
  readonly type: LLT | undefined;
  readonly baseAlign: number;
  readonly base: MemoryBase | undefined;
  readonly offset: number;
  readonly addressSpace: number;
  readonly ordering: Ordering;
  readonly failureOrdering: Ordering;
  readonly syncScope: string;
  readonly targetFlags: readonly string[] | undefined;
  readonly metadata: ReadonlyMap<string, string> | undefined;
  readonly objects: number;

  constructor(fields: MemOperandFields) {
    this.flags = fields.flags;
    this.type = fields.type;
    this.baseAlign = fields.baseAlign;
    this.base = fields.base;
    this.offset = fields.offset ?? 0;
    this.addressSpace = fields.addressSpace ?? 0;
    this.ordering = fields.ordering ?? Ordering.NotAtomic;
    this.failureOrdering = fields.failureOrdering ?? Ordering.NotAtomic;
    this.syncScope = fields.syncScope ?? '';
    this.targetFlags = fields.targetFlags;
    this.metadata = fields.metadata;
    this.objects = fields.objects ?? ANY_OBJECT;
  }

  /** 0 where the size is unknown. */
  get bits(): number {
    return this.type?.bits ?? 0;
  }

  get bytes(): number {
    return this.type?.bytes ?? 0;
  }

  /** Of the access itself, in bytes. */
  get align(): number {
    return alignmentAt(this.baseAlign, this.offset);
  }

  get isAtomic(): boolean {
    return this.ordering !== Ordering.NotAtomic;
  }

  /** Neither volatile nor atomic: it may be split, merged or dropped. */
  get isSimple(): boolean {
    return !this.isAtomic && !this.has(MemFlag.Volatile);
  }

  /** The spill slot that it touches, if it touches one. */
  get spillSlot(): FrameObject | undefined {
    const { base } = this;
    return base?.kind === 'frame-object' && base.type === 'spill-slot' ? base : undefined;
  }

  has(flag: MemFlag): boolean {
    return (this.flags & flag) !== 0;
  }

  with(changes: Partial<MemOperandFields>): MemOperand {
    return Object.assign(new MemOperand(this), changes);
  }

  /** The part of this access that starts `offset` bytes in. A range of the whole says nothing of a part. */
  slice(offset: number, type: LLT): MemOperand {
    const baseAlign = this.base ? this.baseAlign : alignmentAt(this.baseAlign, offset);
    const metadata = this.metadata && new Map([...this.metadata].filter(([name]) => name !== 'range'));
    return this.with({ type, offset: this.offset + offset, baseAlign, metadata });
  }
}
