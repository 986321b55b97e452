import { GiselError } from '../diagnostics.js';
import { ceilPowerOf2 } from '../support/math.js';
import { LLT } from './llt.js';

/** In bytes: what the ABI requires, and what is worth giving a variable. */
export interface Alignment {
  readonly abi: number;
  readonly preferred: number;
}

const DEFAULTS = 'e-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64';

function alignment(abi: number, preferred: number = abi): Alignment {
  return { abi: Math.max(1, abi / 8), preferred: Math.max(1, preferred / 8) };
}

const natural = (bits: number): Alignment => alignment(ceilPowerOf2(bits));

/** Byte order, pointer sizes and alignments, from a string in LLVM's `target datalayout` format. */
export class DataLayout {
  readonly isBigEndian: boolean = false;
  readonly stackAlign: number = 1;
  readonly allocaAddressSpace: number = 0;
  readonly globalAddressSpace: number = 0;
  readonly programAddressSpace: number = 0;
  readonly aggregateAlign: Alignment = alignment(0);
  /** Address spaces whose pointers are not plain integers. */
  readonly nonIntegral: readonly number[] = [];
  private readonly pointers = new Map<number, { type: LLT; index: LLT; align: Alignment }>();
  private readonly alignments = {
    i: new Map<number, Alignment>(),
    f: new Map<number, Alignment>(),
    v: new Map<number, Alignment>(),
  };

  constructor(readonly text: string) {
    for (const item of `${DEFAULTS}-${text}`.split('-').filter(Boolean)) {
      const letter = item.startsWith('ni:') ? 'ni' : item[0];
      const [first, ...rest] = item.slice(letter.length).split(':').map(Number);
      if (letter === 'e' || letter === 'E') this.isBigEndian = letter === 'E';
      else if (letter === 'S') this.stackAlign = first / 8;
      else if (letter === 'A') this.allocaAddressSpace = first;
      else if (letter === 'G') this.globalAddressSpace = first;
      else if (letter === 'P') this.programAddressSpace = first;
      else if (letter === 'ni') this.nonIntegral = rest;
      else if (letter === 'a') this.aggregateAlign = alignment(rest[0], rest.at(1));
      else if (letter === 'i' || letter === 'f' || letter === 'v')
        this.alignments[letter].set(first, alignment(rest[0], rest.at(1)));
      else if (letter === 'p') {
        const [bits, abi] = rest;
        const index = LLT.scalar(rest.at(3) ?? bits);
        this.pointers.set(first, { type: LLT.pointer(first, bits), index, align: alignment(abi, rest.at(2)) });
      } else if (!'mnF'.includes(letter)) throw new GiselError(`unknown item '${item}' in the data layout '${text}'`);
    }
  }

  /** The type of an address on the stack. */
  get allocaPointer(): LLT {
    return this.pointerType(this.allocaAddressSpace);
  }

  pointerType(addressSpace = 0): LLT {
    return this.pointer(addressSpace).type;
  }

  /** The type of the offsets that are added to such a pointer. */
  indexType(addressSpace = 0): LLT {
    return this.pointer(addressSpace).index;
  }

  pointerAlign(addressSpace = 0): Alignment {
    return this.pointer(addressSpace).align;
  }

  /** That of the next larger listed integer, or else of the largest. */
  integerAlign(bits: number): Alignment {
    const listed = this.alignments.i;
    const exact = listed.get(bits);
    if (exact) return exact;
    const sorted = [...listed].sort(([a], [b]) => a - b);
    return (sorted.find(([size]) => size > bits) ?? sorted[sorted.length - 1])[1];
  }

  /** Every layout has the formats of IEEE 754. Only a target that lists `f80` has the x87's. */
  hasFloat(bits: number): boolean {
    return this.alignments.f.has(bits);
  }

  floatAlign(bits: number): Alignment {
    return this.alignments.f.get(bits) ?? natural(bits);
  }

  vectorAlign(bits: number): Alignment {
    return this.alignments.v.get(bits) ?? natural(bits);
  }

  /** Scalars count as integers. */
  alignOf(type: LLT): Alignment {
    if (type.isVector) return this.vectorAlign(type.bits);
    return type.isPointer ? this.pointerAlign(type.addressSpace) : this.integerAlign(type.bits);
  }

  private pointer(addressSpace: number): { type: LLT; index: LLT; align: Alignment } {
    let entry = this.pointers.get(addressSpace);
    if (!entry) {
      const plain = this.pointer(0);
      this.pointers.set(addressSpace, (entry = { ...plain, type: LLT.pointer(addressSpace, plain.type.bits) }));
    }
    return entry;
  }
}
