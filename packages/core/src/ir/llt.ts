import { isPowerOf2 } from '../support/math.js';
import { WeakValueMap } from '../support/weak-value-map.js';

/** The `id` of every type outside a bounded set of common ones. A cache must not keep such a type. */
export const RARE_TYPE = 2 ** 20;

function isCommon(elementBits: number, addressSpace: number, lanes: number): boolean {
  if (addressSpace < 0 && lanes === 1) return elementBits <= 128 || (elementBits <= 2048 && elementBits % 32 === 0);
  const isUsualWidth = elementBits <= 256 && (isPowerOf2(elementBits) || elementBits % 32 === 0);
  return isUsualWidth && addressSpace < 16 && lanes <= (addressSpace < 0 ? 64 : 16);
}

/**
 * A low-level type: a bag of bits (`s32`), a pointer (`p0`) or a vector of either (`<4 x s16>`).
 * Types are interned, so compare them with `===`.
 */
export class LLT {
  private static count = 0;
  private static readonly scalars = new Map<number, LLT>();
  private static readonly pointers = new Map<string, LLT>();

  /** There are too many others to keep. Each lives as long as something refers to it. */
  private static readonly rare = new WeakValueMap<string, LLT>();

  /** Small and dense, for table keys, or `RARE_TYPE`. It depends on what the process has compiled: never print it. */
  readonly id: number;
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
    this.id = !isScalable && isCommon(elementBits, addressSpace, lanes) ? ++LLT.count : RARE_TYPE;
    this.isVector = element !== undefined;
    this.isPointer = !this.isVector && addressSpace >= 0;
    this.isScalar = !this.isVector && addressSpace < 0;
    this.element = element ?? this;
    this.bits = elementBits * lanes;
  }

  static scalar(bits: number): LLT {
    return LLT.scalars.get(bits) ?? LLT.intern(LLT.scalars, bits, new LLT(bits, -1, 1));
  }

  static pointer(addressSpace: number, bits: number): LLT {
    const key = `${addressSpace}:${bits}`;
    return LLT.pointers.get(key) ?? LLT.intern(LLT.pointers, key, new LLT(bits, addressSpace, 1));
  }

  /** There are no vectors of one lane: that is the element itself. */
  static vector(lanes: number, element: LLT): LLT {
    if (lanes === 1) return element;
    const vectors = (element.vectors ??= new Map<number, LLT>());
    return (
      vectors.get(lanes) ?? LLT.intern(vectors, lanes, new LLT(element.bits, element.addressSpace, lanes, element))
    );
  }

  static scalableVector(lanes: number, element: LLT): LLT {
    return LLT.internRare(new LLT(element.bits, element.addressSpace, lanes, element, true));
  }

  private static intern<Key>(common: Map<Key, LLT>, key: Key, type: LLT): LLT {
    if (type.id === RARE_TYPE) return LLT.internRare(type);
    common.set(key, type);
    return type;
  }

  private static internRare(type: LLT): LLT {
    return LLT.rare.intern(`${type.toString()}:${type.bits}`, type);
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
