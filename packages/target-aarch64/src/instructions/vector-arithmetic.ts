// Advanced SIMD: what computes. Each class of encoding lists its mnemonics by opcode, in the order of the bits that
// tell them apart (`U`, and for floats the top of `size` below it). A `-` is none, and a `+` adds to its result.
// After them come the lanes that they take, as `shapes` reads them.
import { between } from './operands.js';
import { type Columns, type Define, type Table, binary } from './row.js';
import { Shape, shapes } from './vector-shapes.js';

const ALL = 'bhsdBHSD';

// prettier-ignore
const SAME = [
  ['00000', 'shadd uhadd', 'bhs'], ['00001', 'sqadd uqadd', ALL], ['00010', 'srhadd urhadd', 'bhs'],
  ['00100', 'shsub uhsub', 'bhs'], ['00101', 'sqsub uqsub', ALL], ['00110', 'cmgt cmhi', 'bhsdD'],
  ['00111', 'cmge cmhs', 'bhsdD'], ['01000', 'sshl ushl', 'bhsdD'], ['01001', 'sqshl uqshl', ALL],
  ['01010', 'srshl urshl', 'bhsdD'], ['01011', 'sqrshl uqrshl', ALL], ['01100', 'smax umax', 'bhs'],
  ['01101', 'smin umin', 'bhs'], ['01110', 'sabd uabd', 'bhs'], ['01111', '+saba +uaba', 'bhs'],
  ['10000', 'add sub', 'bhsdD'], ['10001', 'cmtst cmeq', 'bhsdD'], ['10010', '+mla +mls', 'bhs'],
  ['10011', 'mul', 'bhs'], ['10011', '- pmul', 'b'], ['10100', 'smaxp umaxp', 'bhs'], ['10101', 'sminp uminp', 'bhs'],
  ['10110', 'sqdmulh sqrdmulh', 'hsHS'], ['10111', 'addp', 'bhsd'],
] as const;

// prettier-ignore
const SAME_FLOAT = [
  ['11000', 'fmaxnm fminnm fmaxnmp fminnmp', 'sd'], ['11001', '+fmla +fmls', 'sd'], ['11010', 'fadd fsub faddp', 'sd'],
  ['11010', '- - - fabd', 'sdSD'], ['11011', 'fmulx', 'sdSD'], ['11011', '- - fmul', 'sd'],
  ['11100', 'fcmeq - fcmge fcmgt', 'sdSD'], ['11101', '- - facge facgt', 'sdSD'], ['11110', 'fmax fmin fmaxp fminp', 'sd'],
  ['11111', 'frecps frsqrts', 'sdSD'], ['11111', '- - fdiv', 'sd'],
] as const;

const LOGIC = 'and bic orr orn eor +bsl +bit +bif';

/** The last column says which of the result and the two sources are wide. */
// prettier-ignore
const DIFFERENT = [
  ['0000', 'saddl uaddl', 'bhs', 'wnn'], ['0001', 'saddw uaddw', 'bhs', 'wwn'], ['0010', 'ssubl usubl', 'bhs', 'wnn'],
  ['0011', 'ssubw usubw', 'bhs', 'wwn'], ['0100', 'addhn raddhn', 'bhs', 'nww'], ['0101', '+sabal +uabal', 'bhs', 'wnn'],
  ['0110', 'subhn rsubhn', 'bhs', 'nww'], ['0111', 'sabdl uabdl', 'bhs', 'wnn'], ['1000', '+smlal +umlal', 'bhs', 'wnn'],
  ['1001', '+sqdmlal', 'hsHS', 'wnn'], ['1010', '+smlsl +umlsl', 'bhs', 'wnn'], ['1011', '+sqdmlsl', 'hsHS', 'wnn'],
  ['1100', 'smull umull', 'bhs', 'wnn'], ['1101', 'sqdmull', 'hsHS', 'wnn'], ['1110', 'pmull', 'b', 'wnn'],
] as const;

/** The last column is `z` for a comparison with zero, and `p` where each pair of lanes makes one of the result. */
// prettier-ignore
const UNARY = [
  ['00000', 'rev64', 'bhs'], ['00000', '- rev32', 'bh'], ['00001', 'rev16', 'b'], ['00010', 'saddlp uaddlp', 'bhs', 'p'],
  ['00011', '+suqadd +usqadd', ALL], ['00100', 'cls clz', 'bhs'], ['00101', 'cnt', 'b'],
  ['00110', '+sadalp +uadalp', 'bhs', 'p'], ['00111', 'sqabs sqneg', ALL], ['01000', 'cmgt cmge', 'bhsdD', 'z'],
  ['01001', 'cmeq cmle', 'bhsdD', 'z'], ['01010', 'cmlt', 'bhsdD', 'z'], ['01011', 'abs neg', 'bhsdD'],
  ['10010', 'xtn', 'bhs', 'nw'], ['10010', '- sqxtun', 'bhsBHS', 'nw'], ['10100', 'sqxtn uqxtn', 'bhsBHS', 'nw'],
] as const;

// prettier-ignore
const UNARY_FLOAT = [
  ['01100', '- fcmgt - fcmge', 'sdSD', 'z'], ['01101', '- fcmeq - fcmle', 'sdSD', 'z'], ['01110', '- fcmlt', 'sdSD', 'z'],
  ['01111', '- fabs - fneg', 'sd'], ['11000', 'frintn frintp frinta', 'sd'], ['11001', 'frintm frintz frintx frinti', 'sd'],
  ['11010', 'fcvtns fcvtps fcvtnu fcvtpu', 'sdSD'], ['11011', 'fcvtms fcvtzs fcvtmu fcvtzu', 'sdSD'],
  ['11100', 'fcvtas - fcvtau', 'sdSD'], ['11100', '- urecpe - ursqrte', 's'], ['11101', 'scvtf frecpe ucvtf frsqrte', 'sdSD'],
  ['11111', '- frecpx', 'SD'], ['11111', '- - - fsqrt', 'sd'],
] as const;

/** Their field for the size is that of the wide lanes, less 2. */
// prettier-ignore
const FLOAT_RESIZING = [
  ['10110', 'fcvtn', 'hs', 'nw'], ['10110', '- fcvtxn', 'sS', 'nw'], ['10111', 'fcvtl', 'hs', 'wn'],
] as const;

// prettier-ignore
const SHIFTS_RIGHT = [
  ['00000', 'sshr ushr', 'bhsdD'], ['00010', '+ssra +usra', 'bhsdD'], ['00100', 'srshr urshr', 'bhsdD'],
  ['00110', '+srsra +ursra', 'bhsdD'], ['01000', '- +sri', 'bhsdD'], ['11100', 'scvtf ucvtf', 'sdSD'],
  ['11111', 'fcvtzs fcvtzu', 'sdSD'], ['10000', 'shrn', 'bhs', 'nw'], ['10001', 'rshrn', 'bhs', 'nw'],
  ['10000', '- sqshrun', 'bhsBHS', 'nw'], ['10001', '- sqrshrun', 'bhsBHS', 'nw'], ['10010', 'sqshrn uqshrn', 'bhsBHS', 'nw'],
  ['10011', 'sqrshrn uqrshrn', 'bhsBHS', 'nw'],
] as const;

// prettier-ignore
const SHIFTS_LEFT = [
  ['01010', 'shl +sli', 'bhsdD'], ['01100', '- sqshlu', ALL], ['01110', 'sqshl uqshl', ALL], ['10100', 'sshll ushll', 'bhs', 'wn'],
] as const;

// prettier-ignore
const BY_LANE = [
  ['0000', '- +mla', 'hs'], ['0100', '- +mls', 'hs'], ['1000', 'mul', 'hs'], ['1100', 'sqdmulh', 'hsHS'],
  ['1101', 'sqrdmulh', 'hsHS'], ['0001', '+fmla', 'sdSD'], ['0101', '+fmls', 'sdSD'], ['1001', 'fmul fmulx', 'sdSD'],
  ['0010', '+smlal +umlal', 'hs', 'wn'], ['0110', '+smlsl +umlsl', 'hs', 'wn'], ['1010', 'smull umull', 'hs', 'wn'],
  ['0011', '+sqdmlal', 'hsHS', 'wn'], ['0111', '+sqdmlsl', 'hsHS', 'wn'], ['1011', 'sqdmull', 'hsHS', 'wn'],
] as const;

/** These are named for the shape of their source. */
// prettier-ignore
const ACROSS = [['00011', 'saddlv uaddlv', 'bhs', 'w'], ['01010', 'smaxv umaxv', 'bhs'], ['11010', 'sminv uminv', 'bhs'], ['11011', 'addv', 'bhs']] as const;
// prettier-ignore
const ACROSS_FLOAT = [['01100', '- - fmaxnm fminnm', 'sd'], ['01111', '- - fmax fmin', 'sd'], ['01101', '- - fadd', 'sd']] as const;

type Family = readonly (readonly [opcode: string, mnemonics: string, lanes: string, form?: string])[];

/** One mnemonic at one shape, which is the narrow one if it has two. */
interface Member {
  readonly opcode: string;
  readonly mnemonic: string;
  readonly place: number;
  readonly shape: Shape;
  readonly form: string;
  readonly accumulates: boolean;
}

function membersOf(family: Family): Member[] {
  return family.flatMap(([opcode, mnemonics, lanes, form = '']) =>
    mnemonics.split(' ').flatMap((word, place) => {
      const [mnemonic, accumulates] = [word.replace('+', ''), word.startsWith('+')];
      return word === '-' ? [] : shapes(lanes).map((shape) => ({ opcode, mnemonic, place, shape, form, accumulates }));
    }),
  );
}

const COMMUTATIVE = /^(add|mul|and|orr|eor|cmeq|cmtst|fadd|fmul|[su](max|min|abd))$/;

const columnsOf = (mnemonic: string, columns?: Columns): Columns => ({
  raisesFloatExceptions: /^(f(?!abs|neg)|.cvtf)/.test(mnemonic),
  traits: COMMUTATIVE.test(mnemonic) && !columns ? ['commutative'] : [],
  ...columns,
});

interface Tail {
  readonly suffix: string;
  readonly syntax: string;
  readonly columns?: Columns;
}

/** An instruction on narrow lanes in the top half of a register has a `2` in its mnemonic, and leaves the other half. */
function row(define: Define, member: Member, fields: string, bits: string, tail?: Tail): void {
  const { shape, form } = member;
  const isMixed = form.includes('w');
  const mnemonic = member.mnemonic + (isMixed && shape.isUpper ? '2' : '');
  const result = form === 'p' ? new Shape(shape.size + 1, shape.bits) : form.startsWith('w') ? shape.wide : shape;
  const isTied = member.accumulates || (form.startsWith('n') && shape.isUpper);
  const sources = Array.from(fields, (field, i) => (form[i + 1] === 'w' ? shape.wide : shape).reg(field));
  define(
    mnemonic.toUpperCase() + result.name + (tail?.suffix ?? ''),
    `${mnemonic} ${[result.reg(isTied ? '+d' : 'd'), ...sources].join(', ')}${tail?.syntax ?? ''}`,
    `${bits} Rn Rd`,
    columnsOf(mnemonic, tail?.columns),
  );
}

const start = ({ shape, place }: Member, u = place): string => `${shape.head} ${u} ${shape.isScalar}`;
const integer = (member: Member): string => `${start(member)} 1110 ${member.shape.sizeField}`;
const float = (member: Member): string =>
  `${start(member, member.place >> 1)} 1110 ${member.place & 1} ${member.shape.size & 1}`;

function onRegisters(define: Define): void {
  for (const m of membersOf(SAME)) row(define, m, 'nm', `${integer(m)} 1 Rm ${m.opcode} 1`);
  for (const m of membersOf(SAME_FLOAT)) row(define, m, 'nm', `${float(m)} 1 Rm ${m.opcode} 1`);
  for (const m of membersOf([['00011', LOGIC, 'b']]))
    row(define, m, 'nm', `${start(m, m.place >> 2)} 1110 ${binary(m.place & 3, 2)} 1 Rm ${m.opcode} 1`);
  for (const m of membersOf(DIFFERENT)) row(define, m, 'nm', `${integer(m)} 1 Rm ${m.opcode} 00`);

  const unary = (m: Member, head: string, zero = ''): void =>
    row(define, m, 'n', `${head} 10000 ${m.opcode} 10`, m.form === 'z' ? { suffix: 'z', syntax: zero } : undefined);
  for (const m of membersOf(UNARY)) unary(m, integer(m), ', #0');
  for (const m of membersOf(UNARY_FLOAT)) unary(m, float(m), ', #0.0');
  for (const m of membersOf(FLOAT_RESIZING)) unary(m, `${start(m)} 1110 ${binary(m.shape.size - 1, 2)}`);
  for (const m of membersOf([['00101', '- rbit', 'b']])) unary(m, `${start(m)} 1110 01`);
  for (const m of membersOf([['00101', '- not', 'b']]))
    row(define, m, 'n', `${integer(m)} 10000 ${m.opcode} 10`, {
      suffix: '',
      syntax: '',
      columns: { preferred: 'mvn' },
    });
  for (const m of membersOf([['10011', '- shll', 'bhs', 'wn']]))
    row(define, m, 'n', `${integer(m)} 10000 ${m.opcode} 10`, { suffix: '', syntax: `, #${m.shape.laneBits}` });
}

/** The field for the amount tells the width of the lanes too, by its highest bit. */
function shifts(define: Define): void {
  const shift = (m: Member, least: number, field: (amount: number) => number): void => {
    const operands = { amount: between(least, least + m.shape.laneBits - 1) };
    const columns: Columns = { operands, computed: { field: (inst) => field(inst.number('amount')) } };
    row(define, m, 'n', `${start(m)} 11110 field:7 ${m.opcode} 1`, { suffix: 'i', syntax: ', #{amount}', columns });
  };
  for (const m of membersOf(SHIFTS_RIGHT)) shift(m, 1, (amount) => 2 * m.shape.laneBits - amount);
  for (const m of membersOf(SHIFTS_LEFT)) shift(m, 0, (amount) => m.shape.laneBits + amount);
  for (const m of membersOf([['10100', 'sxtl uxtl', 'bhs', 'wn']]))
    row(define, m, 'n', `${start(m)} 11110 ${binary(m.shape.laneBits, 7)} ${m.opcode} 1`);
}

/** By the size of a lane: the bits `L`, `M` and `Rm`, and then the bit `H`. */
const LANE_FIELDS = [[], ['lane[1:0] Rm:4', 'lane[2]'], ['lane[0] Rm', 'lane[1]'], ['0 Rm', 'lane[0]']];

function byLane(define: Define): void {
  for (const m of membersOf(BY_LANE)) {
    const { size, sizeField, letter } = m.shape;
    const [low, high] = LANE_FIELDS[size];
    row(define, m, 'n', `${start(m)} 1111 ${sizeField} ${low} ${m.opcode} ${high} 0`, {
      suffix: 'e',
      syntax: `, {${size === 1 ? 'L' : 'V'}m}.${letter}[{lane}]`,
      columns: { operands: { lane: between(0, (16 >> size) - 1) } },
    });
  }
}

/** Two lanes take a pairwise instruction, whose encoding is that of a scalar. */
function reductions(define: Define): void {
  const reduction = (mnemonic: string, { shape, opcode, form }: Member, head: string): void => {
    const syntax = `${mnemonic} ${new Shape(shape.size + form.length).reg('d')}, ${shape.reg('n')}`;
    define(`${mnemonic.toUpperCase()}${shape.name}r`, syntax, `${head} 11000 ${opcode} 10 Rn Rd`, columnsOf(mnemonic));
  };
  const isPair = ({ shape }: Member): boolean => shape.bits === 2 * shape.laneBits;
  const asScalar = (m: Member): Member => ({ ...m, shape: new Shape(m.shape.size) });
  for (const m of membersOf(ACROSS)) if (!isPair(m)) reduction(m.mnemonic, m, integer(m));
  for (const m of membersOf([['11011', 'addp', 'd']])) reduction(m.mnemonic, m, integer(asScalar(m)));
  for (const m of membersOf(ACROSS_FLOAT)) {
    if (isPair(m)) reduction(`${m.mnemonic}p`, m, float(asScalar(m)));
    else if (m.mnemonic !== 'fadd') reduction(`${m.mnemonic}v`, m, float(m));
  }
}

/** Those of optional features. */
function extensions(define: Define): void {
  const bytes = (tied: string): string => `{${tied}Vd}.16b, {Vn}.16b`;
  const [words, third] = ['{+Vd}.4s, {Vn}.4s', ', {Vm}.4s'];
  const plain = (mnemonic: string, operands: string, bits: string, name = ''): void =>
    define(mnemonic.toUpperCase() + name, `${mnemonic} ${operands}`, `${bits} Rn Rd`);
  ['aese', 'aesd', 'aesmc', 'aesimc'].forEach((mnemonic, n) =>
    plain(mnemonic, bytes(n < 2 ? '+' : ''), `0100111000101000 01 ${binary(n, 2)} 10`),
  );
  ['sha1c', 'sha1p', 'sha1m', 'sha1su0', 'sha256h', 'sha256h2', 'sha256su1'].forEach((mnemonic, n) => {
    const operands = mnemonic.includes('su') ? words : `{+Qd}, {${n < 3 ? 'S' : 'Q'}n}`;
    plain(mnemonic, operands + third, `01011110000 Rm 0 ${binary(n, 3)} 00`);
  });
  ['sha1h', 'sha1su1', 'sha256su0'].forEach((mnemonic, n) =>
    plain(mnemonic, n === 0 ? '{Sd}, {Sn}' : words, `0101111000101000 00 ${binary(n, 2)} 10`),
  );
  plain('pmull', '{Vd}.1q, {Un}.1d, {Um}.1d', '00001110111 Rm 111000', 'q');
  plain('pmull2', '{Vd}.1q, {Vn}.2d, {Vm}.2d', '01001110111 Rm 111000', 'q');
  for (const m of membersOf([['100101', 'sdot udot', 's']])) {
    const source = new Shape(0, m.shape.bits);
    const operands = `${m.shape.reg('+d')}, ${source.reg('n')}, ${source.reg('m')}`;
    plain(m.mnemonic, operands, `${integer(m)} 0 Rm ${m.opcode}`, m.shape.name);
  }
  for (const m of membersOf([
    ['10000', '- +sqrdmlah', 'hsHS'],
    ['10001', '- +sqrdmlsh', 'hsHS'],
  ]))
    row(define, m, 'nm', `${integer(m)} 0 Rm ${m.opcode} 1`);
}

export const vectorArithmeticTable: Table = (define) => {
  for (const part of [onRegisters, shifts, byLane, reductions, extensions]) part(define);
};
