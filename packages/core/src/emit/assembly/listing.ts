// The lines of an assembly file, and the directives that every ELF assembler shares.
import { NO_POSITION } from '../../diagnostics.js';
import type { Addressable, DataItem, GlobalSymbol } from '../../ir/symbols.js';
import { isWeak } from '../common.js';
import type { AssemblyOutput } from '../formats.js';
import { type Section, SectionFlag, SectionType } from '../sections.js';
import { type Names, quoted, withOffset } from './names.js';

const FLAG_LETTERS = [
  [SectionFlag.Alloc, 'a'],
  [SectionFlag.Execute, 'x'],
  [SectionFlag.Write, 'w'],
  [SectionFlag.Merge, 'M'],
  [SectionFlag.Strings, 'S'],
  [SectionFlag.ThreadLocal, 'T'],
  [SectionFlag.Group, 'G'],
  [SectionFlag.Retain, 'R'],
] as const;

const TYPE_NAMES: Record<number, string> = {
  [SectionType.Bits]: 'progbits',
  [SectionType.Note]: 'note',
  [SectionType.Zeros]: 'nobits',
  [SectionType.InitArray]: 'init_array',
  [SectionType.FiniArray]: 'fini_array',
  [SectionType.PreinitArray]: 'preinit_array',
};

const COMMENT_COLUMN = 40;
const TAB = 8;
const BYTES_A_LINE = 64;

export class Listing implements AssemblyOutput {
  private readonly chunks: string[] = [];
  private lines: string[] = [];
  private section: Section | undefined = undefined;

  constructor(
    private readonly names: Names,
    private readonly commentStart: string,
  ) {}

  nameOf(symbol: Addressable): string {
    return this.names.of(symbol);
  }

  line(text: string, comment?: string): void {
    if (comment === undefined) this.lines.push(text);
    else {
      const width = text.split('\t').reduce((end, field) => (Math.floor(end / TAB) + 1) * TAB + field.length, -TAB);
      const padding = ' '.repeat(Math.max(1, COMMENT_COLUMN - width));
      this.lines.push(`${text}${padding}${this.commentStart} ${comment.replace(/[^ -~]/g, '?')}`);
    }
  }

  directive(text: string, comment?: string): void {
    this.line(`\t${text}`, comment);
  }

  /** Joins the lines so far, so that a large file is not held as millions of small strings. */
  flush(): void {
    if (this.lines.length > 0) this.chunks.push(`${this.lines.join('\n')}\n`);
    this.lines = [];
  }

  toString(): string {
    this.flush();
    return this.chunks.join('');
  }

  switchTo(section: Section): void {
    if (section === this.section) return;
    this.section = section;
    const { name, type, flags, entrySize, group } = section;
    const letters = FLAG_LETTERS.map(([flag, letter]) => (flags & flag ? letter : '')).join('');
    const fields = [this.names.spell(name, NO_POSITION), `"${letters}"`, `@${TYPE_NAMES[type]}`];
    if (entrySize !== undefined) fields.push(String(entrySize));
    if (group !== undefined) fields.push(this.names.spell(group, NO_POSITION), 'comdat');
    this.directive(name === '.text' && group === undefined ? '.text' : `.section\t${fields.join(',')}`);
  }

  /** After text that may have left the assembler in any section. */
  forgetSection(): void {
    this.section = undefined;
  }

  align(bytes: number): void {
    if (bytes > 1) this.directive(`.p2align\t${Math.log2(bytes)}`);
  }

  /** The binding and visibility of a symbol. */
  declare(symbol: GlobalSymbol, defined: boolean): void {
    const name = this.names.of(symbol);
    if (isWeak(symbol)) this.directive(`.weak\t${name}`);
    else if (defined && !symbol.hasLocalLinkage) this.directive(`.globl\t${name}`);
    if (symbol.visibility !== 'default') this.directive(`.${symbol.visibility}\t${name}`);
  }

  data(items: readonly DataItem[]): void {
    for (const item of items) {
      if (item.kind === 'zeros') this.directive(`.zero\t${item.size}`);
      else if (item.kind === 'address') {
        const base = item.base ? `-${this.names.of(item.base)}` : '';
        const directive = item.size === 1 ? '.byte' : `.${item.size}byte`;
        this.directive(`${directive}\t${withOffset(this.names.of(item.symbol), item.offset)}${base}`);
      } else {
        for (let start = 0; start < item.bytes.length; start += BYTES_A_LINE) {
          this.directive(`.ascii\t${quoted(String.fromCharCode(...item.bytes.subarray(start, start + BYTES_A_LINE)))}`);
        }
      }
    }
  }
}
