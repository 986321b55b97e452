// Finds the row for an intrinsic by its types, and checks that they and its constants suit that row.
import { type Builder, G, type Instr, type MachineFunction, type Opcode, type Operand, type Reg } from '@gisel/core';
import { type Emitter, P, type SelectionRule, rule, times } from '@gisel/core/target';
import { instructions } from '../../instructions/index.js';
import { laneLetter, shapeName } from '../../instructions/vector-shapes.js';
import { D, Q, fpr128, fpr16, generalLetter } from '../../registers.js';
import { type Intrinsic, convertsToGeneral, isVectorIntrinsic, vectorIntrinsic, wrongTypes } from '../intrinsics.js';
import { emitLong, enlarged, lowPart, splatIn } from './operands.js';

const argumentsOf = (mi: Instr): Operand[] =>
  times(mi.numOperands - mi.numDefs - 1, (n) => mi.operand(mi.numDefs + 1 + n));

/** The first of these rows that exists. A constant must be in the range of its operand, and a register of its size. */
function suitable(mi: Instr, names: readonly string[], operands: readonly Operand[]): Opcode {
  const opcode = names.map((name) => instructions.named(name)).find(Boolean);
  const specs = (opcode && instructions.row(opcode)?.operands) ?? [];
  const suits = (operand: Operand, i: number): boolean => {
    const { range, regClass } = specs[i];
    if (range) return Number(operand) >= range.min && Number(operand) <= range.max;
    return (mi.fn.regs.typeIf(operand as Reg)?.bits ?? regClass?.bits) === regClass?.bits;
  };
  if (!opcode || specs.length !== operands.length || !operands.every(suits)) throw wrongTypes(mi);
  return opcode;
}

/** By the mnemonic of a shift by a register: those that shift by a constant, to the left and to the right. */
const BY_CONSTANT: Readonly<Record<string, readonly (string | undefined)[] | undefined>> = {
  SQSHL: ['SQSHL'],
  UQSHL: ['UQSHL'],
  SQSHLU: ['SQSHLU'],
  SRSHL: ['SHL', 'SRSHR'],
  URSHL: ['SHL', 'URSHR'],
};

function amountIn(mi: Instr): number {
  return mi.type(3).isVector ? splatIn(mi, mi.reg(3)) : Number(mi.fn.regs.constant(mi.fn.regs.skipCopies(mi.reg(3))));
}

function plain(b: Builder, mi: Instr, intrinsic: Intrinsic): void {
  let [mnemonic, { form }, args] = [intrinsic.mnemonic.toUpperCase(), intrinsic, argumentsOf(mi)];
  const [result, type] = [mi.reg(0), mi.type(0)];
  const amount = mnemonic in BY_CONSTANT ? amountIn(mi) : NaN;
  const byConstant =
    amount >= -type.elementBits && amount < type.elementBits && BY_CONSTANT[mnemonic]?.[Number(amount < 0)];
  if (byConstant && (type.isVector || type.bits === 64 || byConstant.includes('Q')))
    [mnemonic, form, args] = [byConstant, 'i', [args[0], Math.abs(amount)]];
  if (form === 'e') args[1] = enlarged(b, args[1] as Reg);
  const scalarLetter = (i: number): string => laneLetter(mi.type(i)).toUpperCase();
  const shapes = convertsToGeneral(mi)
    ? [generalLetter(type.bits) + scalarLetter(2)]
    : [shapeName(mi.type(form === 'r' ? 2 : 0)), ...(type.isVector ? [''] : ['v1d', scalarLetter(0), ''])];
  const names = intrinsic.signature === 'q=dd' ? ['PMULLq'] : shapes.map((shape) => mnemonic + shape + form);
  // A sum of bytes has only 16 bits.
  const dst = form === 'r' && mi.type(2).elementBits === 8 && type.bits === 32 ? b.regOf(fpr16) : result;
  const opcode = suitable(mi, names, [dst, ...args]);
  if (/MULLv/.test(opcode.name)) emitLong(b, mnemonic, result, [], args as Reg[]);
  else b.insert(opcode, [dst, ...args]);
  if (dst !== result) enlarged(b, dst, result);
}

const listsSoFar = (): { count: number } => ({ count: 0 });

/**
 * The allocator has no classes of registers in a row, so a list is given its registers here, and copies that it can
 * remove lead to and from them. Lists take turns at v16, v20, v24 and v28, which no call preserves or takes.
 */
function nextList(fn: MachineFunction, file: readonly Reg[], count: number): Reg[] {
  const first = 16 + 4 * (fn.get(listsSoFar).count++ % 4);
  return file.slice(first, first + count);
}

function lookUp(b: Builder, mi: Instr, { mnemonic, list: { count, after } = { count: 1, after: 0 } }: Intrinsic): void {
  const operands = [mi.reg(0), ...argumentsOf(mi)];
  const opcode = suitable(mi, [mnemonic.toUpperCase() + shapeName(mi.type(0))], operands);
  if (count > 1)
    nextList(b.fn, Q, count).forEach(
      (reg, n) => (operands[1 + after + n] = b.copy(reg, operands[1 + after + n] as Reg)),
    );
  b.insert(opcode, operands);
}

/** A lane is named in a Q register. Vectors of one lane have nothing to interleave. */
function access(b: Builder, mi: Instr, { mnemonic, form, list: { count } = { count: 1, after: 0 } }: Intrinsic): void {
  const [results, args] = [mi.regs(0, mi.numDefs), argumentsOf(mi)];
  const type = b.typeOf(results.at(0) ?? (args[0] as Reg));
  const sources = results.length > 0 && form !== 'e' ? [] : (args.splice(0, count) as Reg[]);
  const stem = mnemonic.toUpperCase().replace('X', 'x');
  const names =
    form === 'e'
      ? [`${stem}${laneLetter(type)}e`]
      : type.isVector
        ? [stem + shapeName(type)]
        : [`${stem}v1d`, `${stem.slice(0, 2)}1x${count}v1d`];
  if (type.bits < 64 || (form === 'e' && Number(args[0]) >= type.lanes)) throw wrongTypes(mi);
  const list = nextList(b.fn, form === 'e' || type.bits === 128 ? Q : D, count);
  const operands = [...(results.length > 0 ? list : []), ...(sources.length > 0 ? list : []), ...args];
  const opcode = suitable(mi, names, operands);
  sources.map((reg) => (form === 'e' ? enlarged(b, reg) : reg)).forEach((reg, n) => b.copy(list[n], reg));
  b.insert(opcode, operands).setMemory(...mi.memory);
  results.forEach((reg, n) =>
    type.bits < 128 && form === 'e' ? lowPart(b, reg, b.copy(fpr128, list[n]), 64) : b.copy(reg, list[n]),
  );
}

const select: Emitter = (b, { root }) => {
  const intrinsic = vectorIntrinsic(root.intrinsic) as Intrinsic;
  (intrinsic.sideEffects ? access : intrinsic.list ? lookUp : plain)(b, root, intrinsic);
};

export const intrinsicRules = (): SelectionRule[] =>
  [G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS].map((root) => rule(P.op(root), select, (m) => isVectorIntrinsic(m.root)));
