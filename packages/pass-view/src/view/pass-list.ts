import type { PassTrace } from '../trace.js';
import { element, iconButton } from './dom.js';
import { countChanges } from './rows.js';

function countsOf(pass: PassTrace): string[] {
  const { added, removed } = countChanges(pass);
  return [added > 0 ? `+${added}` : '', removed > 0 ? `\u2212${removed}` : ''];
}

/** A function's passes, with how many lines each added and removed: as a list, and as a menu for narrow screens. */
export class PassList {
  readonly list = element('nav', { ariaLabel: 'Passes' });
  private readonly select = element('select', { ariaLabel: 'Pass' });
  readonly menu = element(
    'div',
    { className: 'pass-menu' },
    iconButton('\u2039', 'Previous pass', () => this.choose(this.select.selectedIndex - 1)),
    this.select,
    iconButton('\u203a', 'Next pass', () => this.choose(this.select.selectedIndex + 1)),
  );
  private passes: readonly PassTrace[] = [];
  private buttons: HTMLButtonElement[] = [];
  /** The browser forgets it while the list is empty or hidden. */
  private scrollTop = 0;

  constructor(private readonly onChoose: (index: number) => void) {
    this.select.addEventListener('change', () => this.choose(this.select.selectedIndex));
    this.list.addEventListener('keydown', (event) => {
      const at = this.select.selectedIndex;
      const byKey: Partial<Record<string, number>> = {
        ArrowUp: at - 1,
        ArrowDown: at + 1,
        Home: 0,
        End: this.passes.length - 1,
      };
      const index = byKey[event.key];
      if (index === undefined) return;
      event.preventDefault();
      this.choose(index);
      this.buttons[this.select.selectedIndex].focus();
    });
  }

  /** Call it before the list may be hidden or given other passes. */
  saveScroll(): void {
    if (this.list.scrollHeight > this.list.clientHeight) this.scrollTop = this.list.scrollTop;
  }

  show(passes: readonly PassTrace[], chosen: number): void {
    if (passes !== this.passes) this.fill(passes);
    this.select.selectedIndex = chosen;
    this.buttons.forEach((button, i) => {
      button.ariaCurrent = i === chosen ? 'step' : null;
      button.tabIndex = i === chosen ? 0 : -1;
    });
    this.list.scrollTop = this.scrollTop;
  }

  revealChosen(): void {
    const button = this.buttons.at(this.select.selectedIndex);
    if (button) this.list.scrollTop = button.offsetTop - this.list.clientHeight / 2;
  }

  private fill(passes: readonly PassTrace[]): void {
    this.passes = passes;
    this.buttons = passes.map((pass, i) => {
      const [added, removed] = countsOf(pass);
      const counts = element('small', {}, element('ins', {}, added), ' ', element('del', {}, removed));
      const className = added || removed ? '' : 'idle';
      return element('button', { className, onclick: () => this.choose(i) }, element('span', {}, pass.name), counts);
    });
    this.list.replaceChildren(...this.buttons);
    this.select.replaceChildren(...passes.map((pass) => new Option([pass.name, ...countsOf(pass)].join(' '))));
  }

  private choose(index: number): void {
    if (index in this.passes) this.onChoose(index);
  }
}
