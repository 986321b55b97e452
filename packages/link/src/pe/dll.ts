// What a DLL offers, from its own export table or from a module-definition file.
import { GiselError } from '@gisel/core';
import { errorIn } from '../errors.js';
import { SymbolType } from '../kinds.js';
import type { Export, Library } from '../library.js';
import { type InputFile, Reader, isPe, refusalOf } from '../reader.js';
import { AMD64, Characteristic, FILE_HEADER_SIZE, SECTION_HEADER_SIZE } from './format.js';

const PE_SIGNATURE = 0x4550;
const IS_DLL = 0x2000;
const FIRST_DIRECTORY = 112;

const exported = (isVariable: boolean, name?: string): Export => ({
  type: isVariable ? SymbolType.Object : SymbolType.Function,
  name,
  version: undefined,
  size: 0,
  address: 0,
});

const baseName = (path: string): string => path.replace(/.*[/\\]/, '');

export function readDll(input: InputFile): Library {
  if (!isPe(input.bytes)) throw refusalOf(input, 'DLL');
  const file = new Reader(input);
  const header = file.word(0x3c) + 4;
  if (file.word(header - 4) !== PE_SIGNATURE) throw file.damaged('it has no PE header');
  if (file.half(header) !== AMD64) throw errorIn(file.name, 'this is for another processor than x86_64');
  if ((file.half(header + 18) & IS_DLL) === 0) throw errorIn(file.name, 'this is a program, and no object file');
  const optional = header + FILE_HEADER_SIZE;
  const sections = Array.from({ length: file.half(header + 2) }, (_, i) => {
    const at = optional + file.half(header + 16) + i * SECTION_HEADER_SIZE;
    const [size, address, offset, flags] = [8, 12, 20, 36].map((field) => file.word(at + field));
    return { size, address, offset, flags };
  });
  const sectionOf = (rva: number): (typeof sections)[number] | undefined =>
    sections.find(({ address, size }) => rva >= address && rva < address + size);
  const offsetOf = (rva: number): number => {
    const section = sectionOf(rva);
    if (!section) throw file.damaged('its export table is outside its sections');
    return rva - section.address + section.offset;
  };

  const exports = new Map<string, Export>();
  const [start, size] = [0, 4].map((field) => file.word(optional + FIRST_DIRECTORY + field));
  const field = (at: number): number => file.word(offsetOf(start) + at);
  const count = size === 0 ? 0 : field(24);
  const [addresses, names, ordinals] = count === 0 ? [] : [28, 32, 36].map((at) => offsetOf(field(at)));
  const whole = { offset: 0, size: input.bytes.length };
  for (let i = 0; i < count; i++) {
    const rva = file.word(addresses + 4 * file.half(ordinals + 2 * i));
    // One that is forwarded to another DLL is taken for a function.
    const isCode =
      (rva >= start && rva < start + size) || ((sectionOf(rva)?.flags ?? 0) & Characteristic.Execute) !== 0;
    exports.set(file.string(whole, offsetOf(file.word(names + 4 * i))), exported(!isCode));
  }
  // The loader goes by the name of the file, which may have been changed since it was linked.
  const soname =
    /\.(dll|drv|node)$/i.test(file.name) || size === 0 ? baseName(file.name) : file.string(whole, offsetOf(field(12)));
  return { soname, exports, imports: new Set() };
}

/** `name [= internal] [@ordinal] [DATA] [PRIVATE] [== what the DLL calls it]` */
const EXPORT = /^("[^"]+"|[^\s="]+)(?:\s*=\s*[^\s=]+)?((?:\s+(?:@\s*\d+|DATA|PRIVATE))*)(?:\s*==\s*(\S+))?$/;
const LIBRARY = /^LIBRARY(?:\s+("[^"]+"|[^\s"]+))?(?:\s+BASE\s*=\s*\w+)?$/;
/** They matter only to one who builds the DLL. */
const OF_THE_DLL = /^(VERSION|DESCRIPTION|HEAPSIZE|STACKSIZE)\s/;

export function readModuleDefinition({ name: file, bytes }: InputFile): Library {
  const unquoted = (text: string): string => text.replaceAll('"', '');
  const exports = new Map<string, Export>();
  let name = baseName(file).replace(/\.def$/i, '');
  let isInExports = false;
  for (const [i, line] of new TextDecoder()
    .decode(bytes)
    .split(/\r\n?|\n/)
    .entries()) {
    const whole = line.replace(/;.*/, '').trim();
    const text = whole.replace(/^EXPORTS(\s+|$)/, '');
    isInExports ||= text !== whole;
    const [library, entry] = [LIBRARY.exec(text), isInExports ? EXPORT.exec(text) : null];
    if (library) name = unquoted(library.at(1) ?? name);
    else if (entry) {
      const key = String.fromCharCode(...new TextEncoder().encode(unquoted(entry[1])));
      if (!entry[2].includes('PRIVATE')) exports.set(key, exported(entry[2].includes('DATA'), entry.at(3)));
    } else if (text !== '' && !OF_THE_DLL.test(text)) {
      const message = isInExports
        ? 'expected the name of an export, and at most an ordinal and DATA'
        : 'expected LIBRARY or EXPORTS';
      throw new GiselError([{ severity: 'error', file, line: i + 1, column: line.indexOf(text) + 1, message }]);
    }
  }
  return { soname: /\.[a-z]+$/i.test(name) ? name : `${name}.dll`, exports, imports: new Set() };
}
