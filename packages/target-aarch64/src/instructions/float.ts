// Scalar floating point. A name ends in the letters of its result's and its source's registers, or in one for both.
import { NZCV } from '../registers.js';
import { between, floatConstant } from './operands.js';
import { type Columns, type Define, type Table, binary, forBothSizes } from './row.js';

const TYPES = { S: '00', D: '01', H: '11' };

// prettier-ignore
const UNARY = { fmov: 0, fabs: 1, fneg: 2, fsqrt: 3, frintn: 8, frintp: 9, frintm: 10, frintz: 11, frinta: 12, frintx: 14, frinti: 15 };
const BINARY = ['fmul', 'fdiv', 'fadd', 'fsub', 'fmax', 'fmin', 'fmaxnm', 'fminnm', 'fnmul'];
/** By the letter of the rounding: `rmode`, and the top of `opcode`. */
const TO_INTEGER = { n: '00 00', p: '01 00', m: '10 00', z: '11 00', a: '00 10' };

const RAISES = { raisesFloatExceptions: true };

function arithmetic(define: Define, F: string, type: string): void {
  const row = (mnemonic: string, operands: string, bits: string, columns: Columns = RAISES, suffix = ''): void =>
    define(mnemonic.toUpperCase() + F + suffix, `${mnemonic} ${operands.replaceAll('{F', `{${F}`)}`, bits, columns);
  const head = `00011110 ${type} 1`;
  for (const [mnemonic, opcode] of Object.entries(UNARY))
    row(mnemonic, '{Fd}, {Fn}', `${head} ${binary(opcode, 6)} 10000 Rn Rd`, opcode < 3 ? {} : RAISES);
  BINARY.forEach((mnemonic, opcode) => row(mnemonic, '{Fd}, {Fn}, {Fm}', `${head} Rm ${binary(opcode, 4)} 10 Rn Rd`));
  ['fmadd', 'fmsub', 'fnmadd', 'fnmsub'].forEach((mnemonic, op) =>
    row(mnemonic, '{Fd}, {Fn}, {Fm}, {Fa}', `00011111 ${type} ${op >> 1} Rm ${op & 1} Ra Rn Rd`),
  );
  const compares = { ...RAISES, writes: [NZCV] };
  ['', 'e'].forEach((suffix, signals) => {
    row(`fcmp${suffix}`, '{Fn}, {Fm}', `${head} Rm 001000 Rn ${signals} 0000`, compares);
    row(`fcmp${suffix}`, '{Fn}, #0.0', `${head} 00000 001000 Rn ${signals} 1000`, compares, 'z');
    const conditional = `${head} Rm cc:4 01 Rn ${signals} nzcv:4`;
    row(`fccmp${suffix}`, '{Fn}, {Fm}, #{nzcv}, {cc}', conditional, { ...compares, reads: [NZCV] });
  });
  row('fcsel', '{Fd}, {Fn}, {Fm}, {cc}', `${head} Rm cc:4 11 Rn Rd`, { reads: [NZCV] });
  row('fmov', '{Fd}, {value}', `${head} value:8 10000000 Rd`, { operands: { value: floatConstant } }, 'i');
  for (const [to, opc] of Object.entries(TYPES))
    if (to !== F) define(`FCVT${to}${F}`, `fcvt {${to}d}, {${F}n}`, `${head} 0001 ${opc} 10000 Rn Rd`, RAISES);
}

function conversions(define: Define, F: string, type: string): void {
  forBothSizes(define, (define, sf, bits) => {
    const plain = (opcode: string): string => `${sf} 0011110 ${type} 1 ${opcode} 000000 Rn Rd`;
    const scaled = (opcode: string): string => `${sf} 0011110 ${type} 0 ${opcode} scale:6 Rn Rd`;
    const fixed: Columns = {
      ...RAISES,
      operands: { fraction: between(1, bits) },
      computed: { scale: (inst) => 64 - inst.number('fraction') },
    };
    ['s', 'u'].forEach((sign, u) => {
      for (const [rounding, opcode] of Object.entries(TO_INTEGER)) {
        const mnemonic = `fcvt${rounding}${sign}`;
        define(`${mnemonic.toUpperCase()}?${F}`, `${mnemonic} {Rd}, {${F}n}`, plain(`${opcode} ${u}`), RAISES);
      }
      const SIGN = sign.toUpperCase();
      define(`FCVTZ${SIGN}?${F}i`, `fcvtz${sign} {Rd}, {${F}n}, #{fraction}`, scaled(`11 00 ${u}`), fixed);
      define(`${SIGN}CVTF${F}?`, `${sign}cvtf {${F}d}, {Rn}`, plain(`00 01 ${u}`), RAISES);
      define(`${SIGN}CVTF${F}?i`, `${sign}cvtf {${F}d}, {Rn}, #{fraction}`, scaled(`00 01 ${u}`), fixed);
    });
    if (F === (sf ? 'S' : 'D')) return;
    define(`FMOV?${F}`, `fmov {Rd}, {${F}n}`, plain('00 110'));
    define(`FMOV${F}?`, `fmov {${F}d}, {Rn}`, plain('00 111'));
  });
}

export const floatTable: Table = (define) => {
  for (const [letter, type] of Object.entries(TYPES)) {
    arithmetic(define, letter, type);
    conversions(define, letter, type);
  }
};
