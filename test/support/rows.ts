// Tries every row of a target with sampled operands: what the encoder makes of it, and what our assembler and
// llvm-mc make of its text.
import { Builder, GlobalFunction, MachineFunction, Module, NO_POSITION, SourceFile, SymbolRef } from '@gisel/core';
import { mustRun } from './tools.js';

/** The contents of each section of a relocatable ELF file, and its relocations as text. */
export function readObject(bytes: Uint8Array) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [word, little] = [4 * bytes[4], bytes[5] === 1];
  const read = (at, size) =>
    size === 8
      ? Number(view.getBigInt64(at, little))
      : size === 4
        ? view.getUint32(at, little)
        : view.getUint16(at, little);
  const [table, count, names] = [read(24 + 2 * word, word), read(36 + 3 * word, 2), read(38 + 3 * word, 2)];
  const headers = Array.from({ length: count }, (_, i) => {
    const at = table + i * (16 + 6 * word);
    const [offset, size] = [read(at + 8 + 2 * word, word), read(at + 8 + 3 * word, word)];
    return { name: read(at, 4), type: read(at + 4, 4), offset, size, info: read(at + 12 + 4 * word, 4) };
  });
  const nameOf = ({ name }) => {
    const start = headers[names].offset + name;
    return Buffer.from(bytes.subarray(start, bytes.indexOf(0, start))).toString('latin1');
  };
  const sections = new Map<string, Uint8Array>();
  const relocations: string[] = [];
  for (const header of headers) {
    const { type, offset, size, info } = header;
    sections.set(nameOf(header), type === 8 ? new Uint8Array(size) : bytes.subarray(offset, offset + size));
    for (let at = offset; (type === 4 || type === 9) && at < offset + size; at += (type === 4 ? 3 : 2) * word) {
      relocations.push(
        `${nameOf(headers[info])}+${read(at, word)} type ${read(at + word + (little ? 0 : word - 4), 4) & (word === 4 ? 0xff : -1)}`,
      );
    }
  }
  return { sections, relocations: relocations.sort() };
}

export const hexOf = (bytes: Uint8Array = new Uint8Array()) => Buffer.from(bytes).toString('hex');

export const assembleWithLLVM = (text: string, flags: string[]) =>
  mustRun(['llvm-mc-22', ...flags, '-filetype=obj', '-o', '-'], {
    input: Buffer.from(text),
    encoding: 'buffer',
  }) as unknown as Uint8Array;

/** An object file of module-level assembly alone. */
export function assemble(pipeline, text: string) {
  const module = new Module(pipeline.machineFor(), new SourceFile('text', ''));
  module.assembly.push({ text, position: NO_POSITION });
  return pipeline.emitObject(module);
}

/** The first samples take the ends of each range, and then zeros, which reach every alias; the rest are spread between. */
export function sampleOperands(row, sample, { near, symbol }) {
  const pick = (count, i) =>
    sample < 2 ? sample * (count - 1) : sample < 5 && i === sample - 2 ? 0 : (sample * 7919 + i * 104729) % count;
  const operands = row.operands.map(({ name, regClass, range, fixup }, i) => {
    if (regClass) return regClass.members[pick(regClass.members.length, i)];
    if (!range) return name === 'symbol' || (fixup && !fixup.pcRelative) ? symbol : near;
    const { min, max, step = 1 } = range;
    return min + step * pick((max - min) / step + 1, i);
  });
  row.operands.forEach(
    ({ tiedTo }, i) => tiedTo && (operands[i] = operands[row.operands.findIndex(({ name }) => name === tiedTo)]),
  );
  return operands;
}

/** Each sample is a function in a section of its own, so that a difference names its row. */
export function moduleOfRows(pipeline, samplesOf) {
  const module = new Module(pipeline.machineFor(), new SourceFile('rows', ''));
  const { instructions } = pipeline.target;
  const symbol = new SymbolRef(module.external('elsewhere'));
  for (const opcode of instructions.opcodes) {
    const row = instructions.row(opcode);
    if (row?.syntax === undefined || row.requires?.(module.machine.subtarget) === false) continue;
    const global = Object.assign(new GlobalFunction(opcode.name), { hasBody: true, section: `.text.${opcode.name}` });
    global.attributes = new Map([['nounwind', '']]);
    module.globals.set(global.name, global);
    const fn = new MachineFunction(module, global);
    module.functions.push(fn);
    const b = new Builder(fn).at(fn.entry);
    for (const operands of samplesOf(opcode, row, { near: fn.entry, symbol })) b.insert(opcode, operands);
    fn.properties.finished = true;
  }
  return module;
}

/** What two objects of the same code must agree on. */
export function codeOf(object: Uint8Array) {
  const { sections, relocations } = readObject(object);
  const code = [...sections].filter(([name]) => name.startsWith('.text.')).map(([name, bytes]) => [name, hexOf(bytes)]);
  return { code: Object.fromEntries(code), relocations };
}
