// Encodes an instruction from a list of fields, and makes the fixups that scatter an address over them.
import type { Field, FixupKind } from '../contracts/encoding.js';
import type { MachineOperandSpec } from '../contracts/instructions.js';
import type { McInst } from '../contracts/mc-inst.js';
import type { RegisterFile } from '../ir/register-file.js';
import type { Code } from './fixups.js';

export interface ImmediateRange {
  readonly min: number;
  readonly max: number;
  readonly step: number;
}

export function rangeOf(spec?: MachineOperandSpec): ImmediateRange {
  const { min = -Infinity, max = Infinity, step = 1 } = spec?.range ?? {};
  return { min, max: spec?.wraps ? max - min : max, step };
}

export const inRange = (value: number, { min, max, step }: ImmediateRange): boolean =>
  value >= min && value <= max && (step === 1 || value % step === 0);

/** An immediate operand, once it is known to fit. */
export function checkedImmediate(inst: McInst, index: number, range: ImmediateRange): number {
  const value = inst.imm(index);
  if (inRange(value, range)) return value;
  throw inst.error(`${value} does not fit operand ${index} of ${inst.opcode.name}`);
}

/** `width` bits of a number, from `lowBit` on, go to the instruction's bit `shift`. */
interface Run {
  readonly width: number;
  readonly lowBit: number;
  readonly shift: number;
}

/** An operand or a computed number, with every run that it fills. */
interface Source {
  readonly operand: number;
  readonly compute: ((inst: McInst) => number) | undefined;
  readonly runs: Run[];
  range: ImmediateRange;
  fixup: FixupKind | undefined;
}

function scatter(runs: readonly Run[], value: number): number {
  let bits = 0;
  for (let i = 0; i < runs.length; i++) {
    const { width, lowBit, shift } = runs[i];
    bits |= ((value >> lowBit) & (-1 >>> (32 - width))) << shift;
  }
  return bits;
}

function scatterBig(runs: readonly Run[], value: number | bigint): bigint {
  let bits = 0n;
  for (const { width, lowBit, shift } of runs)
    bits |= BigInt.asUintN(width, BigInt(value) >> BigInt(lowBit)) << BigInt(shift);
  return bits;
}

/** The signed numbers whose bits all have a place. */
function reachOf(runs: readonly Run[]): ImmediateRange {
  const step = 2 ** Math.min(...runs.map(({ lowBit }) => lowBit));
  const half = 2 ** (Math.max(...runs.map(({ lowBit, width }) => lowBit + width)) - 1);
  return { min: -half, max: half - step, step };
}

export class FieldLayout {
  private readonly size: number;
  private readonly sources: Source[] = [];
  private readonly fixedBits: bigint = 0n;
  private readonly fixedWord: number;

  /** Only a row's main encoding is what the names of its fixups stand for, so a short form leaves none to the linker. */
  constructor(
    { opcode, row }: McInst,
    fields: readonly Field[],
    private readonly registers: RegisterFile,
    isShortForm: boolean,
  ) {
    let shift = fields.reduce((sum, [width]) => sum + width, 0);
    if (shift % 8 !== 0) throw new Error(`the fields of ${opcode.name} make ${shift} bits, which are no whole bytes`);
    this.size = shift / 8;
    for (const [width, value, lowBit] of fields) {
      shift -= width;
      if (typeof value === 'number') this.fixedBits |= BigInt(value) << BigInt(shift);
      else if (typeof value === 'function') this.sourceFor(-1, value).runs.push({ width, shift, lowBit: lowBit ?? 0 });
      else {
        const operand = opcode.operandIndex(value);
        if (operand < 0) throw new Error(`the encoding of ${opcode.name} names an unknown operand, '${value}'`);
        const { range, fixup } = row.operands[operand];
        this.sourceFor(operand).runs.push({
          width,
          shift,
          lowBit: lowBit ?? Math.log2(range?.step ?? fixup?.step ?? 1),
        });
      }
    }
    this.fixedWord = Number(BigInt.asIntN(32, this.fixedBits));
    for (const source of this.sources) {
      const spec = source.compute ? undefined : row.operands[source.operand];
      if (spec?.kind !== 'imm') continue;
      const { name, pcRelative, bias, adjust = Number } = spec.fixup ?? {};
      const { runs } = source;
      source.range = pcRelative ? reachOf(runs) : rangeOf(spec);
      const bits = (value: number): number | bigint => (this.size <= 4 ? scatter : scatterBig)(runs, adjust(value));
      source.fixup = {
        name: isShortForm ? undefined : name,
        pcRelative,
        bias,
        size: this.size,
        range: source.range,
        bits,
      };
    }
  }

  encode(inst: McInst, out: Code): void {
    const { sources, size } = this;
    if (size > 4) {
      out.bytes.integer(size, this.longBits(inst, out));
      return;
    }
    let word = this.fixedWord;
    for (let i = 0; i < sources.length; i++) word |= scatter(sources[i].runs, this.valueOf(sources[i], inst, out));
    out.bytes.integer(size, word);
  }

  private longBits(inst: McInst, out: Code): bigint {
    let bits = this.fixedBits;
    for (const source of this.sources) {
      const value = this.valueOf(source, inst, out);
      bits |= scatterBig(source.runs, Number.isSafeInteger(value) ? value : inst.bigImm(source.operand));
    }
    return bits;
  }

  /** An address counts as 0, and leaves a fixup. */
  private valueOf({ operand, compute, range, fixup }: Source, inst: McInst, out: Code): number {
    if (compute) return compute(inst);
    if (inst.isReg(operand)) {
      const { encoding, name } = this.registers.info(inst.reg(operand));
      if (encoding === undefined) throw inst.error(`$${name} has no number in machine code`);
      return encoding;
    }
    const address = inst.expr(operand);
    if (!address) return checkedImmediate(inst, operand, range);
    if (!fixup) throw inst.error(`operand ${operand} of ${inst.opcode.name} cannot hold an address`);
    out.addFixup(fixup, address, inst.origin);
    return 0;
  }

  private sourceFor(operand: number, compute?: Source['compute']): Source {
    let source = this.sources.find((each) => each.operand === operand && each.compute === compute);
    if (!source) this.sources.push((source = { operand, compute, runs: [], range: rangeOf(), fixup: undefined }));
    return source;
  }
}
