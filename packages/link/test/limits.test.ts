// The linker's figures in docs/limits.md.
import { createPipeline } from '@gisel/core';
import { link } from '@gisel/link';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { assemble } from '../../../test/support/rows.js';
import { text } from './support.js';

const [linux, windows] = ['x86_64-linux-gnu', 'x86_64-w64-mingw32'].map((triple) =>
  createPipeline({ target: x86, triple }),
);
const START = '.globl _start, mainCRTStartup\n_start: mainCRTStartup: ret\n';
const object = (pipeline, source = '') => ({ name: 'a.o', bytes: Buffer.from(assemble(pipeline, START + source)) });
const many = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

const named = (length: number) => `${'n'.repeat(length)}:`;
const sections = (count: number) => many(count, (i) => `.section s${i},"aw"; .byte 1`);
const option = (length: number) => `.section .drectve,"yni"; .ascii "${'/nodefaultlib:'.padEnd(length, 'n')}"`;
const exported = (count: number) => `.section .drectve,"yni"\n${many(count, (i) => `.ascii " /export:e${i}=_start"`)}`;

test.each([
  ['a name is longer than the limit of 65536', linux, named(2 ** 16), named(2 ** 16 + 1)],
  ['a name is longer than the limit of 65536', windows, named(2 ** 16), named(2 ** 16 + 1)],
  ['an option is longer than the limit of 65536', windows, option(2 ** 16), option(2 ** 16 + 1)],
  ['aligned to more than the limit of 16777216', linux, '.bss; .p2align 24', '.bss; .p2align 25'],
  ['limit of 2 GiB', linux, '.comm a, 1 << 30', '.comm a, 1 << 30; .comm b, 1 << 30'],
  ['limit of 2 GiB', windows, '.comm a, 1 << 30', '.comm a, 1 << 30; .comm b, 1 << 30'],
  ['limit of 65276 sections', linux, sections(65_274), sections(65_275)],
  ['limit of 96 sections', windows, sections(94), sections(95)],
  ['limit of 65535 exports', windows, exported(65_535), exported(65_536)],
])('%s (%#)', (message, pipeline, within, beyond) => {
  expect(link([object(pipeline, within)]).length).toBeGreaterThan(0);
  expect(() => link([object(pipeline, beyond)])).toThrow(message);
});

test('shared libraries, and the lines of their definitions', () => {
  const libraries = (count: number) => Array.from({ length: count }, (_, i) => text(`${i}.def`, 'EXPORTS a'));
  expect(link([object(windows), ...libraries(1024)]).length).toBeGreaterThan(0);
  expect(() => link([object(windows), ...libraries(1025)])).toThrow('at most 1024 shared libraries');
  const long = text('long.def', `EXPORTS\n${'n'.repeat(2 ** 20)}`);
  expect(() => link([object(windows), long])).toThrow(
    'long.def:2:1: error: this line is longer than the limit of 65536',
  );
});

/** The offsets of an ELF file's section headers of this type. */
function headersOf(bytes: Buffer, type: number) {
  const all = Array.from({ length: bytes.readUInt16LE(60) }, (_, i) => bytes.readUInt32LE(40) + 64 * i);
  return all.filter((at) => bytes.readUInt32LE(at + 4) === type);
}

/** The file is followed by so many zeros, which `edit` may make a table of. */
function padded(size: number, edit: (bytes: Buffer, start: number) => void) {
  const small = object(linux, '.quad _start').bytes;
  const bytes = Buffer.alloc(small.length + size);
  small.copy(bytes);
  edit(bytes, small.length);
  return { name: 'large.o', bytes };
}

test.each([
  ['symbols', 2, 2 ** 22],
  ['relocations', 4, 2 ** 23],
])('too many %s are not read', (what, type, limit) => {
  const file = padded(24 * (limit + 1), (bytes, start) => {
    const [header] = headersOf(bytes, type);
    bytes.writeUInt32LE(start, header + 24);
    bytes.writeUInt32LE(bytes.length - start, header + 32);
  });
  expect(() => link([file])).toThrow(`large.o: error: the inputs have more than the limit of ${limit} ${what}`);
});

test('too many sections are not read', () => {
  const file = padded(64 * 2 ** 20, (bytes) => {
    bytes.writeUInt16LE(0, 60);
    bytes.writeUInt32LE(2 ** 20 + 1, bytes.readUInt32LE(40) + 32);
  });
  expect(() => link([file])).toThrow('more than the limit of 1048576 sections');
});

test('the bytes of all inputs count together', () => {
  const file = padded(2 ** 28, () => undefined);
  expect(() => link(Array(8).fill(file))).toThrow('more than the limit of 2147483648 bytes');
});

test('a small file cannot stand for a large one', () => {
  const file = object(linux, `${sections(100)}\n.skip 1 << 20`);
  for (const header of headersOf(file.bytes, 1)) {
    file.bytes.writeUInt32LE(0, header + 24);
    file.bytes.writeUInt32LE(2 ** 20, header + 32);
  }
  expect(() => link([file])).toThrow('more than the limit of 16 times its size');
});

test('a DLL with too many sections', () => {
  const bytes = link([object(windows)]);
  bytes[bytes[0x3c] + 23] |= 0x20;
  bytes[bytes[0x3c] + 6] = 97;
  expect(() => link([object(windows), { name: 'a.dll', bytes }])).toThrow('a DLL has at most 96 sections');
});
