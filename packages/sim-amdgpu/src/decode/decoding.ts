// One instruction while it is decoded. Operands are made here, so this is where registers are checked against the
// descriptor, and where the scoreboard's lists of what is read and written come from.
import { fail, hex } from '../errors.js';
import type { Descriptor } from '../loader/descriptor.js';
import { bitsOfHalf, bitsOfSingle, highWordOfDouble, lowWordOfDouble, roundToHalf } from '../machine/floats.js';
import { LOCAL_BASE, PRIVATE_BASE } from '../machine/memory.js';
import { Operand, type Type, widthOf } from '../machine/operand.js';
import {
  EXEC,
  FIRST_AGPR,
  FIRST_VGPR,
  FLAT_SCRATCH,
  GROUP_X,
  GROUP_YZ,
  M0,
  SCC,
  SINK,
  VCC,
  requireRegisters,
  vgprOffset,
} from '../machine/registers.js';
import type { Wave } from '../machine/wave.js';
import { TWO_32 } from '../numbers.js';
import { Gen, isCdna } from '../processors.js';
import type { Encoding, Row, Table } from './table.js';

export type Execute = (wave: Wave) => void;

export interface Instruction {
  readonly name: string;
  readonly size: number;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** A bit for each of the scoreboard's ordered queues that it joins. */
  readonly queues: number;
  readonly execute: Execute;
}

export type Limits = Pick<Descriptor, 'waveSize' | 'vgprCount' | 'firstAgpr' | 'sgprCount'>;

export const LITERAL = 255;
const FIRST_FLOAT = 240;
// The last is 1/(2 pi), which the hardware holds one unit below the nearest double.
const INLINE_FLOATS = [0.5, -0.5, 1, -1, 2, -2, 4, -4, 0.15915494309189532];
const FIRST_APERTURE = 235;
const APERTURES = [LOCAL_BASE, LOCAL_BASE + TWO_32 - 1, PRIVATE_BASE, PRIVATE_BASE + TWO_32 - 1];

export const constant = (type: Type, low: number, high = 0): Operand =>
  new Operand(type, 0, false, Uint32Array.of(low, high));

function inlineFloat(type: Type, value: number): Operand {
  if (widthOf(type) === 64) return constant(type, lowWordOfDouble(value), highWordOfDouble(value));
  return constant(type, type === 'f16' || type === 'h16' ? bitsOfHalf(roundToHalf(value)) : bitsOfSingle(value));
}

export class Decoding {
  name = '';
  queues = 0;
  /** The words of the instruction, without a literal. */
  private wordCount = 0;
  private hasLiteral = false;
  private readonly sources: Operand[] = [];
  private readonly results: Operand[] = [];

  constructor(
    readonly gen: Gen,
    readonly limits: Limits,
    private readonly fetch: (index: number) => number,
  ) {}

  /** All words of the encoding must be taken before a literal is. */
  word(index: number): number {
    this.wordCount = Math.max(this.wordCount, index + 1);
    return this.fetch(index);
  }

  literal(): number {
    this.hasLiteral = true;
    return this.fetch(this.wordCount);
  }

  unknown(detail: string): never {
    return fail(`unknown instruction ${hex(this.fetch(0))} (${detail})`);
  }

  row<R extends Row>(table: Table<R>, encoding: Encoding, opcode: number): R {
    const row = table.find(this.gen, encoding, opcode) ?? this.unknown(`${encoding.toUpperCase()} opcode ${opcode}`);
    this.name = row.name;
    return row;
  }

  get nullCode(): number {
    return this.gen < Gen.GFX10 ? -1 : this.gen === Gen.GFX10 ? 125 : 124;
  }

  private get maskType(): Type {
    return this.limits.waveSize === 32 ? 'u32' : 'u64';
  }

  private vectorRegister(index: number, count: number, type: Type): Operand {
    const { firstAgpr, vgprCount } = this.limits;
    this.requireAligned(index, count);
    if (index < FIRST_AGPR) requireRegisters('v', index + count, firstAgpr);
    else requireRegisters('a', index - FIRST_AGPR + count, vgprCount - firstAgpr);
    return new Operand(type, vgprOffset(index < FIRST_AGPR ? index : firstAgpr + index - FIRST_AGPR), true);
  }

  requireAligned(index: number, count: number): void {
    if (isCdna(this.gen) && count > 1 && index % 2 !== 0) fail('a tuple of vector registers begins at an odd one');
  }

  private register(code: number, type: Type): Operand {
    const count = widthOf(type) === 64 ? 2 : 1;
    if (code >= FIRST_VGPR) return this.vectorRegister(code - FIRST_VGPR, count, type);
    if (code === this.nullCode) return new Operand(type, SINK, false);
    if (code === (this.gen >= Gen.GFX11 ? 125 : 124)) return new Operand(type, M0, false);
    if (this.gen >= Gen.GFX12 && (code === GROUP_X || code === GROUP_YZ)) return new Operand(type, code, false);
    if (code < (this.gen < Gen.GFX10 ? FLAT_SCRATCH : VCC)) requireRegisters('s', code + count, this.limits.sgprCount);
    else if (![FLAT_SCRATCH, VCC, EXEC].includes(code & ~1) && code !== SCC) this.unknown(`operand ${code}`);
    if (count === 2 && code % 2 !== 0 && code !== SCC) fail(`a pair of SGPRs begins at the odd register s${code}`);
    return new Operand(type, code, false);
  }

  private constant(code: number, type: Type): Operand | undefined {
    if (code === this.nullCode) return constant(type, 0);
    if (code >= 128 && code <= 192) return constant(type, code - 128);
    if (code > 192 && code <= 208) return constant(type, 192 - code, -1);
    if (code - FIRST_FLOAT in INLINE_FLOATS) return inlineFloat(type, INLINE_FLOATS[code - FIRST_FLOAT]);
    if (code - FIRST_APERTURE in APERTURES && this.gen >= Gen.GFX9) {
      return constant(type, APERTURES[code - FIRST_APERTURE], APERTURES[code - FIRST_APERTURE] / TWO_32);
    }
    if (code !== LITERAL) return undefined;
    const bits = this.literal();
    return type === 'f64' ? constant(type, 0, bits) : constant(type, bits, type === 'i64' ? bits >> 31 : 0);
  }

  /** `code` is as a 9-bit source field has it. */
  source(code: number, type: Type): Operand {
    const operand = this.constant(code, type) ?? this.register(code, type);
    this.sources.push(operand);
    return operand;
  }

  result(code: number, type: Type): Operand {
    const operand = this.register(code, type);
    this.results.push(operand);
    return operand;
  }

  vectorSource(index: number, type: Type = 'u32'): Operand {
    return this.source(FIRST_VGPR + index, type);
  }

  vectorResult(index: number, type: Type = 'u32'): Operand {
    return this.result(FIRST_VGPR + index, type);
  }

  /** In the short encodings of GFX11 and later, the top bit of a 16-bit VGPR's number chooses its high half. */
  private namesHighHalf(code: number, type: Type): boolean {
    return this.gen >= Gen.GFX11 && widthOf(type) === 16 && code >= FIRST_VGPR + 128;
  }

  shortSource(code: number, type: Type): Operand {
    return this.namesHighHalf(code, type) ? this.source(code - 128, type).select(16, 16) : this.source(code, type);
  }

  shortResult(index: number, type: Type): Operand {
    if (!this.namesHighHalf(FIRST_VGPR + index, type)) return this.vectorResult(index, type);
    return this.vectorResult(index - 128, type).select(16, 16);
  }

  maskSource(code: number): Operand {
    return this.source(code, this.maskType);
  }

  maskResult(code: number): Operand {
    return this.result(code, this.maskType);
  }

  resultSlots(): number[] {
    return this.results.flatMap((operand) => operand.slots());
  }

  finish(execute: Execute): Instruction {
    return {
      name: this.name,
      size: 4 * (this.wordCount + Number(this.hasLiteral)),
      reads: this.sources.flatMap((operand) => operand.slots()),
      writes: this.resultSlots(),
      queues: this.queues,
      execute,
    };
  }
}
