// ELF, which a target has unless it names another format.
import type { ElfFormat } from '../../contracts/elf.js';
import type { FixupKind } from '../../contracts/encoding.js';
import { Expr, type McSymbol, type Section, SectionFlag } from '../../contracts/mc-symbols.js';
import { partOf } from '../../contracts/target.js';
import type { Subtarget } from '../../ir/machine.js';
import type { Module } from '../../ir/module.js';
import type { GlobalSymbol } from '../../ir/symbols.js';
import type { Directives } from '../assembler/assembler.js';
import { relocationType } from '../fixups.js';
import type { FileFormat, InitializerList, ObjectContents, Output } from '../object-format.js';
import { quoted } from '../printer/spelling.js';
import { elfDirectives } from './directives.js';
import { STACK_NOTE, impliedBy, sections } from './sections.js';
import { elfSyntax } from './syntax.js';
import { ElfWriter } from './writer.js';

export class Elf implements FileFormat {
  readonly globalPrefix = '';
  readonly privatePrefix = '.L';
  readonly sections = sections;
  readonly impliedBy = impliedBy;
  readonly syntax = elfSyntax;

  constructor(private readonly module: Module) {}

  ownSection(kind: Section, { name, retained }: GlobalSymbol): Section {
    return { ...kind, name: `${kind.name}.${name}`, flags: kind.flags | (retained ? SectionFlag.Retain : 0) };
  }

  groupOf({ comdat }: GlobalSymbol): string | undefined {
    return comdat;
  }

  initializerSection(list: InitializerList, priority: number | undefined): Section {
    const kind = sections[list];
    return priority === undefined ? kind : { ...kind, name: `${kind.name}.${priority}` };
  }

  sectionOffset(label: McSymbol): Expr {
    return new Expr(label);
  }

  endFile(out: Output): void {
    out.switchTo(STACK_NOTE);
  }

  header(fileName: string, mayUnwind: boolean): string[] {
    const { debugInfo, machine } = this.module;
    const header = [`.file\t${quoted(fileName)}`];
    if (debugInfo && !machine.target.assembly?.omitsUnwindInfo)
      header.push(`.cfi_sections ${mayUnwind ? '.eh_frame, ' : ''}.debug_frame`);
    return header;
  }

  directives(): Directives {
    return elfDirectives();
  }

  canRelocate(kind: FixupKind, modifier: string | undefined): boolean {
    return relocationType(this.description, kind, modifier) !== undefined;
  }

  write(contents: ObjectContents, fileName: string, subtargets: readonly Subtarget[]): Uint8Array {
    return new ElfWriter(this.description, this.module).write(contents, fileName, subtargets);
  }

  private get description(): ElfFormat {
    return partOf(this.module.machine.target, 'elf');
  }
}
