// Reads an object file into chunks, and enters its symbols.
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import { Binding, Index, RELOCATION_SIZE } from './format.js';
import { errorIn, needsRealLinker } from '../errors.js';
import { Chunk, LinkSymbol } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';
import type { ElfReader, SectionHeader, SymbolEntry } from './reader.js';

const COMDAT = 1;

/** Of the sections that are not loaded, only those for debuggers go into a program. */
function isWanted({ name, flags }: SectionHeader): boolean {
  // It says what every part of a program supports, which only a linker that merges such notes can tell.
  if (name === '.note.gnu.property' || (flags & SectionFlag.Exclude) !== 0) return false;
  return (flags & SectionFlag.Alloc) !== 0 || name.startsWith('.debug_');
}

function check(file: string, header: SectionHeader): void {
  const { name, flags, size } = header;
  const isCode = (flags & SectionFlag.Execute) !== 0;
  if (name === '.note.GNU-stack' && isCode)
    throw errorIn(file, 'this needs an executable stack, which no program gets here');
  if (!isWanted(header)) return;
  if (isCode && flags & SectionFlag.Write) throw errorIn(file, `the section '${name}' is both writable and executable`);
  if (flags & SectionFlag.Compressed)
    throw errorIn(file, `the section '${name}' is compressed`, 'compile with -gz=none');
  if (size > 0 && /^\.(init|fini|[cd]tors(\.\d+)?)$/.test(name)) throw needsRealLinker(file, `the section '${name}'`);
}

/** `groups` has the comdats that earlier files have brought. */
export function readObject(
  file: ElfReader,
  table: SymbolTable,
  groups: Set<string>,
): { chunks: Chunk[]; locals: LinkSymbol[] } {
  const entries = file.symbols(SectionType.Symbols);
  const chunks = file.sections.map((header) => {
    check(file.name, header);
    if (!isWanted(header)) return undefined;
    const { name, type, flags, align, size } = header;
    return new Chunk(file.name, name, type, flags, align, type === SectionType.Zeros ? size : file.contents(header));
  });
  for (const header of file.sections) {
    if (header.type === SectionType.Rel) throw errorIn(file.name, 'relocations without addends are not supported');
    if (header.type !== SectionType.Group) continue;
    const [kind, ...members] = file.entries(undefined, header, 4, (at) => file.word(at));
    const { name = '', section = 0 } = entries.at(header.info) ?? {};
    const signature = name || file.section(section).name;
    if (kind !== COMDAT) continue;
    if (groups.has(signature)) for (const member of members) chunks.at(member)?.discard();
    groups.add(signature);
  }

  const symbols = entries.map((entry) => symbolOf(file, entry, chunks, table));
  for (const header of file.sections) {
    const chunk = header.type === SectionType.Rela ? chunks.at(header.info) : undefined;
    if (!chunk || chunk.isDiscarded) continue;
    chunk.relocations = file.entries('relocations', header, RELOCATION_SIZE, (at) => {
      const symbol = symbols.at(file.word(at + 12));
      if (!symbol) throw file.damaged('a relocation has no symbol');
      return { offset: file.long(at), type: file.word(at + 8), symbol, addend: file.long(at + 16) };
    });
  }
  return {
    chunks: chunks.filter((chunk) => chunk !== undefined).filter(({ isDiscarded }) => !isDiscarded),
    locals: symbols.filter((_, i) => entries[i].binding === Binding.Local),
  };
}

function symbolOf(
  file: ElfReader,
  entry: SymbolEntry,
  chunks: readonly (Chunk | undefined)[],
  table: SymbolTable,
): LinkSymbol {
  const { name, binding, type, section, reserved, value, size, isHidden } = entry;
  const chunk = section === undefined ? undefined : chunks.at(section);
  const definition = { file: file.name, chunk, value, size, type };
  if (binding === Binding.Local) {
    const symbol = new LinkSymbol(type === SymbolType.Section ? '' : name).define(definition);
    // What is in a section that is left out has no address.
    if (section !== undefined && !chunk) symbol.chunk = Chunk.discarded();
    return symbol;
  }
  if (name.includes('@')) throw needsRealLinker(file.name, `the versioned symbol '${name}'`);
  const symbol = table.named(name);
  symbol.isHidden ||= isHidden;
  if (reserved === Index.Common) table.addCommon(symbol, file.name, size, Math.max(1, value));
  else if (reserved === Index.Absolute || (chunk && !chunk.isDiscarded))
    table.define(symbol, definition, binding !== Binding.Global);
  else symbol.isRequired ||= binding !== Binding.Weak;
  return symbol;
}
