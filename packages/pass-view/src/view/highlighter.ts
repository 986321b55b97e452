import { type Language, tokensOf } from '../syntax.js';
import type { RegisterUnits } from '../trace.js';
import { element } from './dom.js';

/** Colours code. Pointing at a register or a label marks all that overlaps it, and a click keeps that. */
export class Highlighter {
  private registers = new Map<string, readonly number[]>();
  private pinned: string | undefined;
  private marked: string | undefined;

  constructor(private readonly root: HTMLElement) {
    const nameAt = ({ target }: Event): string | undefined =>
      target instanceof HTMLElement && target.matches('.name') ? target.textContent : undefined;
    root.addEventListener('mouseover', (event) => this.mark(nameAt(event) ?? this.pinned));
    root.addEventListener('mouseleave', () => this.mark(this.pinned));
    root.addEventListener('click', (event) => {
      if (!(event.target instanceof HTMLButtonElement)) this.mark((this.pinned = nameAt(event)));
    });
  }

  useRegisters(registers: RegisterUnits = {}): void {
    this.registers = new Map(Object.entries(registers));
  }

  colour(line: string, language: Language): (Node | string)[] {
    const pieces: (Node | string)[] = [];
    let end = 0;
    for (const { kind, text, index } of tokensOf(line, language)) {
      const isName = kind === 'name' || (kind === 'word' && (language === 'mir' || this.registers.has(text)));
      // In MIPS assembly `$4` is a register, and in x86's a number.
      const otherKind = /^\$\d/.test(text) ? 'number' : kind;
      const className = !isName ? otherKind : this.isMarked(text) ? 'name same' : 'name';
      pieces.push(line.slice(end, index), element('span', { className }, text));
      end = index + text.length;
    }
    pieces.push(line.slice(end));
    return pieces;
  }

  private mark(name: string | undefined): void {
    if (name === this.marked) return;
    this.marked = name;
    for (const span of this.root.querySelectorAll('.name'))
      span.classList.toggle('same', this.isMarked(span.textContent));
  }

  private isMarked(name: string): boolean {
    if (this.marked === undefined) return false;
    const units = this.unitsOf(this.marked);
    return this.unitsOf(name).some((unit) => units.includes(unit));
  }

  /** What is no physical register overlaps only itself. A block's label lacks the `%`. */
  private unitsOf(name: string): readonly (number | string)[] {
    return this.registers.get(name) ?? [name.replace(/^%(?=bb\.)/, '')];
  }
}
