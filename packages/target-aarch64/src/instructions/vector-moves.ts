// Advanced SIMD: constants, and what moves lanes within registers or to and from memory.
import { between, floatConstant } from './operands.js';
import { type Columns, type Define, type Table, binary } from './row.js';
import { Shape, byteMask, listOf, shapes } from './vector-shapes.js';

const VECTORS = shapes('bhsd');
const LANES = shapes('BHSD');

const laneOf = ({ size }: Shape): ReturnType<typeof between> => between(0, (16 >> size) - 1);

function constants(define: Define): void {
  const bits = (head: string, op: number, mode: string): string =>
    `${head} ${op} 0111100000 value[7:5] ${mode} 01 value[4:0] Rd`;
  for (const shape of shapes('hs')) {
    const operands = { value: between(0, 0xff), shift: between(0, shape.laneBits - 8, 8), ones: between(8, 16, 8) };
    const columns: Columns = { operands, computed: { isFar: (inst) => inst.number('ones') >> 4 } };
    ['movi', 'mvni', 'orr', 'bic'].forEach((mnemonic, n) => {
      const [name, text] = [
        mnemonic.toUpperCase() + shape.name,
        `${mnemonic} ${shape.reg(n < 2 ? 'd' : '+d')}, #{value}`,
      ];
      const form = (suffix: string, rest: string, mode: string): void =>
        define(name + suffix, text + rest, bits(shape.head, n & 1, mode), columns);
      const isHalf = shape.size === 1;
      form('i', '', `${isHalf ? '100' : '000'} ${n >> 1}`);
      form('s', ', lsl #{shift}', `${isHalf ? '10 shift[3]' : '0 shift[4:3]'} ${n >> 1}`);
      if (n < 2 && !isHalf) form('m', ', msl #{ones}', '110 isFar:1');
    });
  }
  const plain = (mnemonic: string, shape: Shape, op: number, mode: string, value = byteMask): void => {
    const syntax = `${mnemonic} ${shape.reg('d')}, ${value.syntax ? '' : '#'}{value}`;
    define(`${mnemonic.toUpperCase()}${shape.name}i`, syntax, bits(shape.bits ? shape.head : '00', op, mode), {
      operands: { value },
    });
  };
  for (const shape of shapes('b')) plain('movi', shape, 0, '1110', between(0, 0xff));
  for (const shape of shapes('dD')) plain('movi', shape, 1, '1110');
  for (const shape of shapes('sd')) plain('fmov', shape, shape.size & 1, '1111', floatConstant);
}

function copies(define: Define): void {
  for (const lane of LANES) {
    const { size, letter } = lane;
    const marker = binary(1 << size, size + 1);
    const place = (name: string): string => `${name}:${4 - size} ${marker}`;
    const columns = { operands: { lane: laneOf(lane), from: laneOf(lane) } };
    const copy = ([mnemonic, preferred]: string[], name: string, operands: string, bits: string): void =>
      define(mnemonic.toUpperCase() + name, `${mnemonic} ${operands}`, `${bits} Rn Rd`, { ...columns, preferred });
    const [general, read, written] = [size === 3 ? 'X' : 'W', `{Vn}.${letter}[{lane}]`, `{+Vd}.${letter}[{lane}]`];
    const from = `from:${4 - size}${size ? ` ${binary(0, size)}` : ''}`;
    copy(['dup', 'mov'], `${letter}e`, `${lane.reg('d')}, ${read}`, `01011110000 ${place('lane')} 000001`);
    copy(
      ['ins', 'mov'],
      `v${letter}e`,
      `${written}, {Vn}.${letter}[{from}]`,
      `01101110000 ${place('lane')} 0 ${from} 1`,
    );
    copy(['ins', 'mov'], `v${letter}g`, `${written}, {${general}n}`, `01001110000 ${place('lane')} 000111`);
    const toGeneral = (kind: string, op: string): string =>
      `0 ${Number(kind === 'X')} 001110000 ${place('lane')} 001${op}11`;
    copy(size < 2 ? ['umov'] : ['umov', 'mov'], `g${letter}`, `{${general}d}, ${read}`, toGeneral(general, '1'));
    for (const kind of 'WX'.slice(Math.max(0, size - 1)))
      copy(['smov'], kind + letter, `{${kind}d}, ${read}`, toGeneral(kind, '0'));
    for (const shape of shapes(letter)) {
      copy(['dup'], `${shape.name}e`, `${shape.reg('d')}, ${read}`, `${shape.head} 001110000 ${place('lane')} 000001`);
      const bits = `${shape.head} 001110000 ${binary(1 << size, 5)} 000011`;
      copy(['dup'], `${shape.name}g`, `${shape.reg('d')}, {${general}n}`, bits);
    }
  }
  define('MOVv8b', 'mov {Ud}.8b, {Un}.8b', '00001110101 Rn 000111 Rn Rd');
}

const PERMUTATIONS = { uzp1: '001', trn1: '010', zip1: '011', uzp2: '101', trn2: '110', zip2: '111' };

function permutations(define: Define): void {
  for (const shape of VECTORS) {
    const { name, head, size, sizeField, bits = 0 } = shape;
    const three = ['d', 'n', 'm'].map((field) => shape.reg(field)).join(', ');
    for (const [mnemonic, opcode] of Object.entries(PERMUTATIONS))
      define(
        mnemonic.toUpperCase() + name,
        `${mnemonic} ${three}`,
        `${head} 001110 ${sizeField} 0 Rm 0 ${opcode} 10 Rn Rd`,
      );
    if (size > 0) continue;
    const start = between(0, bits / 8 - 1);
    define(`EXT${name}`, `ext ${three}, #{start}`, `${head} 101110000 Rm 0 start:4 0 Rn Rd`, { operands: { start } });
    for (const count of [1, 2, 3, 4]) {
      const [table, operands] = listOf('V', 'nopq', count, '16b');
      ['tbl', 'tbx'].forEach((mnemonic, keeps) => {
        const syntax = `${mnemonic} ${shape.reg(keeps ? '+d' : 'd')}, ${table}, ${shape.reg('m')}`;
        const encoding = `${head} 001110000 Rm 0 ${binary(count - 1, 2)} ${keeps} 00 Rn Rd`;
        define(`${mnemonic.toUpperCase()}${count}${name}`, syntax, encoding, { operands });
      });
    }
  }
}

/** By the count of registers, less one: the opcodes that interleave them, and those that do not. */
const [INTERLEAVED, IN_ORDER] = [
  ['0111', '1000', '0100', '0000'],
  ['0111', '1010', '0110', '0010'],
];

/** By the size of a lane: the bit `Q`, the top of the opcode, and the bits `S` and `size`. */
// prettier-ignore
const ONE_LANE = [['lane[3]', '00', 'lane[2:0]'], ['lane[2]', '01', 'lane[1:0] 0'], ['lane[1]', '10', 'lane[0] 00'], ['lane[0]', '10', '001']];

function accesses(define: Define, isLoad: boolean, count: number): void {
  const [verb, fields] = isLoad ? ['ld', 'defg'] : ['st', 'tuvw'];
  /** `bits` has a `?` where the load's bit, a further one and the increment go. */
  const access = (
    name: string,
    [list, listed]: ReturnType<typeof listOf>,
    bytes: number,
    bits: string,
    lane?: Shape,
  ): void => {
    const start = `${verb}${name.replace(/^(\dR?).*/, '$1').toLowerCase()} ${list}${lane ? '[{lane}]' : ''}`;
    const columns: Columns = {
      traits: [isLoad ? 'load' : 'store'],
      operands: { ...listed, lane: lane && laneOf(lane) },
    };
    const further = bits.includes('001101') ? (count - 1) & 1 : 0;
    const form = (suffix: string, address: string, moves: number, by: string): void => {
      const encoding = `${bits.replace('?', `${moves} ${Number(isLoad)} ${further} ${by}`)} Rn R${fields[0]}`;
      define(verb.toUpperCase() + name + suffix, `${start}, ${address}`, encoding, columns);
    };
    form('', '[{XnSP}]', 0, '00000');
    form('post', `[{+XnSP}], #${bytes}`, 1, '11111');
    form('postX', '[{+XnSP}], {Gm}', 1, 'Rm');
  };
  const odd = (count - 1) >> 1;
  for (const shape of [...VECTORS, new Shape(3, 64)]) {
    const { name, head, size, sizeField, arrangement, bits = 0 } = shape;
    const list = listOf('UV'[bits >> 7], fields, count, arrangement);
    const whole = (stem: string, opcodes: string[]): void =>
      access(stem + name, list, (count * bits) / 8, `${head} 001100 ? ${opcodes[count - 1]} ${sizeField}`);
    whole(`1x${count}`, IN_ORDER);
    if (count > 1 && arrangement !== '1d') whole(String(count), INTERLEAVED);
    if (isLoad) access(`${count}R${name}`, list, count << size, `${head} 001101 ? 11 ${odd} 0 ${sizeField}`);
  }
  for (const lane of LANES) {
    const [q, opcode, rest] = ONE_LANE[lane.size];
    const list = listOf(isLoad ? '+V' : 'V', fields, count, lane.letter);
    access(`${count}${lane.letter}e`, list, count << lane.size, `0 ${q} 001101 ? ${opcode} ${odd} ${rest}`, lane);
  }
}

export const vectorMoveTable: Table = (define) => {
  constants(define);
  copies(define);
  permutations(define);
  for (const isLoad of [true, false]) for (const count of [1, 2, 3, 4]) accesses(define, isLoad, count);
};
