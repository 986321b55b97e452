// Integer arithmetic and moves.
import { G, type Reg } from '@gisel/core';
import { R16, R32, R64, R8 } from '../registers.js';
import type { Columns, Line, Table } from './row.js';

/** An operand size, and what it changes in a line. */
interface Size {
  readonly suffix: string;
  readonly bits: number;
  readonly r: string;
  readonly rm: string;
  readonly m: string;
  /** An immediate, and how it is encoded. */
  readonly i: string;
  readonly imm: string;
  readonly prefix: string;
  readonly file: readonly Reg[];
  /** The prefix and the opcode, whose lowest bit is set for all but bytes. */
  readonly code: (opcode: number, escape?: string) => string;
}

const hex = (byte: number): string => byte.toString(16).padStart(2, '0');

const size = (suffix: string, bits: number, prefix: string, imm: string, file: readonly Reg[]): Size => ({
  suffix,
  bits,
  prefix,
  imm,
  file,
  r: `r${bits}`,
  rm: `rm${bits}`,
  m: `m${bits}`,
  i: bits === 64 ? 's32' : `i${bits}`,
  code: (opcode, escape = '') => prefix + escape + hex(opcode + Number(bits > 8)),
});

const SIZES = [
  size('b', 8, '', 'ib', R8),
  size('w', 16, '66 ', 'iw', R16),
  size('l', 32, '', 'id', R32),
  size('q', 64, 'W ', 'id', R64),
];
const [WIDE, WORDS] = [SIZES.slice(1), SIZES.slice(2)];

const each = (sizes: readonly Size[], stem: string, lines: (size: Size) => Line[]): [string, Line[]][] =>
  sizes.map((one) => [stem + one.suffix, lines(one)]);

const WRITES: Columns = { flags: 'writes' };
const COMMUTES: Columns = { traits: ['commutative'] };

/** A byte that is extended by its sign, if that will do; else the short form for the accumulator; else the general one. */
const withImmediate = ({ bits, prefix, code, imm }: Size, digit: number): string =>
  `${bits > 8 ? `${prefix}83 /${digit} ib | ` : ''}A ${code(8 * digit + 4)} ${imm} | ${code(0x80)} /${digit} ${imm}`;

function arithmetic(stem: string, digit: number, more?: Columns, mark = '+'): [string, Line[]][] {
  const columns = { ...WRITES, ...more };
  return each(SIZES, stem, (s) => [
    [`${mark}${s.rm} ${s.r}`, `${s.code(8 * digit)} /mr`, columns],
    [`${mark}${s.r} ${s.m}`, `${s.code(8 * digit + 2)} /r`, columns],
    [`${mark}${s.rm} ${s.i}`, withImmediate(s, digit), columns],
  ]);
}

const shift = (stem: string, digit: number, flags: Columns['flags'] = 'writes'): [string, Line[]][] =>
  each(SIZES, stem, ({ rm, code }) => [
    [`+${rm} i8`, `1 ${code(0xd0)} /${digit} | ${code(0xc0)} /${digit} iu`, { flags }],
    [`+${rm} %cl`, `${code(0xd2)} /${digit}`, { flags, reads: [R8[1]] }],
    [`+${rm}`, `${code(0xd0)} /${digit}`, { flags }],
  ]);

const doubleShift = (stem: string, opcode: number): [string, Line[]][] =>
  each(WIDE, stem, ({ rm, r, prefix }) => [
    [`+${rm} ${r} i8`, `${prefix}0f ${hex(opcode)} /mr iu`, WRITES],
    [`+${rm} ${r} %cl`, `${prefix}0f ${hex(opcode + 1)} /mr`, { ...WRITES, reads: [R8[1]] }],
  ]);

const unary = (stem: string, opcode: number, digit: number, columns?: Columns): [string, Line[]][] =>
  each(SIZES, stem, ({ rm, code }) => [[`+${rm}`, `${code(opcode)} /${digit}`, columns]]);

/** On the accumulator and the data register; or for bytes, on both halves of `ax`. */
function doubleWidth({ rm, code, bits, file }: Size, digit: number, divides: boolean): Line {
  const both = bits === 8 ? [R16[0]] : [file[0], file[2]];
  return [rm, `${code(0xf6)} /${digit}`, { ...WRITES, reads: divides ? both : [file[0]], writes: both }];
}

const bitTest = (stem: string, digit: number, mark: string): [string, Line[]][] =>
  each(WIDE, stem, ({ rm, r, prefix }) => [
    [`${mark}${rm} ${r}`, `${prefix}0f ${hex(0x83 + 8 * digit)} /mr`, WRITES],
    [`${mark}${rm} i8`, `${prefix}0f ba /${digit} iu`, WRITES],
  ]);

const bitCount = (stem: string, code: string, columns?: Columns, mandatory = 'f3 '): [string, Line[]][] =>
  each(WIDE, stem, ({ r, rm, prefix }) => [
    [`=${r} ${rm}`, `${prefix}${mandatory}0f ${code} /r`, { ...WRITES, ...columns }],
  ]);

function extensions(kind: string, opcode: number): [string, Line[]][] {
  return SIZES.slice(0, 2).flatMap((from) =>
    each(
      WIDE.filter(({ bits }) => bits > from.bits),
      `mov${kind}${from.suffix}`,
      ({ r, prefix }) => [[`=${r} ${from.rm}`, `${prefix}0f ${hex(opcode + Number(from.bits > 8))} /r`]],
    ),
  );
}

/** `operands` has `R` and `M` for a register and for either, of the size. */
const vex = (stem: string, operands: string, encoding: string, columns: Columns): [string, Line[]][] =>
  each(WORDS, stem, ({ r, rm, prefix }) => [
    [operands.replace(/R/g, r).replace('M', rm), `vex ${prefix}${encoding}`, columns],
  ]);

/** The same for one that is an intrinsic too. */
const bitField = (stem: string, operands: string, encoding: string, columns: Columns): [string, Line[]][] =>
  vex(stem, operands, encoding, columns).map(([name, [line]], n) => [
    name,
    [[line[0], line[1], { ...columns, selects: `bmi.${stem}.${WORDS[n].bits}` }]],
  ]);

/** The result of all but the widest has 32 bits. */
const checksum = ({ rm, bits, code }: Size): Line[] => [
  [
    `+r${Math.max(32, bits)} ${rm}`,
    `${code(0xf0, 'f2 0f 38 ')} /r`,
    { selects: bits >= 32 ? `sse42.crc32.${bits}.${bits}` : undefined },
  ],
];

const BMI: Columns = { ...WRITES, feature: 'bmi' };
const BMI2: Columns = { feature: 'bmi2' };

/** These order all memory, so nothing moves across them. */
const ATOMIC: Columns = { traits: ['side-effects'] };

const locked = (entries: [string, Line[]][]): [string, Line[]][] =>
  entries.map(([stem, lines]) => [
    `lock_${stem}`,
    lines
      .filter(([operands]) => /\+r?m/.test(operands))
      .map(([operands, encoding, columns]): Line => [
        operands.replace('+rm', '+m'),
        encoding.replace(/^|\| /g, '$&lock '),
        { ...columns, ...ATOMIC, selects: undefined, mnemonic: `lock\n${stem}` },
      ]),
  ]);

export function integerTable(): Table {
  const lockable = [
    ...arithmetic('add', 0, { ...COMMUTES, selects: [G.ADD, G.PTR_ADD] }),
    ...arithmetic('or', 1, { ...COMMUTES, selects: G.OR }),
    ...arithmetic('and', 4, { ...COMMUTES, selects: G.AND }),
    ...arithmetic('sub', 5, { selects: G.SUB }),
    ...arithmetic('xor', 6, { ...COMMUTES, selects: G.XOR }),
    ...each(SIZES, 'cmpxchg', ({ rm, r, code, file }) => [
      [`+${rm} ${r}`, `${code(0xb0, '0f ')} /mr`, { ...WRITES, reads: [file[0]], writes: [file[0]] }],
    ]),
  ];
  const table: [string, Line[]][] = [
    ...each(SIZES, 'mov', ({ r, rm, m, i, imm, code, bits, prefix }) => [
      [`=${rm} ${r}`, `${code(0x88)} /mr`],
      [`=${r} ${m}`, `${code(0x8a)} /r`],
      [`=${r} ${i}`, bits === 64 ? 'W c7 /0 id' : `${prefix}${bits === 8 ? 'b0' : 'b8'} +r ${imm}`],
      [`=${m} ${i}`, `${code(0xc6)} /0 ${imm}`],
    ]),
    ['movabsq', [['=r64 i64', 'W b8 +r iq']]],
    ...extensions('z', 0xb6),
    ...extensions('s', 0xbe),
    ['movslq', [['=r64 rm32', 'W 63 /r']]],
    ...each(WIDE, 'lea', ({ r, prefix }) => [[`=${r} m`, `${prefix}8d /r`]]),
    ['lea32', [['=r32 ml', '8d /r', { mnemonic: 'leal' }]]],
    ...WIDE.map(({ r, rm, prefix, suffix }): [string, Line[]] => [
      `cmov${suffix}`,
      [[`+${r} ${rm} cc`, `${prefix}0f 40 +cc /r`, { flags: 'reads', mnemonic: `cmov{cc}${suffix}` }]],
    ]),
    ['set', [['=rm8 cc', '0f 90 +cc /0', { flags: 'reads', mnemonic: 'set{cc}' }]]],

    ...lockable,
    ...locked(lockable),
    ...arithmetic('adc', 2, { ...COMMUTES, flags: 'both' }),
    ...arithmetic('sbb', 3, { flags: 'both' }),
    ...arithmetic('cmp', 7, undefined, ''),
    ...each(SIZES, 'test', ({ rm, r, i, imm, code }) => [
      [`${rm} ${r}`, `${code(0x84)} /mr`, WRITES],
      [`${rm} ${i}`, `A ${code(0xa8)} ${imm} | ${code(0xf6)} /0 ${imm}`, WRITES],
    ]),
    ...unary('inc', 0xfe, 0, WRITES),
    ...unary('dec', 0xfe, 1, WRITES),
    ...unary('not', 0xf6, 2),
    ...unary('neg', 0xf6, 3, WRITES),
    ...each(SIZES, 'mul', (s) => [doubleWidth(s, 4, false)]),
    ...each(SIZES, 'div', (s) => [doubleWidth(s, 6, true)]),
    ...each(SIZES, 'idiv', (s) => [doubleWidth(s, 7, true)]),
    ['imulb', [doubleWidth(SIZES[0], 5, false)]],
    ...each(WIDE, 'imul', (s) => [
      [`+${s.r} ${s.rm}`, `${s.prefix}0f af /r`, { ...WRITES, ...COMMUTES, selects: G.MUL }],
      [`=${s.r} ${s.rm} ${s.i}`, `${s.prefix}6b /r ib | ${s.prefix}69 /r ${s.imm}`, { ...WRITES, selects: G.MUL }],
      doubleWidth(s, 5, false),
    ]),
    ...['cbtw', 'cwtl', 'cltq'].map((stem, n): [string, Line[]] => [
      stem,
      [['', `${WIDE[n].prefix}98`, { reads: [SIZES[n].file[0]], writes: [WIDE[n].file[0]] }]],
    ]),
    ...['cwtd', 'cltd', 'cqto'].map((stem, n): [string, Line[]] => [
      stem,
      [['', `${WIDE[n].prefix}99`, { reads: [WIDE[n].file[0]], writes: [WIDE[n].file[2]] }]],
    ]),

    ...shift('rol', 0),
    ...shift('ror', 1),
    ...shift('rcl', 2, 'both'),
    ...shift('rcr', 3, 'both'),
    ...shift('shl', 4),
    ...shift('shr', 5),
    ...shift('sar', 7),
    ...doubleShift('shld', 0xa4),
    ...doubleShift('shrd', 0xac),
    ...bitTest('bt', 4, ''),
    ...bitTest('bts', 5, '+'),
    ...bitTest('btr', 6, '+'),
    ...bitTest('btc', 7, '+'),
    ...bitCount('bsf', 'bc', undefined, ''),
    // It is `tzcnt` where there is one, which some processors do much faster, and `bsf` elsewhere.
    ...WORDS.map(({ r, prefix, suffix }): [string, Line[]] => [
      `rep_bsf${suffix}`,
      [
        [
          `=${r} ${r}`,
          `f3 ${prefix}0f bc /r`,
          { ...WRITES, selects: G.CTTZ_ZERO_UNDEF, mnemonic: `rep\nbsf${suffix}` },
        ],
      ],
    ]),
    ...bitCount('bsr', 'bd', undefined, ''),
    ...bitCount('popcnt', 'b8', { feature: 'popcnt', selects: G.CTPOP }),
    ...bitCount('tzcnt', 'bc', { feature: 'bmi', selects: G.CTTZ }),
    ...bitCount('lzcnt', 'bd', { feature: 'lzcnt', selects: [G.CTLZ, G.CTLZ_ZERO_UNDEF] }),
    ...each(WORDS, 'bswap', ({ r, prefix }) => [[`+${r}`, `${prefix}0f c8 +r`, { selects: G.BSWAP }]]),

    ...vex('andn', '=R R M', '0f38 f2 /rvm', BMI),
    ...vex('blsr', '=R M', '0f38 f3 /v1', BMI),
    ...vex('blsmsk', '=R M', '0f38 f3 /v2', BMI),
    ...vex('blsi', '=R M', '0f38 f3 /v3', BMI),
    ...bitField('bextr', '=R M R', '0f38 f7 /rmv', BMI),
    ...bitField('bzhi', '=R M R', '0f38 f5 /rmv', { ...WRITES, ...BMI2 }),
    ...vex('shlx', '=R M R', '66 0f38 f7 /rmv', BMI2),
    ...vex('shrx', '=R M R', 'f2 0f38 f7 /rmv', BMI2),
    ...vex('sarx', '=R M R', 'f3 0f38 f7 /rmv', BMI2),
    ...vex('rorx', '=R M i8', 'f2 0f3a f0 /r iu', BMI2),
    ...bitField('pdep', '=R R M', 'f2 0f38 f5 /rvm', BMI2),
    ...bitField('pext', '=R R M', 'f3 0f38 f5 /rvm', BMI2),
    ...each(SIZES, 'crc32', checksum),

    // The register comes first here, so that it is the result; assemblers take either order.
    ...each(SIZES, 'xchg', ({ r, m, code }) => [[`+${r} +${m}`, `${code(0x86)} /r`, ATOMIC]]),
    ...SIZES.map(({ r, m, code, suffix }): [string, Line[]] => [
      `lock_xadd${suffix}`,
      [
        [
          `+${r} +${m}`,
          `lock ${code(0xc0, '0f ')} /r`,
          { ...WRITES, ...ATOMIC, mnemonic: `lock\nxadd${suffix}`, isReversed: true },
        ],
      ],
    ]),
    [
      'lock_cmpxchg16b',
      [
        [
          '+m128',
          'lock W 0f c7 /1',
          { ...WRITES, ...ATOMIC, reads: R64.slice(0, 4), writes: [R64[0], R64[2]], mnemonic: 'lock\ncmpxchg16b' },
        ],
      ],
    ],
  ];
  return Object.fromEntries(table);
}
