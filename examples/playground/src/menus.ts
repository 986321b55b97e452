import type { Choices, Settings } from './job.js';
import { TARGETS, entryFor } from './targets.js';

const menu = (id: string): HTMLSelectElement => document.getElementById(id) as HTMLSelectElement;
const [triple, cpu, level, startAfter] = ['triple', 'cpu', 'level', 'start-after'].map(menu);

/** The menus of target, processor, level and first pass. What the input decides is shown in them, and locked. */
export class Menus {
  choices: Choices;

  constructor(choices: Choices, onChange: () => void) {
    this.choices = choices;
    this.choose(choices);
    const follow = (select: HTMLSelectElement, change: (value: string) => void): void =>
      select.addEventListener('change', () => {
        change(select.value);
        onChange();
      });
    follow(triple, (value) => this.chooseTarget(value));
    follow(cpu, (value) => (this.choices = { ...this.choices, cpu: value }));
    follow(level, (value) => (this.choices = { ...this.choices, level: value }));
    follow(startAfter, (value) => (this.choices = { ...this.choices, startAfter: value }));
  }

  choose(choices: Choices): void {
    this.choices = choices;
    this.draw({ ...choices, isMIR: false, notes: [], cpus: [], passNames: [] });
  }

  chooseTarget(chosen: string): void {
    this.choose({ triple: chosen, cpu: entryFor(chosen)?.cpu ?? '', level: this.choices.level });
  }

  /** The menus stay on the input's target after it stops naming one. */
  adopt(settings: Settings): void {
    const { triple, cpu, level, startAfter } = settings;
    this.choices = { triple, cpu, level, startAfter };
    this.draw(settings);
  }

  private draw(settings: Settings): void {
    const targets = TARGETS.map((entry): Item => [entry.triple, entry.label]);
    offer(triple, targets, settings.triple, settings.statedTriple);
    offer(cpu, [['', 'default'], ...settings.cpus.map(named)], settings.cpu, settings.statedCpu);
    offer(startAfter, [['', 'automatic'], ...settings.passNames.map(named)], settings.startAfter ?? '');
    (startAfter.parentElement as HTMLElement).hidden = !settings.isMIR;
    level.value = settings.level;
  }
}

type Item = readonly [value: string, label: string];

const named = (name: string): Item => [name, name];

function offer(select: HTMLSelectElement, items: readonly Item[], chosen: string, stated?: string): void {
  const value = stated ?? chosen;
  const all = items.some(([each]) => each === value) ? items : [...items, named(value)];
  // New options would close the menu under the reader's hand.
  const isSame = select.length === all.length && all.every(([each], i) => select.options[i].value === each);
  if (!isSame) select.replaceChildren(...all.map(([each, label]) => new Option(label, each)));
  select.value = value;
  select.disabled = stated !== undefined;
  select.title = stated === undefined ? '' : 'The input decides this';
}
