/**
 * A low-level type: a bag of bits (`s32`), a pointer (`p0`) or a vector of either (`<4 x s16>`).
 * Types are interned, so compare them with `===`.
 */
export class LLT {
  private static count = 0;
  private static readonly scalars = new Map<number, LLT>();
  private static readonly pointers = new Map<string, LLT>();

  /** Small and dense, for table keys. It depends on what the process has compiled, so never let it reach output. */
  readonly id: number = ++LLT.count;
  readonly isScalar: boolean;
  readonly isPointer: boolean;
  readonly isVector: boolean;
  /** The type of one lane: the type itself, unless it is a vector. */
  readonly element: LLT;
  readonly bits: number;
  private vectors: Map<number, LLT> | undefined = undefined;

  private constructor(
    readonly elementBits: number,
    /** Of a pointer or a vector of pointers; otherwise -1. */
    readonly addressSpace: number,
    readonly lanes: number,
    element?: LLT,
    /** It has an unknown multiple of `lanes`. MIR can hold such a value, but no pass takes one. */
    readonly isScalable = false,
  ) {
    this.isVector = element !== undefined;
    this.isPointer = !this.isVector && addressSpace >= 0;
    this.isScalar = !this.isVector && addressSpace < 0;
    this.element = element ?? this;
    this.bits = elementBits * lanes;
  }

  static scalar(bits: number): LLT {
    let type = LLT.scalars.get(bits);
    if (!type) LLT.scalars.set(bits, (type = new LLT(bits, -1, 1)));
    return type;
  }

  static pointer(addressSpace: number, bits: number): LLT {
    const key = `${addressSpace}:${bits}`;
    let type = LLT.pointers.get(key);
    if (!type) LLT.pointers.set(key, (type = new LLT(bits, addressSpace, 1)));
    return type;
  }

  /** There are no vectors of one lane: that is the element itself. */
  static vector(lanes: number, element: LLT): LLT {
    if (lanes === 1) return element;
    const vectors = (element.vectors ??= new Map<number, LLT>());
    let type = vectors.get(lanes);
    if (!type) vectors.set(lanes, (type = new LLT(element.bits, element.addressSpace, lanes, element)));
    return type;
  }

  static scalableVector(lanes: number, element: LLT): LLT {
    const vectors = (element.vectors ??= new Map<number, LLT>());
    let type = vectors.get(-lanes);
    if (!type) vectors.set(-lanes, (type = new LLT(element.bits, element.addressSpace, lanes, element, true)));
    return type;
  }

  /** Rounded up. */
  get bytes(): number {
    return (this.bits + 7) >>> 3;
  }

  withLanes(lanes: number): LLT {
    return LLT.vector(lanes, this.element);
  }

  withElement(element: LLT): LLT {
    return LLT.vector(this.lanes, element);
  }

  withElementBits(bits: number): LLT {
    return LLT.vector(this.lanes, LLT.scalar(bits));
  }

  toString(): string {
    if (this.isVector) return `<${this.isScalable ? 'vscale x ' : ''}${this.lanes} x ${this.element.toString()}>`;
    return this.isPointer ? `p${this.addressSpace}` : `s${this.bits}`;
  }
}

export const s1: LLT = LLT.scalar(1);
export const s8: LLT = LLT.scalar(8);
export const s16: LLT = LLT.scalar(16);
export const s32: LLT = LLT.scalar(32);
export const s64: LLT = LLT.scalar(64);
export const s128: LLT = LLT.scalar(128);
