// What only inline assembly has: the instructions that the compiler never selects, and the assemblers' usual macros.
import type { Subtarget } from '@gisel/core';
import {
  type CodeWriter,
  Expr,
  InstructionSet,
  type McInst,
  type OperandShape,
  defineBySyntax,
  fields,
  fitsSigned,
  fitsUnsigned,
  immediate,
  source,
} from '@gisel/core/target';
import { type MipsRow, signed, target, unsigned } from '../instructions/formats.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { GP, ZERO, afgr64, fgr32, fgr64, gpr32 } from '../registers.js';
import { beforeR6, isFp64, isPic, isR2, isR6 } from '../subtarget.js';

const shapeOf = ({ kind, range, fixup }: OperandShape): OperandShape => ({ kind, range, fixup });
const register = source(gpr32);
/** A register of a coprocessor, or of the hardware, has only a number. */
const numbered: OperandShape = { kind: 'imm', keywords: Array.from({ length: 32 }, (_, n) => [`$${n}`, `$f${n}`]) };

// prettier-ignore
const SHAPES = {
  rd: register, rs: register, rt: register, base: register, fd: source(fgr32), fs: source(fgr32), own: numbered,
  imm: shapeOf(signed('', 16)), half: shapeOf(unsigned('', 16)), imm9: immediate(-256, 255),
  word: immediate(-(2 ** 31), 2 ** 32 - 1), address: immediate(), target: shapeOf(target('pc16')), far: shapeOf(target('pc26')),
  select: immediate(0, 7), hint: immediate(0, 31), code: immediate(0, 1023), subcode: immediate(0, 1023), call: immediate(0, 2 ** 20 - 1),
};

type Requirement = (subtarget: Subtarget) => boolean;
type Row = readonly [syntax: string, encoding: string, requires?: Requirement];

const TRAPS = { tge: '110000', tgeu: '110001', tlt: '110010', tltu: '110011', teq: '110100', tne: '110110' };
const ROUNDINGS = { 'round.w': '001100', 'ceil.w': '001110', 'floor.w': '001111', 'cvt.w': '100100' };

// prettier-ignore
const INSTRUCTIONS: readonly Row[] = [
  ['add {rd}, {rs}, {rt}', '000000 rs:5 rt:5 rd:5 00000 100000'],
  ['sub {rd}, {rs}, {rt}', '000000 rs:5 rt:5 rd:5 00000 100010'],
  ['addi {rt}, {rs}, {imm}', '001000 rs:5 rt:5 imm:16', beforeR6],
  ['syscall {call}', '000000 call:20 001100'],
  ['break {code}, {subcode}', '000000 code:10 subcode:10 001101'],
  ['sdbbp {call}', '011100 call:20 111111', beforeR6],
  ['sdbbp {call}', '000000 call:20 001110', isR6],
  ...Object.entries(TRAPS).map(([name, bits]): Row => [`${name} {rs}, {rt}, {code}`, `000000 rs:5 rt:5 code:10 ${bits}`]),
  ['rdhwr {rt}, {own}', '011111 00000 rt:5 own:5 00000 111011'],
  ['mfc0 {rt}, {own}, {select}', '010000 00000 rt:5 own:5 00000000 select:3'],
  ['mtc0 {rt}, {own}, {select}', '010000 00100 rt:5 own:5 00000000 select:3'],
  ['cfc1 {rt}, {own}', '010001 00010 rt:5 own:5 00000000000'],
  ['ctc1 {rt}, {own}', '010001 00110 rt:5 own:5 00000000000'],
  ['di {rt}', '010000 01011 rt:5 01100 00000 000000', isR2],
  ['ei {rt}', '010000 01011 rt:5 01100 00000 100000', isR2],
  ...Object.entries({ tlbr: '000001', tlbwi: '000010', tlbwr: '000110', tlbp: '001000', eret: '011000', deret: '011111', wait: '100000' })
    .map(([name, bits]): Row => [name, `010000 1 0000000000000000000 ${bits}`]),
  ['pref {hint}, {imm}({base})', '110011 base:5 hint:5 imm:16', beforeR6],
  ['pref {hint}, {imm9}({base})', '011111 base:5 hint:5 imm9:9 0110101', isR6],
  ['cache {hint}, {imm}({base})', '101111 base:5 hint:5 imm:16', beforeR6],
  ['cache {hint}, {imm9}({base})', '011111 base:5 hint:5 imm9:9 0100101', isR6],
  ['synci {imm}({base})', '000001 base:5 11111 imm:16', isR2],
  ['balc {far}', '111010 far:26', isR6],
];

// prettier-ignore
const JUMPS: readonly Row[] = [
  ['bltzal {rs}, {target}', '000001 rs:5 10000 target:16', beforeR6],
  ['bgezal {rs}, {target}', '000001 rs:5 10001 target:16', beforeR6],
  ['beql {rs}, {rt}, {target}', '010100 rs:5 rt:5 target:16', beforeR6],
  ['bnel {rs}, {rt}, {target}', '010101 rs:5 rt:5 target:16', beforeR6],
  ['jr.hb {rs}', '000000 rs:5 0000000000 10000 001000', (subtarget) => isR2(subtarget) && beforeR6(subtarget)],
  ['jalr.hb {rs}', '000000 rs:5 00000 11111 10000 001001', isR2],
];

/** With a constant, each of the first means the second if that takes it. */
const SIGNED = { addu: 'addiu', add: 'addi', slt: 'slti', sltu: 'sltiu' };
const UNSIGNED = { and: 'andi', or: 'ori', xor: 'xori' };
const WITH_CONSTANT = { ...SIGNED, ...UNSIGNED };
const SHIFTS = ['sll', 'srl', 'sra', 'rotr'];
const ACCESSES = ['lb', 'lbu', 'lh', 'lhu', 'lw', 'sb', 'sh', 'sw'];

// prettier-ignore
const MACROS: readonly Row[] = [
  ['ssnop', 'sll $0, $0, 1'], ['ehb', 'sll $0, $0, 3'], ['pause', 'sll $0, $0, 5'],
  ['syscall', 'syscall 0'], ['sdbbp', 'sdbbp 0'], ['break {code}', 'break {code}, 0'], ['di', 'di $0'], ['ei', 'ei $0'],
  ['mfc0 {rt}, {own}', 'mfc0 {rt}, {own}, 0'], ['mtc0 {rt}, {own}', 'mtc0 {rt}, {own}, 0'],
  ['neg {rd}, {rt}', 'sub {rd}, $0, {rt}'], ['negu {rd}', 'negu {rd}, {rd}'], ['not {rd}', 'not {rd}, {rd}'],
  ['sgt {rd}, {rs}, {rt}', 'slt {rd}, {rt}, {rs}'], ['sgtu {rd}, {rs}, {rt}', 'sltu {rd}, {rt}, {rs}'],
  ['subu {rd}, {rs}, {word}', 'addu {rd}, {rs}, -{word}'],
  ['ror {rd}, {rs}, {hint}', 'rotr {rd}, {rs}, {hint}'],
  ['l.s {fd}, {imm}({base})', 'lwc1 {fd}, {imm}({base})'], ['s.s {fd}, {imm}({base})', 'swc1 {fd}, {imm}({base})'],
  ...Object.keys(TRAPS).map((name): Row => [`${name} {rs}, {rt}`, `${name} {rs}, {rt}, 0`]),
  ...SHIFTS.map((name): Row => [`${name} {rd}, {rs}, {rt}`, `${name}v {rd}, {rs}, {rt}`]),
  ...Object.entries(SIGNED).map(([name, other]): Row => [`${name} {rd}, {rs}, {imm}`, `${other} {rd}, {rs}, {imm}`]),
  ...Object.entries(UNSIGNED).map(([name, other]): Row => [`${name} {rd}, {rs}, {half}`, `${other} {rd}, {rs}, {half}`]),
  ...[...Object.keys(WITH_CONSTANT), 'sub', 'nor', 'mul'].map((name): Row => [`${name} {rd}, {rs}, {word}`, `li $1, {word}\n${name} {rd}, {rs}, $1`]),
  // The first source may be left out where it is the result.
  ...[...Object.keys(WITH_CONSTANT), 'subu', 'sub', 'nor', 'mul', ...SHIFTS].map((name): Row => [`${name} {rd}, {rt}`, `${name} {rd}, {rd}, {rt}`]),
  ...[...Object.entries(WITH_CONSTANT).flat(), 'subu', ...SHIFTS].map((name): Row => [`${name} {rd}, {address}`, `${name} {rd}, {rd}, {address}`]),
  ...ACCESSES.map((name): Row => [`${name} {rt}, {address}`, `la $1, {address}\n${name} {rt}, 0($1)`]),
  ...Object.entries({ div: 'div $0, {rs}, {rt}\nmflo', divu: 'divu $0, {rs}, {rt}\nmflo', rem: 'div $0, {rs}, {rt}\nmfhi', remu: 'divu $0, {rs}, {rt}\nmfhi' })
    .map(([name, text]): Row => [`${name} {rd}, {rs}, {rt}`, `teq {rt}, $0, 7\n${text} {rd}`, beforeR6]),
];

// prettier-ignore
const JUMP_MACROS: readonly Row[] = [
  ['j {rs}', 'jr {rs}'], ['jal {rs}', 'jalr {rs}'],
  ['bc1t {target}', 'bc1t $fcc0, {target}'], ['bc1f {target}', 'bc1f $fcc0, {target}'],
  ...['beq', 'bne'].map((name): Row => [`${name} {rs}, {word}, {target}`, `li $1, {word}\n${name} {rs}, $1, {target}`]),
  ...['', 'u'].flatMap((u): Row[] => [
    [`blt${u} {rs}, {rt}, {target}`, `slt${u} $1, {rs}, {rt}\nbnez $1, {target}`],
    [`bge${u} {rs}, {rt}, {target}`, `slt${u} $1, {rs}, {rt}\nbeqz $1, {target}`],
    [`bgt${u} {rs}, {rt}, {target}`, `slt${u} $1, {rt}, {rs}\nbnez $1, {target}`],
    [`ble${u} {rs}, {rt}, {target}`, `slt${u} $1, {rt}, {rs}\nbeqz $1, {target}`],
    [`blt${u} {rs}, {word}, {target}`, `slt${u} $1, {rs}, {word}\nbnez $1, {target}`],
    [`bge${u} {rs}, {word}, {target}`, `slt${u} $1, {rs}, {word}\nbeqz $1, {target}`],
  ]),
];

function loadConstant(inst: McInst, out: CodeWriter): void {
  const [rd, value] = [inst.reg(0), inst.imm(1) | 0];
  if (fitsSigned(value, 16)) out.instruction(MIPS.ADDiu, [rd, ZERO, value]);
  else if (fitsUnsigned(value, 16)) out.instruction(MIPS.ORi, [rd, ZERO, value]);
  else {
    out.instruction(MIPS.LUi, [rd, value >>> 16]);
    if (value & 0xffff) out.instruction(MIPS.ORi, [rd, rd, value & 0xffff]);
  }
}

/** The global offset table has the page of a local symbol, and the whole address of any other. */
function loadAddress(inst: McInst, out: CodeWriter): void {
  const [rd, address] = [inst.reg(0), inst.expr(1)];
  if (!address) loadConstant(inst, out);
  else if (address.modifier !== undefined) out.instruction(MIPS.ADDiu, [rd, ZERO, address]);
  else if (isPic(inst.subtarget) && !address.symbol.isLocal) {
    out.instruction(MIPS.LW, [rd, GP, new Expr(address.symbol, 0, Flag.got)]);
    if (address.addend !== 0) out.instruction(MIPS.ADDiu, [rd, rd, address.addend]);
  } else {
    if (isPic(inst.subtarget)) out.instruction(MIPS.LW, [rd, GP, address.withModifier(Flag.got)]);
    else out.instruction(MIPS.LUi, [rd, address.withModifier(Flag.high)]);
    out.instruction(MIPS.ADDiu, [rd, rd, address.withModifier(Flag.low)]);
  }
}

export function assemblerRows(): InstructionSet {
  const set = new InstructionSet<MipsRow>();
  const add = (shapes: typeof SHAPES, [syntax, encoding, requires]: Row, columns?: Partial<MipsRow>): void => {
    const name = `${syntax} ${set.opcodes.length}`;
    defineBySyntax(set, shapes)(syntax, undefined, { name, encoding, requires, ...columns });
  };
  for (const row of INSTRUCTIONS) add(SHAPES, row, { encoding: fields(row[1]) });
  for (const row of JUMPS) add(SHAPES, row, { encoding: fields(row[1]), delaySlot: true });
  for (const row of MACROS) add(SHAPES, row);
  for (const row of JUMP_MACROS) add(SHAPES, row, { delaySlot: true });
  add(SHAPES, ['li {rd}, {word}', ''], { encoding: loadConstant });
  add(SHAPES, ['la {rd}, {address}', ''], { encoding: loadAddress });
  add(SHAPES, ['la {rd}, {imm}({base})', 'addiu {rd}, {base}, {imm}']);
  for (const [suffix, format, regClass, requires] of [
    ['s', '10000', fgr32, undefined],
    ['d', '10001', afgr64, (subtarget: Subtarget) => !isFp64(subtarget)],
    ['d', '10001', fgr64, isFp64],
  ] as const) {
    const shapes = { ...SHAPES, fs: source(regClass) };
    for (const [name, bits] of Object.entries(ROUNDINGS)) {
      add(shapes, [`${name}.${suffix} {fd}, {fs}`, '', requires], {
        encoding: fields(`010001 ${format} 00000 fs:5 fd:5 ${bits}`),
      });
    }
    if (suffix === 's') continue;
    add(shapes, ['l.d {fs}, {imm}({base})', 'ldc1 {fs}, {imm}({base})', requires]);
    add(shapes, ['s.d {fs}, {imm}({base})', 'sdc1 {fs}, {imm}({base})', requires]);
  }
  return set;
}
