// The text of vector ALU instructions.
import { Gen } from '../gpu.js';
import { SDWA_PRESERVE, SdwaSelect } from '../instructions/immediates.js';
import { Modifier } from '../instructions/vector-formats.js';
import { operandsOf } from '../operand-legality.js';
import { R } from '../registers.js';
import { readConstant } from './constant-syntax.js';
import { type Notation, hex, hexadecimal, keywords, labelled, packLanes } from './notations.js';
import { signed } from './source-modifiers.js';
import { type Piece, type Syntax, word } from './syntax.js';

/** Only a carry must be written out. */
const vcc = ({ gpu, form }: Syntax): Piece =>
  word(gpu.waveSize === 32 ? 'vcc_lo' : 'vcc', /^V_(CMP|CNDMASK)/.test(form.base));

function literal(s: Syntax): void {
  const isHalf = s.form.row.types === 'f16';
  s.address(
    'literal',
    (value) => hex(isHalf ? value & 0xffff : value >>> 0),
    (r) => readConstant(r, isHalf ? 'f16' : 'f32'),
  );
}

/** The results and the sources. The short forms name VCC, though they have no operand for it. */
function operands(s: Syntax, source: (s: Syntax, name: string) => Piece = signed): Syntax {
  const { opcode, form } = s;
  s.values('vdst', 'sdst');
  if (!s.has('sdst') && opcode.writes.includes(R.vcc)) s.add(vcc(s));
  for (const { name, tiedTo } of operandsOf(opcode)) {
    if (name === 'literal') literal(s);
    else if (name.startsWith('src') && (tiedTo === undefined || !form.row.accumulates)) s.add(source(s, name));
  }
  return form.encoding !== 'vop3' && form.row.types.endsWith(' mask') ? s.add(vcc(s)) : s;
}

const OUTPUT_MODIFIERS = keywords(['', 'mul:2', 'mul:4', 'div:2']);
const output = (s: Syntax): Syntax => s.flag('clamp').modifier('omod', OUTPUT_MODIFIERS);

/**
 * A list with one bit of each source's modifiers, unless all are `usual`. `last` is one more bit of the first. A list
 * that is too short ends in zeros.
 */
function bitList(s: Syntax, label: string, bit: Modifier, usual: number, count = 3, last?: Modifier): void {
  const places = [0, 1, 2]
    .slice(0, count)
    .map((i) => ({ operand: s.opcode.operandIndex(`mods${i}`), bit }))
    .filter(({ operand }) => operand >= 0);
  if (last !== undefined) places.push({ operand: places[0].operand, bit: last });
  s.append({
    print(inst) {
      const bits = places.map(({ operand, bit }) => Number((inst.imm(operand) & bit) !== 0));
      return bits.every((each) => each === usual) ? '' : `${label}:[${bits.join(',')}]`;
    },
    preset(inst) {
      for (const { operand, bit } of places) inst.setValue(operand, inst.imm(operand) | (usual * bit));
    },
    parse(r) {
      if (!r.opens(label, ':')) return false;
      const bits = r.list(1);
      if (bits.includes(1, places.length)) r.fail(`${label} has ${places.length} bits here`);
      places.forEach(({ operand, bit }, i) => r.setValue(operand, (r.inst.imm(operand) & ~bit) | (bits[i] ? bit : 0)));
      return true;
    },
  });
}

export function vectorOperation(s: Syntax): void {
  operands(s);
  // The two bits of a permutation are not about halves: they say which lanes may be read.
  if (s.form.base.startsWith('V_PERMLANE')) bitList(s, 'op_sel', Modifier.OpSel, 0, 2);
  else if (s.has('opSel')) bitList(s, 'op_sel', Modifier.OpSel, 0, 3, Modifier.OpSelHigh);
  output(s);
}

const threeBits: Notation = {
  print: (value) => `[${[0, 1, 2].map((bit) => (value >> bit) & 1).join(',')}]`,
  parse: (r) => r.list(1).reduce((bits, bit, i) => bits | (bit << i), 0),
};

export function packedOperation(s: Syntax): void {
  const isMixed = s.form.base.includes('_MIX');
  operands(s, isMixed ? signed : (_, name) => s.value(name));
  s.setting('indexKey', 'index_key');
  if (s.has('mods0')) {
    bitList(s, 'op_sel', Modifier.OpSel, 0);
    bitList(s, 'op_sel_hi', Modifier.OpSelHigh, isMixed ? 0 : 1);
    if (!isMixed) bitList(s, 'neg_lo', Modifier.Neg, 0);
    if (!isMixed) bitList(s, 'neg_hi', Modifier.Abs, 0);
  }
  s.flag('clamp').setting('broadcastSize', 'cbsz').setting('broadcastBlock', 'abid');
  // From gfx940 on, a product of doubles uses the last field to negate its sources.
  if (s.gpu.cdna >= 3 && s.form.row.types.endsWith('f64')) s.setting('laneSwizzle', 'neg', threeBits);
  else s.setting('laneSwizzle', 'blgp');
}

const PARTS = keywords(['BYTE_0', 'BYTE_1', 'BYTE_2', 'BYTE_3', 'WORD_0', 'WORD_1', 'DWORD']);
const UNUSED_BITS = keywords(['UNUSED_PAD', 'UNUSED_SEXT', 'UNUSED_PRESERVE']);

export function sdwaOperation(s: Syntax): void {
  output(operands(s))
    .modifier('dstSel', labelled('dst_sel', PARTS), SdwaSelect.Whole)
    .modifier('dstUnused', labelled('dst_unused', UNUSED_BITS), SDWA_PRESERVE)
    .modifier('sel0', labelled('src0_sel', PARTS), SdwaSelect.Whole)
    .modifier('sel1', labelled('src1_sel', PARTS), SdwaSelect.Whole);
}

/** From the control 0x100 on, each has 16 numbers. */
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
/** GFX10 dropped the moves between rows, and added those from here on. */
const FIRST_OF_GFX10 = 0x150;

const dppControl: Notation = {
  print(control) {
    if (control < 0x100) return `quad_perm:[${[0, 2, 4, 6].map((shift) => (control >> shift) & 3).join(',')}]`;
    return OTHER_MOVES[control] ?? `${ROW_MOVES[(control >> 4) & 15]}:${control & 15}`;
  },
  parse(r) {
    if (r.opens('quad_perm', ':')) {
      const lanes = r.list(3);
      return lanes.length === 4 ? packLanes(lanes) : r.fail('expected four lanes');
    }
    const row = ROW_MOVES.findIndex((name) => name !== '' && r.opens(name, ':'));
    const first = 0x100 + 16 * row;
    const control =
      row >= 0
        ? first + r.integer(first < FIRST_OF_GFX10 ? 1 : 0, 15)
        : Object.keys(OTHER_MOVES)
            .map(Number)
            .find((each) => r.parser.accept(dppControl.print(each)));
    if (control === undefined) return undefined;
    const text = dppControl.print(control);
    const isLacking = r.gpu.gen >= Gen.GFX10 ? /^wave|bcast/.test(text) : control >= FIRST_OF_GFX10;
    return isLacking ? r.fail(`${r.gpu.subtarget.cpu} has no ${text}`) : control;
  },
};

/** Before GFX11, `bound_ctrl:0` also sets the bit. */
const boundControl = labelled(
  'bound_ctrl',
  { print: () => '1', parse: (r) => r.integer(0, 1) | Number(r.gpu.gen < Gen.GFX11) },
  0,
);

export function dppOperation(s: Syntax): void {
  operands(s)
    .requiredModifier('control', dppControl, 'a move between lanes, such as row_shr:1')
    .modifier('rowMask', labelled('row_mask', hexadecimal), 15)
    .modifier('bankMask', labelled('bank_mask', hexadecimal), 15)
    .modifier('boundControl', boundControl);
}

export function interpolation(s: Syntax): void {
  const [attribute, channel] = ['attribute', 'channel'].map((name) => s.opcode.operandIndex(name));
  if (s.gpu.gen >= Gen.GFX8) s.mnemonic += '_e32';
  s.values('vdst', 'src0')
    .number('parameter', keywords(['p10', 'p20', 'p0']))
    .add({
      wanted: 'an attribute, such as attr0.x',
      print: (inst) => `attr${inst.imm(attribute)}.${'xyzw'[inst.imm(channel)]}`,
      parse(r) {
        const match = r.parser.match(/attr(\d+)\.([xyzw])\b/y);
        if (!match) return false;
        r.setValue(attribute, Number(match[1]));
        r.setValue(channel, 'xyzw'.indexOf(match[2]));
        return true;
      },
    });
}
