// What a DLL offers, from its own export table or from a module-definition file.
import { GiselError, toByteString } from '@gisel/core';
import { errorIn } from '../errors.js';
import { SymbolType } from '../kinds.js';
import type { Export, Library } from '../library.js';
import { LONGEST_NAME, type Totals } from '../limits.js';
import { type InputFile, Reader, baseName, isPe, refusalOf } from '../reader.js';
import { AMD64, Characteristic, FILE_HEADER_SIZE, MOST_SECTIONS, SECTION_HEADER_SIZE } from './format.js';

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

export function readDll(input: InputFile, totals: Totals): Library {
  if (!isPe(input.bytes)) throw refusalOf(input, 'DLL');
  const file = new Reader(input, totals);
  const header = file.word(0x3c) + 4;
  if (file.word(header - 4) !== PE_SIGNATURE) throw file.damaged('it has no PE header');
  if (file.half(header) !== AMD64) throw errorIn(file.name, 'this is for another processor than x86_64');
  if ((file.half(header + 18) & IS_DLL) === 0) throw errorIn(file.name, 'this is a program, and no object file');
  const optional = header + FILE_HEADER_SIZE;
  if (file.half(header + 2) > MOST_SECTIONS) throw errorIn(file.name, `a DLL has at most ${MOST_SECTIONS} sections`);
  const sections = file.table(
    'sections',
    optional + file.half(header + 16),
    file.half(header + 2),
    SECTION_HEADER_SIZE,
    (at) => {
      const [size, address, offset, flags] = [8, 12, 20, 36].map((field) => file.word(at + field));
      return { size, address, offset, flags };
    },
  );
  const sectionOf = (rva: number): (typeof sections)[number] | undefined =>
    sections.find(({ address, size }) => rva >= address && rva < address + size);
  const offsetOf = (rva: number): number => {
    const section = sectionOf(rva);
    if (!section) throw file.damaged('its export table is outside its sections');
    return rva - section.address + section.offset;
  };

  const [start, size] = [0, 4].map((field) => file.word(optional + FIRST_DIRECTORY + field));
  const field = (at: number): number => file.word(offsetOf(start) + at);
  const count = size === 0 ? 0 : field(24);
  const [addresses, names, ordinals] = count === 0 ? [] : [28, 32, 36].map((at) => offsetOf(field(at)));
  const whole = { offset: 0, size: input.bytes.length };
  const exports = file.table('symbols', names, count, 4, (at, i): [string, Export] => {
    const rva = file.word(addresses + 4 * file.half(ordinals + 2 * i));
    // One that is forwarded to another DLL is taken for a function.
    const isCode =
      (rva >= start && rva < start + size) || ((sectionOf(rva)?.flags ?? 0) & Characteristic.Execute) !== 0;
    return [file.string(whole, offsetOf(file.word(at))), exported(!isCode)];
  });
  // The loader goes by the name of the file, which may have been changed since it was linked.
  const soname =
    /\.(dll|drv|node)$/i.test(file.name) || size === 0
      ? toByteString(baseName(file.name))
      : file.string(whole, offsetOf(field(12)));
  return { soname, exports: new Map(exports), imports: new Set() };
}

/** `name [= internal] [@ordinal] [DATA] [PRIVATE] [== what the DLL calls it]` */
const EXPORT = /^("[^"]+"|[^\s="]+)(?:\s*=\s*[^\s=]+)?((?:\s+(?:@\s*\d+|DATA|PRIVATE))*)(?:\s*==\s*(\S+))?$/;
const LIBRARY = /^LIBRARY(?:\s+("[^"]+"|[^\s"]+))?(?:\s+BASE\s*=\s*\w+)?$/;
/** They matter only to one who builds the DLL. */
const OF_THE_DLL = /^(VERSION|DESCRIPTION|HEAPSIZE|STACKSIZE)\s/;

export function readModuleDefinition({ name: file, bytes }: InputFile, totals: Totals): Library {
  totals.add('bytes', bytes.length, file);
  const unquoted = (text: string): string => text.replaceAll('"', '');
  const exports = new Map<string, Export>();
  let name = baseName(file).replace(/\.def$/i, '');
  let isInExports = false;
  let number = 0;
  for (const [, line] of new TextDecoder().decode(bytes).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    number++;
    const fault = (message: string): GiselError =>
      new GiselError([{ severity: 'error', file, line: number, column: line.search(/\S|$/) + 1, message }]);
    if (line.length > LONGEST_NAME) throw fault(`this line is longer than the limit of ${LONGEST_NAME} characters`);
    const whole = line.replace(/;.*/, '').trim();
    const text = whole.replace(/^EXPORTS(\s+|$)/, '');
    isInExports ||= text !== whole;
    const [library, entry] = [LIBRARY.exec(text), isInExports ? EXPORT.exec(text) : null];
    if (library) name = unquoted(library.at(1) ?? name);
    else if (entry) {
      totals.add('symbols', 1, file);
      const own = entry.at(3);
      if (!entry[2].includes('PRIVATE'))
        exports.set(toByteString(unquoted(entry[1])), exported(entry[2].includes('DATA'), own && toByteString(own)));
    } else if (text !== '' && !OF_THE_DLL.test(text))
      throw fault(
        isInExports ? 'expected the name of an export, and at most an ordinal and DATA' : 'expected LIBRARY or EXPORTS',
      );
  }
  return { soname: toByteString(/\.[a-z]+$/i.test(name) ? name : `${name}.dll`), exports, imports: new Set() };
}
