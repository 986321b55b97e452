// Encodes an instruction from the notation of its line. An alternative is made of these words, in this order:
//
// | Word                 | Means                                                                                   |
// | -------------------- | --------------------------------------------------------------------------------------- |
// | `lock`, `wait`       | That prefix, or instruction                                                             |
// | `A`, `1`             | It applies only to the accumulator, and only to the immediate 1, which is not encoded   |
// | `vex`                | The prefixes, `W` and the escape `0f38` or `0f3a` are packed in a VEX prefix            |
// | `66`, `f2`, `f3`, `W` | Prefixes, and REX.W                                                                    |
// | `0f b6`              | The opcode                                                                              |
// | `+r`, `+cc`          | The first operand, or the condition, is added to its last byte                          |
// | `/r`, `/mr`, `/0`    | ModRM has the first operand in reg, or in r/m, or in r/m beside a digit                 |
// | `/rr`                | It has the first operand in both                                                        |
// | `/rvm`, `/rmv`, `/v0` | The same with an operand in VEX.vvvv                                                   |
// | `ib` to `iq`, `iu`   | The immediate. If a wider one follows, `ib` applies only to a signed byte; `iu` to any  |
// | `cb`, `cd`           | The distance to the target                                                              |
import { NO_REG, type Reg } from '@gisel/core';
import { type CodeWriter, Expr, type FixupKind, type McInst, fitsSigned } from '@gisel/core/target';
import { Address, type Operand } from '../instructions/row.js';
import { HIGH_BYTES, R8, RIP, RSP, gr32, registers, wholeOf } from '../registers.js';
import { BRANCH, BRANCH8, FROM_RIP, FROM_RIP_IN_LOAD, SIGNED32, unsignedFixup } from './fixups.js';

const IMMEDIATE_SIZES: Readonly<Record<string, number | undefined>> = { ib: 1, iu: 1, iw: 2, id: 4, iq: 8 };
const VEX_PREFIXES = [0, 0x66, 0xf3, 0xf2];
const VEX_ESCAPES: Readonly<Record<string, number | undefined>> = { '0f38': 2, '0f3a': 3 };
const SEGMENT_PREFIXES = [0, 0x64, 0x65];
const LEADING_BYTES: Readonly<Record<string, number | undefined>> = { lock: 0xf0, wait: 0x9b };
const ADDRESS_SIZE_PREFIX = 0x67;
const REX = 0x40;
const [W, R, X, B] = [8, 4, 2, 1];
/** In the r/m field, and as the index or the base of a SIB byte. */
const [HAS_SIB, NO_INDEX, NO_BASE] = [4, 4, 5];

const numberOf = (reg: Reg): number => registers.info(reg).encoding ?? 0;

const isShortAddress = (inst: McInst, first: number): boolean =>
  gr32.contains(inst.reg(first + Address.Base)) || gr32.contains(inst.reg(first + Address.Index));

/** Operands are by their index in the opcode, or -1. */
class Form {
  private readonly prefixes: number[] = [];
  private readonly opcode: number[] = [];
  private readonly bytes: readonly number[];
  private readonly leadingByte: number;
  private readonly onlyAccumulator: boolean;
  private readonly onlyOne: boolean;
  private readonly rex: number;
  private readonly vexEscape: number = 0;
  private readonly digit: number = 0;
  private readonly reg: number = -1;
  private readonly rm: number = -1;
  private readonly vvvv: number = -1;
  private readonly inOpcode: number = -1;
  private readonly condition: number = -1;
  private readonly memory: number;
  /** Its address is that of `lea`, for which 32-bit registers stand for whole ones. */
  private readonly isSum32: boolean;
  private readonly immediate: number;
  private readonly immediateSize: number = 0;
  /** Of the operand, which a shorter encoding extends to. */
  private readonly immediateBits: number;
  private readonly immediateFixup: FixupKind;
  private readonly target: number;
  private readonly targetFixup: FixupKind | undefined = undefined;

  constructor(text: string, operands: readonly Operand[]) {
    const words = text.trim().split(' ');
    const find = (kinds: RegExp): Operand | undefined => operands.find(({ kind }) => kinds.test(kind));
    const places = operands.filter(({ kind }) => /^(r\d|x|st|m)/.test(kind)).map(({ index }) => index);
    const immediate = find(/^[is]\d/);
    this.memory = find(/^m/)?.index ?? -1;
    this.isSum32 = find(/^ml/) !== undefined;
    this.target = find(/^rel/)?.index ?? -1;
    this.immediate = immediate?.index ?? -1;
    this.immediateBits = Number(immediate?.kind.slice(1) ?? 0);
    this.bytes = operands.filter(({ kind }) => kind === 'r8').map(({ index }) => index);
    this.leadingByte = LEADING_BYTES[words[0]] ?? 0;
    this.onlyAccumulator = words.includes('A');
    this.onlyOne = words.includes('1');
    this.rex = words.includes('W') ? W : 0;
    for (const [i, word] of words.entries()) {
      const modRM = /^\/([rmv]*)(\d?)$/.exec(word);
      const isPrefix = /^(66|f2|f3)$/.test(word) && this.opcode.length + this.vexEscape === 0 && i + 1 < words.length;
      if (isPrefix) this.prefixes.push(parseInt(word, 16));
      else if (/^c[bd]$/.test(word) && this.target >= 0) this.targetFixup = word === 'cb' ? BRANCH8 : BRANCH;
      else if (/^[\da-f]{2}$/.test(word)) this.opcode.push(parseInt(word, 16));
      else if (word === '+r') this.inOpcode = places[0];
      else if (word === '+cc') this.condition = find(/^cc/)?.index ?? -1;
      else if (word === '/rr') this.reg = this.rm = places[0];
      else if (modRM) {
        const roles = modRM[1].includes('m') ? modRM[1] : `${modRM[1]}m`;
        [this.reg, this.rm, this.vvvv] = ['r', 'm', 'v'].map((role) =>
          roles.includes(role) ? places[roles.indexOf(role)] : -1,
        );
        this.digit = Number(modRM[2]);
      } else {
        this.vexEscape = VEX_ESCAPES[word] ?? this.vexEscape;
        this.immediateSize = IMMEDIATE_SIZES[word] ?? this.immediateSize;
      }
    }
    this.immediateFixup =
      immediate?.kind === 's32' && this.immediateSize === 4 ? SIGNED32 : unsignedFixup(this.immediateSize);
  }

  appliesTo(inst: McInst): boolean {
    const { immediate, immediateBits } = this;
    if (this.onlyAccumulator && (this.memory >= 0 || numberOf(inst.reg(0)) !== 0)) return false;
    if (this.onlyOne) return inst.isImm(immediate) && inst.imm(immediate) === 1;
    if (this.immediateSize !== 1 || immediateBits === 8) return true;
    const unused = 32 - immediateBits;
    return inst.isImm(immediate) && fitsSigned((inst.imm(immediate) << unused) >> unused, 8);
  }

  encode(inst: McInst, out: CodeWriter): void {
    const { opcode, memory, rm } = this;
    const reg = this.reg < 0 ? this.digit : numberOf(inst.reg(this.reg));
    const added = this.inOpcode >= 0 ? numberOf(inst.reg(this.inOpcode)) : 0;
    let rex = this.rex | (reg & 8 ? R : 0) | (added & 8 ? B : 0);
    if (memory >= 0) {
      rex |=
        (numberOf(inst.reg(memory + Address.Base)) & 8 ? B : 0) |
        (numberOf(inst.reg(memory + Address.Index)) & 8 ? X : 0);
    } else if (rm >= 0 && numberOf(inst.reg(rm)) & 8) rex |= B;

    if (this.leadingByte !== 0) out.integer(1, this.leadingByte);
    const segment = memory < 0 ? 0 : SEGMENT_PREFIXES[inst.imm(memory + Address.Segment)];
    if (segment !== 0) out.integer(1, segment);
    if (memory >= 0 && !this.isSum32 && isShortAddress(inst, memory)) out.integer(1, ADDRESS_SIZE_PREFIX);
    if (this.vexEscape !== 0) this.writeVex(inst, rex, out);
    else this.writePrefixes(inst, rex, out);
    for (let i = 0; i < opcode.length - 1; i++) out.integer(1, opcode[i]);
    out.integer(1, opcode[opcode.length - 1] + (added & 7) + (this.condition < 0 ? 0 : inst.imm(this.condition)));
    if (memory >= 0) this.writeAddress(inst, (reg & 7) << 3, out);
    else if (rm >= 0) out.integer(1, 0xc0 | ((reg & 7) << 3) | (numberOf(inst.reg(rm)) & 7));
    if (this.immediateSize > 0) writeValue(inst, this.immediate, this.immediateFixup, out);
    if (this.targetFixup) writeValue(inst, this.target, this.targetFixup, out);
  }

  /** With any REX prefix, the numbers of the high bytes mean the low bytes of four other registers. */
  private writePrefixes(inst: McInst, rex: number, out: CodeWriter): void {
    const { prefixes, bytes } = this;
    for (let i = 0; i < prefixes.length; i++) out.integer(1, prefixes[i]);
    let hasHighByte = false;
    for (let i = 0; i < bytes.length; i++) {
      const reg = inst.reg(bytes[i]);
      if (reg >= R8[4] && reg <= R8[7]) rex |= REX;
      else hasHighByte ||= HIGH_BYTES.includes(reg);
    }
    if (rex === 0) return;
    if (hasHighByte) throw inst.error('an instruction that needs a REX prefix cannot name %ah, %bh, %ch or %dh');
    out.integer(1, REX | rex);
  }

  private writeVex(inst: McInst, rex: number, out: CodeWriter): void {
    const other = this.vvvv < 0 ? 0 : numberOf(inst.reg(this.vvvv));
    out.integer(1, 0xc4);
    out.integer(1, ((~rex & 7) << 5) | this.vexEscape);
    out.integer(1, (rex & W ? 0x80 : 0) | ((~other & 15) << 3) | VEX_PREFIXES.indexOf(this.prefixes.at(0) ?? 0));
  }

  private writeAddress(inst: McInst, reg: number, out: CodeWriter): void {
    const { memory } = this;
    const [base, index] = [inst.reg(memory + Address.Base), inst.reg(memory + Address.Index)];
    const at = memory + Address.Displacement;
    if (wholeOf(index) === RSP || index === RIP || (base === RIP && index !== NO_REG))
      throw inst.error('this register cannot be an index here');
    if (base === RIP) {
      out.integer(1, reg | NO_BASE);
      // The distance counts from the end of the instruction.
      const isLoad = this.rex === W && this.opcode[0] === 0x8b;
      writeValue(inst, at, isLoad ? FROM_RIP_IN_LOAD : FROM_RIP, out, -this.immediateSize);
      return;
    }
    const low = base === NO_REG ? NO_BASE : numberOf(base) & 7;
    const offset = inst.isImm(at) && base !== NO_REG ? inst.imm(at) : NaN;
    const size = offset === 0 && low !== NO_BASE ? 0 : fitsSigned(offset, 8) ? 1 : 4;
    const mode = base === NO_REG || size === 0 ? 0 : size === 1 ? 0x40 : 0x80;
    if (index === NO_REG && base !== NO_REG && low !== HAS_SIB) out.integer(1, mode | reg | low);
    else {
      const scale = 31 - Math.clz32(inst.imm(memory + Address.Scale));
      out.integer(1, mode | reg | HAS_SIB);
      out.integer(1, (scale << 6) | ((index === NO_REG ? NO_INDEX : numberOf(index) & 7) << 3) | low);
    }
    if (size === 1) out.integer(1, offset);
    else if (size === 4) writeValue(inst, at, SIGNED32, out);
  }
}

/** An immediate or an address. `shift` is added to the latter. */
function writeValue(inst: McInst, i: number, kind: FixupKind, out: CodeWriter, shift = 0): void {
  const address = inst.expr(i);
  if (address) {
    out.fixup(
      kind,
      shift === 0 ? address : new Expr(address.symbol, address.addend + shift, address.modifier, address.base),
    );
    out.integer(kind.size, 0);
  } else out.integer(kind.size, kind.size === 8 ? inst.bigImm(i) : checked(inst, i));
}

function checked(inst: McInst, i: number): number {
  const { range, wraps } = inst.row.operands[i];
  const value = inst.imm(i);
  if (range && value >= range.min && value <= (wraps ? range.max - range.min : range.max)) return value;
  throw inst.error(`${value} does not fit operand ${i} of ${inst.opcode.name}`);
}

export function encoderFor(encoding: string, operands: readonly Operand[]): (inst: McInst, out: CodeWriter) => void {
  let forms: Form[] | undefined;
  return (inst, out) => {
    forms ??= encoding.split('|').map((text) => new Form(text, operands));
    let i = 0;
    while (i < forms.length - 1 && !forms[i].appliesTo(inst)) i++;
    forms[i].encode(inst, out);
  };
}
