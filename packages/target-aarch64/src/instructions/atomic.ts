// Ordered and exclusive accesses, the Large System Extensions, and the loops that stand in for those.
//
// A name is the mnemonic without its size, then B, H, W or X. A loop stays one instruction to the end, since a spill
// inside it could make its store fail for ever.
import { IP0, NZCV } from '../registers.js';
import { type Columns, type Define, type Table, binary } from './row.js';

export const SIZE_LETTERS = 'BHWX';
/** By whether it acquires, plus twice whether it releases. */
export const ORDERINGS = ['', 'a', 'l', 'al'];

const [LOAD, STORE, UPDATE] = [['load'], ['store'], ['load', 'store']] as const;
const EXCLUSIVE: Columns = { traits: [...UPDATE, 'side-effects'] };
const NONE = '11111';
const EARLY = { kind: 'def', earlyClobber: true } as const;
const LOOP: Columns = { traits: UPDATE, writes: [IP0], operands: { Rd: EARLY, Re: EARLY } };

const LSE = ['add', 'clr', 'eor', 'set', 'smax', 'smin', 'umax', 'umin'];
const IN_LOOP = ['add', 'sub', 'and', 'orr', 'eor'];

function ofSize(define: Define, size: number): void {
  const [suffix, R] = [['b', 'h'].at(size) ?? '', size === 3 ? 'X' : 'W'];
  const sized = (text: string): string => text.replace(/(?<=\{\+?)R/g, R);
  const row = (stem: string, operands: string, bits: string, columns: Columns): void =>
    define(
      stem.toUpperCase() + SIZE_LETTERS[size],
      sized(`${stem}${suffix} ${operands}, [{XnSP}]`),
      `${binary(size, 2)} ${bits}`,
      columns,
    );
  const loop = (name: string, lines: readonly string[], columns: Columns = LOOP): void =>
    define(name.toUpperCase() + SIZE_LETTERS[size], sized(`1:\n${lines.join('\n')}`), undefined, columns);

  row('ldar', '{Rd}', `001000 110 ${NONE} 1 ${NONE} Rn Rd`, { traits: LOAD });
  row('stlr', '{Rt}', `001000 100 ${NONE} 1 ${NONE} Rn Rt`, { traits: STORE });
  row('ldapr', '{Rd}', `111000 101 ${NONE} 110000 Rn Rd`, { traits: LOAD });
  for (const ordered of [0, 1]) {
    const [load, store] = ordered ? ['ldax', 'stlx'] : ['ldx', 'stx'];
    row(`${load}r`, '{Rd}', `001000 010 ${NONE} ${ordered} ${NONE} Rn Rd`, EXCLUSIVE);
    row(`${store}r`, '{Wd}, {Rt}', `001000 000 Rd ${ordered} ${NONE} Rn Rt`, EXCLUSIVE);
    if (size < 2) continue;
    row(`${load}p`, '{Rd}, {Re}', `001000 011 ${NONE} ${ordered} Re Rn Rd`, EXCLUSIVE);
    row(`${store}p`, '{Wd}, {Rt}, {Ru}', `001000 001 Rd ${ordered} Ru Rn Rt`, EXCLUSIVE);
  }

  ORDERINGS.forEach((ordering, n) => {
    const [acquires, releases] = [n & 1, n >> 1];
    const update = (opcode: number): string => `111000 ${acquires} ${releases} 1 Rs ${binary(opcode, 4)} 00 Rn`;
    row(`cas${ordering}`, '{+Rd}, {Rt}', `0010001 ${acquires} 1 Rd ${releases} ${NONE} Rn Rt`, { traits: UPDATE });
    row(`swp${ordering}`, '{Rs}, {Rd}', `${update(8)} Rd`, { traits: UPDATE });
    LSE.forEach((operation, opcode) => {
      row(`ld${operation}${ordering}`, '{Rs}, {Rd}', `${update(opcode)} Rd`, { traits: UPDATE });
      if (!acquires) row(`st${operation}${ordering}`, '{Rs}', `${update(opcode)} ${NONE}`, { traits: UPDATE });
    });

    const [load, store] = [`ld${acquires ? 'a' : ''}x`, `st${releases ? 'l' : ''}x`];
    const fetch = `${load}r${suffix} {Rd}, [{XnSP}]`;
    const commit = (value: string): string[] => [`${store}r${suffix} w16, ${value}, [{XnSP}]`, 'cbnz w16, 1b'];
    loop(`loop_swp${ordering}`, [fetch, ...commit('{Rs}')]);
    for (const operation of IN_LOOP)
      loop(`loop_${operation}${ordering}`, [fetch, `${operation} {Re}, {Rd}, {Rs}`, ...commit('{Re}')]);
    const compares = { ...LOOP, writes: [IP0, NZCV] };
    const comparison = `cmp {Rd}, {Rs}${suffix && `, uxt${suffix}`}`;
    loop(`loop_cas${ordering}`, [fetch, comparison, 'b.ne 2f', ...commit('{Rt}'), '2:'], compares);
    if (size < 3) return;
    // Two words have been read at one instant only if they can be stored again.
    const storePair = (pair: string): string[] => [`${store}p w16, ${pair}, [{XnSP}]`, 'cbnz w16, 1b'];
    const test = [`${load}p {Xd}, {Xe}, [{XnSP}]`, 'cmp {Xd}, {Xr}', 'ccmp {Xe}, {Xs}, #0, eq', 'b.ne 2f'];
    loop(
      `loop_casp${ordering}`,
      [...test, ...storePair('{Xt}, {Xu}'), 'b 3f', '2:', ...storePair('{Xd}, {Xe}'), '3:'],
      compares,
    );
  });
}

export const atomicTable: Table = (define) => {
  for (let size = 0; size < SIZE_LETTERS.length; size++) ofSize(define, size);
};
