// The text of vector ALU instructions.
import { Gen } from '../gpu.js';
import { Modifier } from '../instructions/vector-formats.js';
import { operandsOf } from '../operand-legality.js';
import { R } from '../registers.js';
import { literalWord } from './constants.js';
import { type Piece, type Syntax, hex } from './syntax.js';

const SIGNS = Modifier.Neg | Modifier.Abs;

const vcc = ({ gpu }: Syntax): string => (gpu.waveSize === 32 ? 'vcc_lo' : 'vcc');

/** A source with its sign modifiers. A minus before a number would make it another number. */
function signed(s: Syntax, name: string): Piece {
  const value = s.value(name);
  const [source, modifiers] = [name, name.replace('src', 'mods')].map((each) => s.opcode.operandIndex(each));
  if (modifiers < 0) return value;
  const isDouble = operandsOf(s.opcode)[source].value === 'f64';
  return (inst, printer) => {
    const bits = inst.imm(modifiers);
    let text = value(inst, printer);
    if (isDouble && bits & SIGNS && inst.isImm(source) && text.includes('0x')) {
      // Inside a modifier a double can only be a decimal number, and a NaN has none: its sign is worked out here.
      const word = literalWord(inst, source, 'f64');
      const number = new Float64Array(BigUint64Array.of(BigInt(word) << 32n).buffer)[0];
      const sign = (bits & Modifier.Abs ? 0 : word >>> 31) ^ (bits & Modifier.Neg);
      if (Number.isNaN(number)) return hex(((word & 0x7fffffff) | (sign << 31)) >>> 0);
      text = (word >>> 31 ? '-' : '') + (Number.isFinite(number) ? Math.abs(number).toExponential() : '1e999');
    }
    if (bits & Modifier.SignExtend) return `sext(${text})`;
    if (bits & Modifier.Abs) text = `|${text}|`;
    if (!(bits & Modifier.Neg)) return text;
    return inst.isReg(source) || bits & Modifier.Abs ? `-${text}` : `neg(${text})`;
  };
}

/** The results and the sources. The short forms name VCC, though they have no operand for it. */
function operands(s: Syntax, source: (s: Syntax, name: string) => Piece = signed): Syntax {
  const { opcode, form } = s;
  s.values('vdst', 'sdst');
  if (!s.has('sdst') && opcode.writes.includes(R.vcc)) s.add(vcc(s));
  for (const { name, tiedTo } of operandsOf(opcode)) {
    if (name === 'literal') s.number(name, (value) => hex(form.row.types === 'f16' ? value & 0xffff : value >>> 0));
    else if (name.startsWith('src') && tiedTo === undefined) s.add(source(s, name));
  }
  return form.encoding !== 'vop3' && form.row.types.endsWith(' mask') ? s.add(vcc(s)) : s;
}

const OUTPUT_MODIFIERS = ['', 'mul:2', 'mul:4', 'div:2'];
const output = (s: Syntax): Syntax => s.flag('clamp').modifier('omod', (value) => OUTPUT_MODIFIERS[value]);

/** A list with one bit of each source's modifiers, unless all are `usual`. `last` is one more bit of the first. */
function bitList(s: Syntax, word: string, bit: Modifier, usual: number, count = 3, last?: Modifier): void {
  const places = [0, 1, 2]
    .slice(0, count)
    .map((i) => s.opcode.operandIndex(`mods${i}`))
    .filter((i) => i >= 0);
  s.append((inst) => {
    const bits = places.map((i) => Number((inst.imm(i) & bit) !== 0));
    if (last !== undefined) bits.push(Number((inst.imm(places[0]) & last) !== 0));
    return bits.every((each) => each === usual) ? '' : `${word}:[${bits.join(',')}]`;
  });
}

export function vectorOperation(s: Syntax): void {
  operands(s);
  // The two bits of a permutation are not about halves: they say which lanes may be read.
  if (s.form.base.startsWith('V_PERMLANE')) bitList(s, 'op_sel', Modifier.OpSel, 0, 2);
  else if (s.has('opSel')) bitList(s, 'op_sel', Modifier.OpSel, 0, 3, Modifier.OpSelHigh);
  output(s);
}

export function packedOperation(s: Syntax): void {
  const isMixed = s.form.base.includes('_MIX');
  operands(s, isMixed ? signed : (_, name) => s.value(name));
  if (s.has('mods0')) {
    bitList(s, 'op_sel', Modifier.OpSel, 0);
    bitList(s, 'op_sel_hi', Modifier.OpSelHigh, isMixed ? 0 : 1);
    if (!isMixed) bitList(s, 'neg_lo', Modifier.Neg, 0);
    if (!isMixed) bitList(s, 'neg_hi', Modifier.Abs, 0);
  }
  s.flag('clamp').setting('broadcastSize', 'cbsz').setting('broadcastBlock', 'abid').setting('laneSwizzle', 'blgp');
}

const PARTS = ['BYTE_0', 'BYTE_1', 'BYTE_2', 'BYTE_3', 'WORD_0', 'WORD_1', 'DWORD'];
const UNUSED_BITS = ['PAD', 'SEXT', 'PRESERVE'];

export function subWordOperation(s: Syntax): void {
  output(operands(s))
    .modifier('dstSel', (part) => `dst_sel:${PARTS[part]}`)
    .modifier('dstUnused', (fate) => `dst_unused:UNUSED_${UNUSED_BITS[fate]}`)
    .modifier('sel0', (part) => `src0_sel:${PARTS[part]}`)
    .modifier('sel1', (part) => `src1_sel:${PARTS[part]}`);
}

const ROW_MOVES = ['row_shl', 'row_shr', 'row_ror', '', '', 'row_share', 'row_xmask'];
const OTHER_MOVES: Readonly<Record<number, string | undefined>> = {
  0x130: 'wave_shl:1',
  0x134: 'wave_rol:1',
  0x138: 'wave_shr:1',
  0x13c: 'wave_ror:1',
  0x140: 'row_mirror',
  0x141: 'row_half_mirror',
  0x142: 'row_bcast:15',
  0x143: 'row_bcast:31',
};

function laneMove(control: number): string {
  if (control < 0x100) return `quad_perm:[${[0, 2, 4, 6].map((shift) => (control >> shift) & 3).join(',')}]`;
  return OTHER_MOVES[control] ?? `${ROW_MOVES[(control >> 4) & 15]}:${control & 15}`;
}

export function crossLaneOperation(s: Syntax): void {
  operands(s)
    .modifier('control', laneMove)
    .modifier('rowMask', (mask) => `row_mask:${hex(mask)}`)
    .modifier('bankMask', (mask) => `bank_mask:${hex(mask)}`)
    .flag('boundControl', 'bound_ctrl:1');
}

export function interpolation(s: Syntax): void {
  const [attribute, channel] = ['attribute', 'channel'].map((name) => s.opcode.operandIndex(name));
  if (s.gpu.gen >= Gen.GFX8) s.mnemonic += '_e32';
  s.values('vdst', 'src0')
    .number('parameter', (parameter) => ['p10', 'p20', 'p0'][parameter])
    .add((inst) => `attr${inst.imm(attribute)}.${'xyzw'[inst.imm(channel)]}`);
}
