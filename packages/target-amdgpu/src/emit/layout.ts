// Where an opcode's operands go among the bits of its one to three words. A layout is put together once for each opcode
// and processor, so that encoding an instruction is one loop over a few fields.
import type { Opcode, Reg } from '@gisel/core';
import type { CodeWriter, Expr, FixupKind, McInst } from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import type { Form, ValueType } from '../instructions/row.js';
import { operandsOf } from '../operand-legality.js';
import { R, TTMPS, registers } from '../registers.js';
import { SourceCode, constantCode, literalWord, typeAsRead } from './constants.js';

enum Kind {
  /** A register or a constant. */
  Value,
  /** An immediate that must be in range, or a block. */
  Number,
  /** Whether an immediate has any of some bits. */
  Flag,
  /** An immediate that is the word after the instruction. */
  Literal,
  Computed,
}

interface Field {
  readonly kind: Kind;
  readonly operand: number;
  /** Counted through all the words. */
  readonly position: number;
  readonly width: number;
  /** For a value, how many low bits of its code are dropped. For a number, its least. For a flag, the bits to test. */
  readonly detail: number;
  readonly type: ValueType;
  readonly compute: ((inst: McInst) => number) | undefined;
}

/** In words, from the next instruction. */
const BRANCH: FixupKind = {
  name: 'branch',
  pcRelative: true,
  size: 2,
  range: { min: 4 - 2 ** 17, max: 2 ** 17, step: 4 },
  bits: (distance) => (distance - 4) >> 2,
};
/** In words. GFX10.1 gets a branch over just so many wrong. */
export const FAULTY_DISTANCE = 0x3f;
const GUARDED_BRANCH: FixupKind = {
  ...BRANCH,
  refuses: (distance) =>
    distance === 4 + 4 * FAULTY_DISTANCE
      ? 'this processor cannot branch over exactly 63 words: add an s_nop'
      : undefined,
};
const LITERAL: FixupKind = { name: 'literal', size: 4, range: { min: -(2 ** 31), max: 2 ** 32 - 1 } };

const [M0, NULL] = [124, 125];

/** A register's number as a source. */
function registerCode(reg: Reg, { gen }: Gpu): number | undefined {
  const code = registers.info(reg).encoding;
  if (gen >= Gen.GFX11 && (code === M0 || code === NULL)) return code ^ 1;
  const isTrapTemporary = code !== undefined && code >= 108 && code < 108 + TTMPS.count;
  return gen === Gen.GFX8 && isTrapTemporary ? code + 4 : code;
}

/** A name that the opcode lacks adds nothing. */
export class Layout {
  private readonly fields: Field[] = [];
  private low = 0;
  private high = 0;
  private words = 1;

  constructor(
    readonly opcode: Opcode,
    readonly form: Form,
    readonly gpu: Gpu,
  ) {}

  encode(inst: McInst, out: CodeWriter): void {
    const { fields, gpu } = this;
    let { low, high } = this;
    let third = 0;
    let literal: Field | undefined;
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i];
      const { operand, position, width, detail } = field;
      let bits = 0;
      switch (field.kind) {
        case Kind.Value:
          if (inst.isReg(operand)) bits = this.register(inst, operand) >> detail;
          else {
            bits = inst.isImm(operand) ? constantCode(inst, operand, field.type, gpu) : SourceCode.Literal;
            if (bits === SourceCode.Literal) literal = field;
          }
          break;
        case Kind.Number:
          if (!inst.isImm(operand))
            out.fixup(gpu.hasBranchDistanceBug ? GUARDED_BRANCH : BRANCH, this.address(inst, operand));
          else if ((bits = inst.imm(operand)) < detail || bits >= 1 << width) this.reject(inst, operand);
          break;
        case Kind.Flag:
          bits = inst.imm(operand) & detail ? 1 : 0;
          break;
        case Kind.Literal:
          literal = field;
          break;
        case Kind.Computed:
          bits = field.compute?.(inst) ?? 0;
      }
      bits = (bits & ((1 << width) - 1)) << position;
      if (position < 32) low |= bits;
      else if (position < 64) high |= bits;
      else third |= bits;
    }
    out.integer(4, low);
    if (this.words > 1) out.integer(4, high);
    if (this.words > 2) out.integer(4, third);
    if (!literal) return;
    const isConstant = inst.isImm(literal.operand);
    if (!isConstant) out.fixup(LITERAL, this.address(inst, literal.operand));
    out.integer(4, isConstant ? literalWord(inst, literal.operand, literal.type) : 0);
  }

  /** Refuses an operand that `encode` would cut short or leave out. Only what was read from text can have one. */
  check(inst: McInst, refuse: (operand: number, message: string) => never): void {
    const encoded = this.opcode.operands.map(() => 0);
    for (const { kind, operand, width, detail } of this.fields) {
      if (kind === Kind.Computed) continue;
      encoded[operand] |= kind === Kind.Flag ? detail : -1;
      const number = kind === Kind.Number && inst.isImm(operand) ? inst.imm(operand) : undefined;
      if (number !== undefined && (number < detail || number >= 1 << width))
        refuse(operand, `expected a number from ${detail} to ${(1 << width) - 1}`);
    }
    operandsOf(this.opcode).forEach(({ kind, constants }, i) => {
      if (kind === 'imm' && inst.isImm(i) && inst.imm(i) & ~encoded[i])
        refuse(i, 'this instruction has no bit for that modifier');
      // The codes between those of the SGPRs and of the VGPRs stand for values, as those of constants do.
      if (!constants && inst.isReg(i) && this.register(inst, i) >> 7 === 1)
        refuse(i, 'this operand cannot be that register');
    });
  }

  has(name: string): boolean {
    return this.opcode.operandIndex(name) >= 0;
  }

  /** Each holds from its generation until the next that is named. */
  pick<T>({ gfx8, gfx10 = gfx8, gfx11 = gfx10 }: { gfx8: T; gfx10?: T; gfx11?: T }): T {
    return this.gpu.gen >= Gen.GFX11 ? gfx11 : this.gpu.gen >= Gen.GFX10 ? gfx10 : gfx8;
  }

  get nullRegister(): number {
    return registerCode(R.sgpr_null, this.gpu) ?? NULL;
  }

  /** Gives it a second word, or a third. */
  long(words: 2 | 3 = 2): this {
    this.words = words;
    return this;
  }

  /** In the first two words. */
  fixed(position: number, bits: number): this {
    if (position < 32) this.low |= bits << position;
    else this.high |= bits << position;
    return this;
  }

  /** A register or a constant. A field of 8 bits holds a VGPR's own number, or the code of anything else. */
  value(name: string, position: number, width = 8, dropped = 0): this {
    return this.add(Kind.Value, name, position, width, dropped);
  }

  number(name: string, position: number, width: number, least = 0): this {
    return this.add(Kind.Number, name, position, width, least);
  }

  flag(name: string, position: number, bits = -1): this {
    return this.add(Kind.Flag, name, position, 1, bits);
  }

  literal(name: string, type: ValueType): this {
    return this.add(Kind.Literal, name, 0, 0, 0, type);
  }

  computed(position: number, width: number, compute: (inst: McInst) => number): this {
    this.fields.push({ kind: Kind.Computed, operand: 0, position, width, detail: 0, type: 'i32', compute });
    return this;
  }

  /** The code of a register operand. */
  register(inst: McInst, operand: number): number {
    return registerCode(inst.reg(operand), this.gpu) ?? this.reject(inst, operand);
  }

  private address(inst: McInst, operand: number): Expr {
    return inst.expr(operand) ?? this.reject(inst, operand);
  }

  private add(kind: Kind, name: string, position: number, width: number, detail: number, type?: ValueType): this {
    const operand = this.opcode.operandIndex(name);
    if (operand < 0) return this;
    type ??= typeAsRead(this.opcode, operand, this.gpu);
    this.fields.push({ kind, operand, position, width, detail, type, compute: undefined });
    return this;
  }

  private reject(inst: McInst, operand: number): never {
    throw inst.error(`operand ${operand} of ${inst.opcode.name} does not fit its field`);
  }
}
