// Decides which copy of each comdat a program gets: the first, or the largest where it asks for that.
import { Characteristic, Selection, StorageClass } from './format.js';
import type { CoffReader, SectionHeader } from './reader.js';

interface Comdat {
  readonly header: SectionHeader;
  readonly selection: Selection;
  /** The name that its copies share. One that is the file's own has none. */
  key: string | undefined;
  /** The section that it is kept with. */
  readonly parent: SectionHeader | undefined;
}

function comdatsOf(file: CoffReader): Comdat[] {
  const comdats = new Map<SectionHeader, Comdat>();
  const keyed = new Set<Comdat>();
  const byName = new Map(file.sections.map((header) => [header.name, header]));
  for (const entry of file.symbols) {
    const header = entry && entry.section > 0 ? file.sections.at(entry.section - 1) : undefined;
    if (!entry || !header || (header.flags & Characteristic.Comdat) === 0) continue;
    const comdat = comdats.get(header);
    const isExternal = entry.storageClass === StorageClass.External;
    if (comdat) {
      if (!keyed.has(comdat)) comdat.key = isExternal ? entry.name : undefined;
      if (isExternal) keyed.add(comdat);
    } else if (entry.auxiliary !== undefined && !isExternal && entry.name === header.name) {
      const { selection, associate } = file.comdatAt(entry.auxiliary);
      // MinGW's tools tie unwind tables to their function by name alone.
      const code = /^\.[px]data[$.]/.test(header.name) ? byName.get(`.text${header.name.slice(6)}`) : undefined;
      const parent = selection === Selection.Associative ? file.sections.at(associate - 1) : code;
      comdats.set(header, { header, selection, key: header.name, parent });
    }
  }
  return [...comdats.values()];
}

export function discardedSections(files: readonly CoffReader[]): Set<SectionHeader> {
  const discarded = new Set<SectionHeader>();
  const kept = new Map<string, SectionHeader>();
  const children = new Map<SectionHeader, SectionHeader[]>();
  for (const { header, selection, key, parent } of files.flatMap(comdatsOf)) {
    if (parent && children.get(parent)?.push(header) === undefined) children.set(parent, [header]);
    if (parent || key === undefined || selection === Selection.NoDuplicates) continue;
    const leader = kept.get(key);
    const prevails = !leader || (selection === Selection.Largest && header.size > leader.size);
    if (prevails) kept.set(key, header);
    if (leader) discarded.add(prevails ? leader : header);
  }
  for (const header of discarded) for (const child of children.get(header) ?? []) discarded.add(child);
  return discarded;
}
