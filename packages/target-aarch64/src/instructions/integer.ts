// Data processing on general registers. An alias that reads better than its instruction is a row of its own.
import type { McInst } from '@gisel/core/target';
import { NZCV } from '../registers.js';
import { logicalImmediate, moveImmediate } from './immediates.js';
import {
  CONDITIONS,
  Extend,
  between,
  extend,
  halfwordShift,
  highImmediate,
  keywords,
  label,
  mask,
  movable,
  shift,
  withAddress,
} from './operands.js';
import { type Columns, type Define, type Table, binary, forBothSizes } from './row.js';

const [SETS, READS] = [{ writes: [NZCV] }, { reads: [NZCV] }];
const ZR = '11111';
const { UXTB, UXTH, UXTW, UXTX, SXTB, SXTH, SXTW, SXTX } = Extend;
const OF_WORDS = [UXTB, UXTH, UXTW, SXTB, SXTH, SXTW];

const nameOf = (mnemonic: string): string => `${mnemonic.toUpperCase()}?`;

function arithmetic(define: Define, sf: number, bits: number): void {
  const operands = {
    imm: withAddress(between(0, 0xfff), 'add'),
    high: highImmediate,
    negative: between(-0xfff, -1),
    shift: shift(bits, 3),
    extend: extend(OF_WORDS, sf ? undefined : UXTW),
    extend64: extend([UXTX, SXTX], UXTX),
  };
  const computed = { negated: (inst: McInst) => -inst.number('negative') };
  const shifted = 'shift[7:6] 0 Rm shift[5:0]';
  for (const [mnemonic, op] of Object.entries({ add: 0, adds: 1, sub: 2, subs: 3, cmn: 1, cmp: 3 })) {
    const columns = { operands, computed, ...(op & 1 && SETS) };
    const form = (suffix: string, sources: string, rest: string, hasStack = true, opBits = op): void => {
      const result = mnemonic.startsWith('cm') ? '' : hasStack && !(op & 1) ? '{RdSP}, ' : '{Rd}, ';
      const encoding = `${sf} ${binary(opBits, 2)} ${rest} Rn ${result ? 'Rd' : ZR}`;
      define(nameOf(mnemonic) + suffix, `${mnemonic} ${result}${sources}`, encoding, columns);
    };
    form('ri', '{RnSP}, {imm}', '100010 0 imm:12');
    form('ri12', '{RnSP}, {high}', '100010 1 high:12');
    form('rn', '{RnSP}, #{negative}', '100010 0 negated:12', true, op ^ 2);
    form('rs', '{Rn}, {Rm}{shift}', `01011 ${shifted}`, false);
    form('rx', '{RnSP}, {Wm}{extend}', '01011 001 Rm extend:6');
    if (sf) form('rx64', '{RnSP}, {Xm}{extend64}', '01011 001 Rm extend64:6');
  }
  define('NEG?', 'neg {Rd}, {Rm}{shift}', `${sf} 10 01011 ${shifted} ${ZR} Rd`, { operands });
  define('NEGS?', 'negs {Rd}, {Rm}{shift}', `${sf} 11 01011 ${shifted} ${ZR} Rd`, { operands, ...SETS });
  ['adc', 'adcs', 'sbc', 'sbcs'].forEach((mnemonic, op) => {
    const encoding = `${sf} ${binary(op, 2)} 11010000 Rm 000000 Rn Rd`;
    define(nameOf(mnemonic), `${mnemonic} {Rd}, {Rn}, {Rm}`, encoding, { ...READS, ...(op & 1 && SETS) });
  });
}

function logic(define: Define, sf: number, bits: number): void {
  const operands = { mask: mask(bits), shift: shift(bits, 4) };
  const maskBits = (inst: McInst): number =>
    logicalImmediate(inst.bigImm(inst.opcode.operandIndex('mask')), bits) ?? fail(inst, 'no mask has these bits');
  const shifted = (opc: number, inverts: number): string =>
    `${sf} ${binary(opc, 2)} 01010 shift[7:6] ${inverts} Rm shift[5:0]`;
  ['and bic', 'orr orn', 'eor eon', 'ands bics'].forEach((pair, opc) => {
    const columns: Columns = { operands, computed: { maskBits }, ...(opc === 3 && SETS) };
    const mnemonics = pair.split(' ');
    mnemonics.forEach((mnemonic, inverts) =>
      define(`${nameOf(mnemonic)}rs`, `${mnemonic} {Rd}, {Rn}, {Rm}{shift}`, `${shifted(opc, inverts)} Rn Rd`, columns),
    );
    const withMask = `${sf} ${binary(opc, 2)} 100100 maskBits:13 Rn`;
    const result = opc === 3 ? '{Rd}' : '{RdSP}';
    define(`${nameOf(mnemonics[0])}ri`, `${mnemonics[0]} ${result}, {Rn}, {mask}`, `${withMask} Rd`, columns);
    if (opc < 3) return;
    define('TST?ri', 'tst {Rn}, {mask}', `${withMask} ${ZR}`, columns);
    define('TST?rs', 'tst {Rn}, {Rm}{shift}', `${shifted(opc, 0)} Rn ${ZR}`, columns);
  });
  define('MVN?', 'mvn {Rd}, {Rm}{shift}', `${shifted(1, 1)} ${ZR} Rd`, { operands });
}

function fail(inst: McInst, message: string): never {
  throw inst.error(message);
}

function moves(define: Define, sf: number, bits: number): void {
  define('MOV?r', 'mov {Rd}, {Rm}', `${sf} 0101010000 Rm 000000 ${ZR} Rd`);
  define('MOV?sp', 'mov {RdSP}, {RnSP}', `${sf} 001000100 000000000000 Rn Rd`);
  const whole = (inst: McInst): number =>
    moveImmediate(inst.bigImm(1), bits) ?? fail(inst, 'no one instruction makes this constant');
  define('MOV?i', 'mov {Rd}, {value}', `${sf} whole[30:5] Rd`, {
    operands: { value: movable(bits) },
    computed: { whole },
  });
  const operands = { shift: halfwordShift(bits) };
  for (const [mnemonic, opc] of Object.entries({ movn: '00', movz: '10', movk: '11' })) {
    const syntax = `${mnemonic} {${mnemonic === 'movk' ? '+' : ''}Rd}, #{imm16}{shift}`;
    define(nameOf(mnemonic), syntax, `${sf} ${opc} 100101 shift[5:4] imm16:16 Rd`, { operands });
  }
}

function bitFields(define: Define, sf: number, bits: number): void {
  const place = between(0, bits - 1);
  const field = (inst: McInst): [lsb: number, width: number] => {
    const [lsb, width] = [inst.number('lsb'), inst.number('width')];
    return lsb + width <= bits ? [lsb, width] : fail(inst, 'this field does not fit in its register');
  };
  const columns: Columns = {
    operands: { lsb: place, width: between(1, bits), immr: place, imms: place },
    computed: {
      top: (inst) => field(inst)[0] + field(inst)[1] - 1,
      size: (inst) => field(inst)[1] - 1,
      back: (inst) => -inst.number('lsb') & (bits - 1),
      kept: (inst) => bits - 1 - inst.number('lsb'),
    },
  };
  const row = (mnemonic: string, opc: number, operands: string, rest: string, name = nameOf(mnemonic)): void => {
    const syntax = `${mnemonic} {${opc === 1 ? '+' : ''}Rd}, ${operands}`;
    define(name, syntax, `${sf} ${binary(opc, 2)} 100110 ${sf} ${rest} Rn Rd`, columns);
  };
  ['sbfm sbfx sbfiz asr', 'bfm bfxil bfi', 'ubfm ubfx ubfiz lsr'].forEach((family, opc) => {
    const [plain, extract, insert, down] = family.split(' ');
    row(plain, opc, '{Rn}, #{immr}, #{imms}', 'immr:6 imms:6');
    row(extract, opc, '{Rn}, #{lsb}, #{width}', 'lsb:6 top:6');
    row(insert, opc, '{Rn}, #{lsb}, #{width}', 'back:6 size:6');
    if (down) row(down, opc, '{Rn}, #{lsb}', `lsb:6 ${binary(bits - 1, 6)}`, `${nameOf(down)}i`);
  });
  row('lsl', 2, '{Rn}, #{lsb}', 'back:6 kept:6', 'LSL?i');
  for (const [letter, width] of Object.entries({ b: 8, h: 16, w: 32 })) {
    if (width < bits) row(`sxt${letter}`, 0, '{Wn}', `000000 ${binary(width - 1, 6)}`);
    if (bits === Math.max(32, 2 * width)) row(`uxt${letter}`, 2, '{Wn}', `000000 ${binary(width - 1, 6)}`);
  }
  define('EXTR?', 'extr {Rd}, {Rn}, {Rm}, #{lsb}', `${sf} 00100111 ${sf} 0 Rm lsb:6 Rn Rd`, columns);
  define('ROR?i', 'ror {Rd}, {Rn}, #{lsb}', `${sf} 00100111 ${sf} 0 Rn lsb:6 Rn Rd`, columns);
}

function onRegisters(define: Define, sf: number): void {
  const unary = { rbit: 0, rev16: 1, ...(sf && { rev32: 2 }), rev: 2 + sf, clz: 4, cls: 5 };
  for (const [mnemonic, opcode] of Object.entries(unary))
    define(nameOf(mnemonic), `${mnemonic} {Rd}, {Rn}`, `${sf} 1011010110 00000 ${binary(opcode, 6)} Rn Rd`);
  const twoSources = (opcode: number): string => `${sf} 0011010110 Rm ${binary(opcode, 6)} Rn Rd`;
  for (const [mnemonic, opcode] of Object.entries({ udiv: 2, sdiv: 3, lsl: 8, lsr: 9, asr: 10, ror: 11 }))
    define(nameOf(mnemonic), `${mnemonic} {Rd}, {Rn}, {Rm}`, twoSources(opcode));
  for (const [letter, size] of Object.entries(sf ? { x: 3 } : { b: 0, h: 1, w: 2 })) {
    ['crc32', 'crc32c'].forEach((stem, c) =>
      define((stem + letter).toUpperCase(), `${stem}${letter} {Wd}, {Wn}, {Rm}`, twoSources(16 + 4 * c + size)),
    );
  }

  const products = {
    '000': 'madd msub mul mneg',
    '001': 'smaddl smsubl smull smnegl',
    101: 'umaddl umsubl umull umnegl',
  };
  for (const [op, family] of Object.entries(products)) {
    const factors = op === '000' ? '{Rn}, {Rm}' : sf && '{Wn}, {Wm}';
    for (const [i, mnemonic] of factors ? family.split(' ').entries() : []) {
      const encoding = `${sf} 0011011 ${op} Rm ${i & 1} ${i < 2 ? 'Ra' : ZR} Rn Rd`;
      define(nameOf(mnemonic), `${mnemonic} {Rd}, ${factors}${i < 2 ? ', {Ra}' : ''}`, encoding);
    }
  }
  for (const [mnemonic, op] of Object.entries(sf ? { smulh: '010', umulh: '110' } : {}))
    define(nameOf(mnemonic), `${mnemonic} {Xd}, {Xn}, {Xm}`, `10011011 ${op} Rm 0 ${ZR} Rn Rd`);
}

function conditional(define: Define, sf: number): void {
  const inverted: Columns = {
    ...READS,
    operands: { cc: keywords(CONDITIONS, 13) },
    computed: { unless: (inst) => inst.number('cc') ^ 1 },
  };
  ['csel', 'csinc cinc cset', 'csinv cinv csetm', 'csneg cneg'].forEach((family, op) => {
    const [general, ofOne, ofNone] = family.split(' ');
    const encoding = (m: string, cc: string, n: string): string =>
      `${sf} ${op >> 1} 011010100 ${m} ${cc}:4 0 ${op & 1} ${n} Rd`;
    define(nameOf(general), `${general} {Rd}, {Rn}, {Rm}, {cc}`, encoding('Rm', 'cc', 'Rn'), READS);
    if (ofOne) define(nameOf(ofOne), `${ofOne} {Rd}, {Rn}, {cc}`, encoding('Rn', 'unless', 'Rn'), inverted);
    if (ofNone) define(nameOf(ofNone), `${ofNone} {Rd}, {cc}`, encoding(ZR, 'unless', ZR), inverted);
  });
  const columns = { ...READS, ...SETS, operands: { imm: between(0, 31) } };
  ['ccmn', 'ccmp'].forEach((mnemonic, op) => {
    const encoding = (second: string, i: number): string => `${sf} ${op} 111010010 ${second} cc:4 ${i} 0 Rn 0 nzcv:4`;
    define(`${nameOf(mnemonic)}r`, `${mnemonic} {Rn}, {Rm}, #{nzcv}, {cc}`, encoding('Rm', 0), columns);
    define(`${nameOf(mnemonic)}i`, `${mnemonic} {Rn}, #{imm}, #{nzcv}, {cc}`, encoding('imm:5', 1), columns);
  });
}

export const integerTable: Table = (define) => {
  for (const family of [arithmetic, logic, moves, bitFields, onRegisters, conditional]) forBothSizes(define, family);
  define('ADR', 'adr {Xd}, {target}', '0 target[1:0] 10000 target[20:2] Rd', { operands: { target: label('adr', 1) } });
  // Only a linker knows which page an address is in.
  const page = { kind: 'imm', fixup: { name: 'page' } } as const;
  define('ADRP', 'adrp {Xd}, {page}', '1 page[13:12] 10000 page[32:14] Rd', { operands: { page } });
};
