// A scrolling list of rows, of any length. Rows come in chunks, and a chunk stays one piece of plain text, which the
// browser can search but does not lay out, until it comes near the screen.
import type { Language } from '../syntax.js';
import { element, fill } from './dom.js';
import { Highlighter } from './highlighter.js';
import type { Row } from './rows.js';

export const LINE_HEIGHT = 18;
const CHUNK_ROWS = 64;

/** By row, since pixels change as chunks are drawn and their lines wrap. */
export interface ScrollPosition {
  readonly row: number;
  /** How many pixels of the row are above the pane. */
  readonly offset: number;
  readonly left?: number;
}

export const positionOf = (row: number): ScrollPosition => ({ row, offset: -2 * LINE_HEIGHT });

export class CodePane {
  readonly element = element('div', { className: 'code', role: 'region', tabIndex: 0, ariaLabel: 'Code' });
  readonly highlighter = new Highlighter(this.element);
  private readonly observer = new IntersectionObserver(this.drawNearby.bind(this), {
    root: this.element,
    rootMargin: '100% 0px',
  });
  private rows: readonly Row[] = [];
  private chunks: HTMLElement[] = [];
  private language: Language = 'text';
  private current: number | undefined;

  constructor(private readonly onUnfold: (hunk: number) => void) {}

  show(rows: readonly Row[], language: Language, position: ScrollPosition = positionOf(0)): void {
    this.observer.disconnect();
    [this.rows, this.language, this.current] = [rows, language, undefined];
    this.chunks = Array.from({ length: Math.ceil(rows.length / CHUNK_ROWS) }, (_, i) => {
      const lines = this.rowsOf(i).map(({ cells }) => cells.map(({ text }) => text).join('\t'));
      const chunk = element('div', { className: 'undrawn' }, lines.join('\n'));
      chunk.style.height = `${lines.length * LINE_HEIGHT}px`;
      this.observer.observe(chunk);
      return chunk;
    });
    this.element.dataset.language = language;
    fill(this.element, this.chunks);
    this.scrollTo(position);
  }

  get position(): ScrollPosition {
    const { scrollTop, scrollLeft: left } = this.element;
    if (this.rows.length === 0) return positionOf(0);
    const lastAbove = (items: HTMLElement[]): number =>
      Math.max(
        0,
        items.findLastIndex(({ offsetTop }) => offsetTop <= scrollTop),
      );
    const chunk = lastAbove(this.chunks);
    const rows = this.draw(chunk);
    const row = lastAbove(rows);
    return { row: chunk * CHUNK_ROWS + row, offset: scrollTop - rows[row].offsetTop, left };
  }

  /** Scrolls to a row and marks it. */
  reveal(row: number): void {
    if (row >= this.rows.length) return;
    if (this.current !== undefined) this.rowElement(this.current).classList.remove('current');
    this.rowElement((this.current = row)).classList.add('current');
    this.scrollTo(positionOf(row));
  }

  /** Goes on from the marked row, or from the top of the pane if that is out of sight, and wraps around. */
  revealChange(direction: 1 | -1): void {
    const starts = [...this.rows.keys()].filter((row) => this.rows[row].startsChange);
    if (starts.length === 0) return;
    const from = this.current !== undefined && this.isInSight(this.current) ? this.current : this.position.row - 0.5;
    const next = direction > 0 ? starts.find((row) => row > from) : starts.findLast((row) => row < from);
    this.reveal(next ?? starts[direction > 0 ? 0 : starts.length - 1]);
  }

  private isInSight(row: number): boolean {
    const top = this.rowElement(row).offsetTop - this.element.scrollTop;
    return top >= 0 && top < this.element.clientHeight;
  }

  private scrollTo({ row, offset, left = 0 }: ScrollPosition): void {
    if (this.rows.length === 0) return;
    const top = Math.min(row, this.rows.length - 1);
    // Were the neighbours drawn later, they would move the row.
    const chunk = Math.floor(top / CHUNK_ROWS);
    for (const near of [chunk - 1, chunk + 1]) if (near in this.chunks) this.draw(near);
    this.element.scrollTo(left, this.rowElement(top).offsetTop + offset);
  }

  private rowsOf(chunk: number): readonly Row[] {
    return this.rows.slice(chunk * CHUNK_ROWS, (chunk + 1) * CHUNK_ROWS);
  }

  private rowElement(row: number): HTMLElement {
    return this.draw(Math.floor(row / CHUNK_ROWS))[row % CHUNK_ROWS];
  }

  private drawNearby(entries: readonly IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target.isConnected) this.draw(this.chunks.indexOf(target as HTMLElement));
    }
  }

  private draw(index: number): HTMLElement[] {
    const chunk = this.chunks[index];
    if (chunk.matches('.undrawn')) {
      this.observer.unobserve(chunk);
      chunk.className = chunk.style.height = '';
      chunk.replaceChildren(...this.rowsOf(index).map((row) => this.drawRow(row)));
    }
    return [...chunk.children] as HTMLElement[];
  }

  private drawRow({ cells, foldedHunk }: Row): HTMLElement {
    if (foldedHunk !== undefined) {
      return element('button', { className: 'fold', onclick: () => this.onUnfold(foldedHunk) }, cells[0].text);
    }
    const drawn = cells.map(({ text, kind, gutter = '' }) => {
      const cell = element('div', { className: kind }, ...this.highlighter.colour(text, this.language));
      cell.dataset.gutter = gutter;
      return cell;
    });
    return element('div', { className: 'row' }, ...drawn);
  }
}
