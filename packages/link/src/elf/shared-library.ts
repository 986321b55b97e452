// What a shared library offers.
import { toByteString } from '@gisel/core';
import { SectionType, SymbolType } from '../kinds.js';
import { Binding } from './format.js';
import type { Export, Library } from '../library.js';
import { baseName } from '../reader.js';
import type { ElfReader } from './reader.js';

const SONAME = 14;
/** Marks a version that only old programs bind to. */
const OLD_VERSION = 0x8000;
const FIRST_VERSION = 2;

export function readLibrary(file: ElfReader): Library {
  const [dynamic, versions] = [file.ofType(SectionType.Dynamic), file.ofType(SectionType.Versions)];
  if (!dynamic) throw file.damaged('it has no dynamic section');
  const nameAt = file.entries(undefined, dynamic, 16, (at) => at).find((at) => file.long(at) === SONAME);
  const versionNames = readVersions(file);
  const exports = new Map<string, Export>();
  const imports = new Set<string>();
  file.symbols(SectionType.DynamicSymbols).forEach(({ name, binding, type, section, size, value }, i) => {
    const number = versions ? file.half(versions.offset + 2 * i) : 1;
    if (section === undefined) imports.add(name);
    else if (binding !== Binding.Local && (number & OLD_VERSION) === 0) {
      const version = number < FIRST_VERSION ? undefined : versionNames.get(number);
      exports.set(name, {
        type: type === SymbolType.Indirect ? SymbolType.Function : type,
        version,
        size,
        address: value,
      });
    }
  });
  const soname =
    nameAt === undefined
      ? toByteString(baseName(file.name))
      : file.string(file.section(dynamic.link), file.long(nameAt + 8));
  return { soname, exports, imports };
}

/** By their numbers. */
function readVersions(file: ElfReader): Map<number, string> {
  const names = new Map<number, string>();
  const table = file.ofType(SectionType.VersionDefinitions);
  for (let at = table?.offset ?? 0, step = 1; table && step > 0; at += step) {
    names.set(file.half(at + 4), file.string(file.section(table.link), file.word(at + file.word(at + 12))));
    step = file.word(at + 16);
  }
  return names;
}
