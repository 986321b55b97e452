// The C extension: the 16-bit forms of an instruction, and which operands each takes.
import { type McInst, type ShortForm, fields, fitsSigned } from '@gisel/core/target';

/** Gives an operand's number. */
type Condition = (n: (name: string) => number, inst: McInst) => boolean;

const form = (layout: string, holds: Condition = () => true): ShortForm => ({
  encoding: fields(layout),
  when: (inst) => inst.subtarget.has('c') && holds((name) => inst.number(name), inst),
});

const SP = 2;
/** Three bits name one of eight registers. */
const isPopular = (reg: number): boolean => reg >= 8 && reg < 16;
const isScaled = (value: number, scale: number, limit: number): boolean =>
  value % scale === 0 && value >= 0 && value < limit;
const inPlace: Condition = (n) => n('rd') === n('rs1') && n('rd') > 0;
const isSmall = (value: number): boolean => fitsSigned(value, 6);

const LOAD_IMMEDIATE = form('010 imm[5] rd:5 imm[4:0] 01', (n) => n('rd') > 0 && n('rs1') === 0 && isSmall(n('imm')));
const move = (from: string, zero: string): ShortForm =>
  form(`1000 rd:5 ${from}:5 10`, (n) => n('rd') > 0 && n(from) > 0 && n(zero) === 0);

/** The result is one source, and `layout` takes the name of the other. */
const twoAddress = (layout: (other: string) => string, takes: (reg: number) => boolean, commutes = true): ShortForm[] =>
  [['rs1', 'rs2'], ...(commutes ? [['rs2', 'rs1']] : [])].map(([same, other]) =>
    form(layout(other), (n) => n('rd') === n(same) && takes(n('rd')) && takes(n(other))),
  );
const arithmetic = (word: number, op: string, commutes?: boolean): ShortForm[] =>
  twoAddress((other) => `100${word}11 rd:3 ${op} ${other}:3 01`, isPopular, commutes);
const withConstant = (op: string, name: string, takes: (value: number) => boolean): ShortForm[] => [
  form(
    `100 ${name}[5] ${op} rd:3 ${name}[4:0] 01`,
    (n, inst) => inPlace(n, inst) && isPopular(n('rd')) && takes(n(name)),
  ),
];

function access(op: string, reg: string, size: number): ShortForm[] {
  const [isStore, isWord] = [op.startsWith('1'), size === 4];
  const o = isStore ? 'offset' : 'imm';
  const onStack = isStore
    ? `${o}[${isWord ? '5:2|7:6' : '5:3|8:6'}] ${reg}:5`
    : `${o}[5] ${reg}:5 ${o}[${isWord ? '4:2|7:6' : '4:3|8:6'}]`;
  return [
    form(
      `${op} ${onStack} 10`,
      (n) => n('rs1') === SP && isScaled(n(o), size, 64 * size) && (reg !== 'rd' || n(reg) > 0),
    ),
    form(
      `${op} ${o}[5:3] rs1:3 ${o}[${isWord ? '2|6' : '7:6'}] ${reg}:3 00`,
      (n) => isPopular(n('rs1')) && isPopular(n(reg)) && isScaled(n(o), size, 32 * size),
    ),
  ];
}

/** A distance that is given as a number is not checked for reach. */
const againstZero = (op: string, reg: string, zero: string): ShortForm =>
  form(
    `${op} target[8|4:3] ${reg}:3 target[7:6|2:1|5] 01`,
    (n, inst) => isPopular(n(reg)) && !n(zero) && !inst.isImm(2),
  );
const branch = (op: string): ShortForm[] => [againstZero(op, 'rs1', 'rs2'), againstZero(op, 'rs2', 'rs1')];

// prettier-ignore
export const COMPRESSED: Readonly<Record<string, readonly ShortForm[] | undefined>> = {
  addi: [
    form('000 imm[5:4|9:6|2|3] rd:3 00', (n) => isPopular(n('rd')) && n('rs1') === SP && n('imm') > 0 && isScaled(n('imm'), 4, 1024)),
    form('000 imm[5] rd:5 imm[4:0] 01', (n) => n('rd') === n('rs1') && isSmall(n('imm')) && (n('rd') === 0) === (n('imm') === 0)),
    form('011 imm[9] 00010 imm[4|6|8:7|5] 01', (n) => n('rd') === SP && n('rs1') === SP && n('imm') !== 0 && isScaled(n('imm') + 512, 16, 1024)),
    LOAD_IMMEDIATE, move('rs1', 'imm'),
  ],
  addiw: [form('001 imm[5] rd:5 imm[4:0] 01', (n, inst) => inPlace(n, inst) && isSmall(n('imm'))), LOAD_IMMEDIATE],
  lui: [form('011 upper[5] rd:5 upper[4:0] 01', (n) => n('rd') !== 0 && n('rd') !== SP && n('upper') > 0 && isSmall((n('upper') << 12) >> 12))],
  slli: [form('000 shamt[5] rd:5 shamt[4:0] 10', (n, inst) => inPlace(n, inst) && n('shamt') > 0)],
  srli: withConstant('00', 'shamt', Boolean), srai: withConstant('01', 'shamt', Boolean), andi: withConstant('10', 'imm', isSmall),
  add: [move('rs2', 'rs1'), move('rs1', 'rs2'), ...twoAddress((other) => `1001 rd:5 ${other}:5 10`, (reg) => reg > 0)],
  sub: arithmetic(0, '00', false), xor: arithmetic(0, '01'), or: arithmetic(0, '10'), and: arithmetic(0, '11'),
  subw: arithmetic(1, '00', false), addw: arithmetic(1, '01'),
  fld: access('001', 'fd', 8), lw: access('010', 'rd', 4), ld: access('011', 'rd', 8),
  fsd: access('101', 'value', 8), sw: access('110', 'value', 4), sd: access('111', 'value', 8),
  beq: branch('110'), bne: branch('111'),
  j: [form('101 label[11|4|9:8|10|6|7|3:1|5] 01', (_, inst) => !inst.isImm(0))],
  jr: [form('1000 rs1:5 00000 10', (n) => n('rs1') > 0)], jalr: [form('1001 rs1:5 00000 10', (n) => n('rs1') > 0)],
  ebreak: [form('1001000000000010')], unimp: [form('0000000000000000')],
};
