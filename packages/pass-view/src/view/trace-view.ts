/// <reference lib="dom" preserve="true" />
import { type Language, languageOf } from '../syntax.js';
import type { Trace } from '../trace.js';
import { outputCaption, passCaption } from './captions.js';
import { CodePane, type ScrollPosition, positionOf } from './code-pane.js';
import { element, fill, iconButton } from './dom.js';
import { drawMessage } from './messages.js';
import { PassList } from './pass-list.js';
import { type Place, type Tab, placeOfError, resolve, uniqueNames } from './place.js';
import { type Row, passRows, textRows } from './rows.js';
import { createSplitter } from './splitter.js';
import { STYLE } from './style.js';

export interface ViewOptions {
  /** Called when a message is clicked. By default the view shows the line in the trace's `input`. */
  readonly onLocate?: (line: number, column: number) => void;
  /** The trace is of another program, and not of an edit of the last one: forget how far the code was scrolled. */
  readonly isNewProgram?: boolean;
}

const views = new WeakMap<HTMLElement, TraceView>();

/** Fills `host` with the output and the passes. Given another trace, it stays where the reader was. */
export function showTrace(host: HTMLElement, trace: Trace, options: ViewOptions = {}): void {
  const view = views.get(host) ?? new TraceView(host, trace);
  views.set(host, view);
  view.show(trace, options);
}

/** In pixels, the narrowest pane that has room for two columns. */
const SIDE_BY_SIDE_WIDTH = 760;

/** What is kept of a text while another is shown. */
interface Memory {
  position?: ScrollPosition;
  readonly unfolded: Set<number>;
}

class TraceView {
  private readonly code = new CodePane((hunk) => this.unfold(hunk));
  private readonly passList = new PassList((index) => this.choosePass(index));
  private readonly tabs: Record<Tab, HTMLButtonElement> = {
    output: element('button', { onclick: () => this.go({ tab: 'output' }) }, 'Assembly'),
    passes: element('button', { onclick: () => this.go({ tab: 'passes' }) }, 'Passes'),
    input: element('button', { onclick: () => this.go({ tab: 'input' }) }, 'Input'),
  };
  private readonly functionMenu = element('select', { ariaLabel: 'Function', onchange: () => this.chooseFunction() });
  private readonly messages = element('div', { className: 'messages', role: 'alert' });
  private readonly heading = element('h2');
  private readonly changeCount = element('span', { className: 'count' });
  private readonly allLines = element('input', { type: 'checkbox', onchange: () => this.draw() });
  private readonly changes = element(
    'div',
    { className: 'changes' },
    element('label', {}, this.allLines, 'All lines'),
    iconButton('\u2191', 'Previous change (p)', () => this.code.revealChange(-1)),
    iconButton('\u2193', 'Next change (n)', () => this.code.revealChange(1)),
  );
  private readonly caption = element('p', { className: 'caption' });
  private readonly root = element('div', { className: 'view' });

  /** The reader's own. An error shows another, which lasts only as long as the error does. */
  private readonly ownPlace: Place;
  private place: Place;
  private readonly memories = new Map<string, Memory>();
  private shown: Memory = { unfolded: new Set() };
  private isSideBySide = false;

  constructor(
    host: HTMLElement,
    private trace: Trace,
  ) {
    this.place = this.ownPlace = { tab: trace.output === undefined && !placeOfError(trace) ? 'passes' : 'output' };
    const { list, menu } = this.passList;
    const tabs = element('div', { className: 'tabs' }, ...Object.values(this.tabs));
    const title = element('div', { className: 'title' }, this.heading, this.changeCount, this.changes);
    const detail = element('section', {}, menu, title, this.caption, this.code.element);
    this.root.append(
      element('header', {}, tabs, this.functionMenu),
      this.messages,
      element('div', { className: 'panes' }, list, createSplitter(list, 'Width of the pass list'), detail),
    );
    host.attachShadow({ mode: 'open' }).append(element('style', {}, STYLE), this.root);

    this.root.addEventListener('keydown', ({ key, target, ctrlKey, metaKey, altKey }) => {
      if (ctrlKey || metaKey || altKey || target instanceof HTMLSelectElement) return;
      if (key === 'n' || key === 'p') this.code.revealChange(key === 'n' ? 1 : -1);
    });
    new ResizeObserver(() => {
      if (this.place.tab === 'passes' && this.hasRoomForTwo !== this.isSideBySide) this.draw();
    }).observe(detail);
  }

  show(trace: Trace, { onLocate, isNewProgram }: ViewOptions): void {
    const errorPlace = placeOfError(trace);
    const isSameError = JSON.stringify(errorPlace) === JSON.stringify(placeOfError(this.trace));
    const hasMoved = errorPlace !== undefined && (!isSameError || this.place === this.ownPlace);
    const { functions, output, input, messages = [] } = (this.trace = trace);
    if (isNewProgram) this.memories.clear();
    if (hasMoved || !errorPlace) this.place = errorPlace ?? this.ownPlace;
    this.code.highlighter.useRegisters(trace.registers);
    if (output !== undefined) this.tabs.output.textContent = languageOf(output) === 'mir' ? 'MIR' : 'Assembly';
    this.tabs.input.hidden = input === undefined;
    this.functionMenu.hidden = functions.length === 0;
    const options = functions.map(({ name }) => new Option(name));
    fill(this.functionMenu, options);
    const locate = onLocate ?? (input === undefined ? undefined : this.showInputAt.bind(this));
    const drawn = messages.map((message) => drawMessage(message, locate));
    fill(this.messages, drawn);
    this.draw();
    if (hasMoved) this.passList.revealChosen();
  }

  private get hasRoomForTwo(): boolean {
    return this.code.element.offsetWidth >= SIDE_BY_SIDE_WIDTH;
  }

  private go(to: Partial<Place>): void {
    Object.assign(this.place, to);
    this.draw();
  }

  private choosePass(index: number): void {
    const { passes } = this.trace.functions[this.functionMenu.selectedIndex];
    this.go({ pass: uniqueNames(passes)[index] });
  }

  private chooseFunction(): void {
    const { functions } = this.trace;
    const index = this.functionMenu.selectedIndex;
    this.go({ function: uniqueNames(functions)[index] });
    const { outputLine } = functions[index];
    if (outputLine === undefined) return;
    if (this.place.tab === 'output') this.code.reveal(outputLine - 1);
    else this.memoryOf('output').position = positionOf(outputLine - 1);
  }

  private showInputAt(line: number): void {
    this.go({ tab: 'input' });
    this.code.reveal(line - 1);
  }

  private unfold(hunk: number): void {
    this.shown.unfolded.add(hunk);
    this.draw();
    this.code.element.focus();
  }

  private memoryOf(key: string): Memory {
    const memory = this.memories.get(key) ?? { unfolded: new Set() };
    this.memories.set(key, memory);
    return memory;
  }

  private draw(): void {
    const { trace, place } = this;
    const { fn, pass } = resolve(trace, place);
    const passes = trace.functions.at(fn)?.passes ?? [];
    this.shown.position = this.code.position;
    this.passList.saveScroll();

    this.root.dataset.tab = place.tab;
    this.root.classList.toggle('no-passes', passes.length === 0);
    for (const [tab, button] of Object.entries(this.tabs)) button.ariaPressed = String(tab === place.tab);
    this.functionMenu.selectedIndex = fn;
    this.passList.show(passes, pass);

    if (place.tab === 'passes') this.drawPass(fn, pass);
    else if (place.tab === 'input') this.drawText('input', trace.input, 'text', '');
    else {
      const caption = outputCaption(trace, trace.functions.at(fn));
      this.drawText('output', trace.output, languageOf(trace.output ?? ''), caption);
    }
  }

  private drawText(key: string, text: string | undefined, language: Language, caption: string): void {
    this.caption.textContent = caption;
    this.drawRows(this.memoryOf(key), text === undefined ? [] : textRows(text), language);
  }

  private drawPass(fn: number, pass: number): void {
    const passes = this.trace.functions.at(fn)?.passes.slice(0, pass + 1) ?? [];
    const memory = this.memoryOf(`${fn} ${uniqueNames(passes).at(-1) ?? ''}`);
    const isSideBySide = (this.isSideBySide = this.hasRoomForTwo);
    const isUnfolded = (hunk: number): boolean => this.allLines.checked || memory.unfolded.has(hunk);
    const rows = passes.length === 0 ? [] : passRows(passes, { isSideBySide, isUnfolded });
    const changes = rows.filter(({ startsChange }) => startsChange).length;
    this.heading.textContent = passes.at(-1)?.name ?? '';
    this.changeCount.textContent = pass === 0 ? '' : `${changes || 'no'} ${changes === 1 ? 'change' : 'changes'}`;
    this.changes.hidden = changes === 0;
    this.caption.textContent = passCaption(this.trace, fn, pass);
    this.drawRows(memory, rows, 'mir');
  }

  private drawRows(memory: Memory, rows: readonly Row[], language: Language): void {
    // An empty pane says nothing of where the reader was.
    this.shown = rows.length > 0 ? memory : { unfolded: new Set() };
    this.code.show(rows, language, memory.position);
  }
}
