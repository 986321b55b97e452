/// <reference lib="dom" preserve="true" />
/// <reference lib="dom.iterable" />
import type { PassTrace, Trace } from './trace.js';

/**
 * Fills `host` with a view of the passes. Given another trace, it stays on the same function and pass.
 * A page embeds this function's text, so it refers to nothing outside itself.
 */
export function showTrace(host: HTMLElement, trace: Trace): void {
  const STYLE = `
    :host { display: grid; grid-template-columns: minmax(9rem, max-content) minmax(0, 1fr); min-height: 0;
      font: 13px/1.5 system-ui, sans-serif; --line: #8884; }
    nav { display: flex; flex-direction: column; max-width: 19rem; overflow: auto; border-right: 1px solid var(--line); }
    select { margin: 8px; font: inherit; }
    button { display: flex; justify-content: space-between; gap: 1em; padding: 2px 10px; border: 0; background: none;
      color: inherit; font: inherit; text-align: left; cursor: pointer; }
    button:hover { background: #8882; }
    button[aria-current] { background: #3b82f640; font-weight: 600; }
    button.idle { opacity: 0.55; }
    small { white-space: nowrap; }
    section { overflow: auto; }
    h2, p, pre { margin: 8px 10px; }
    h2 { font-size: 15px; }
    table { width: 100%; border-collapse: collapse; table-layout: fixed; }
    th { padding: 0 10px; border-bottom: 1px solid var(--line); text-align: left; }
    td { padding: 0 10px 0 calc(10px + 6ch); text-indent: -6ch; vertical-align: top; }
    td + td { border-left: 1px solid var(--line); }
    td, pre { font: 12px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
    .removed, .error { background: #ef444422; }
    .added { background: #22c55e22; }
    .reg { color: light-dark(#1d4ed8, #93c5fd); cursor: pointer; }
    .reg.same { border-radius: 3px; background: #facc15; color: black; }`;
  const OUTPUT = 'output';
  /** A register or a block. */
  const IN_MIR = /(%(?:bb\.)?\d+|\$\w+|\bbb\.\d+)/;
  const IN_ASSEMBLY = /(\$\w+|(?<![\w.])[a-z]{1,2}(?:\d+\b|\[\d+:\d+\]))/;

  function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    className: string,
    ...children: (Node | string)[]
  ): HTMLElementTagNameMap[Tag] {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function code(tag: 'td' | 'pre', className: string, text = ''): HTMLElement {
    const made = element(tag, className);
    text
      .split(tag === 'td' || text.includes('\nbody:') ? IN_MIR : IN_ASSEMBLY)
      .forEach((piece, i) => made.append(i % 2 === 1 ? element('span', 'reg', piece) : piece));
    return made;
  }

  function linesAfter(passes: readonly PassTrace[]): string[] {
    let lines: string[] = [];
    for (const { hunks } of passes) {
      const before = lines;
      let end = 0;
      lines = hunks.flatMap(({ kept, removed, added }) => {
        const start = end;
        end += kept + removed;
        return before.slice(start, start + kept).concat(added);
      });
    }
    return lines;
  }

  function countsOf({ hunks }: PassTrace): string {
    const added = hunks.reduce((sum, hunk) => sum + hunk.added.length, 0);
    const removed = hunks.reduce((sum, hunk) => sum + hunk.removed, 0);
    return [added && `+${added}`, removed && `\u2212${removed}`].filter(Boolean).join(' ');
  }

  function comparison(before: readonly string[], pass: PassTrace): HTMLElement {
    const table = element('table', '');
    const sideBySide = before.length > 0 && countsOf(pass) !== '';
    const row = (left: HTMLElement, right: HTMLElement): void =>
      table.append(sideBySide ? element('tr', '', left, right) : element('tr', '', right));
    if (sideBySide) row(element('th', '', 'Before'), element('th', '', 'After'));
    let at = 0;
    for (const { kept, removed, added } of pass.hunks) {
      for (const end = at + kept; at < end; at++) row(code('td', '', before[at]), code('td', '', before[at]));
      for (let i = 0; i < Math.max(removed, added.length); i++) {
        const left = i < removed ? code('td', 'removed', before[at++]) : code('td', '');
        row(left, code('td', sideBySide && i < added.length ? 'added' : '', added[i]));
      }
    }
    return table;
  }

  function highlight(spelling: string | undefined): void {
    const key = (text?: string | null): string | undefined => text?.replace('%bb', 'bb');
    for (const span of detail.querySelectorAll('.reg'))
      span.classList.toggle('same', key(span.textContent) === key(spelling));
  }

  function show(): void {
    const passes = trace.functions.at(chooser.selectedIndex)?.passes ?? [];
    const names = passes.map(({ name }) => name).concat(trace.output === undefined ? [] : OUTPUT);
    // Passes may share a name.
    const keys = names.map((name, i) => `${name} ${names.slice(0, i).filter((other) => other === name).length}`);
    const found = keys.indexOf(state.pass ?? '');
    const chosen = found >= 0 ? found : trace.error === undefined ? 0 : names.length - 1;
    const buttons = names.map((name, i) => {
      const counts = i < passes.length ? countsOf(passes[i]) : ' ';
      const button = element('button', counts ? '' : 'idle', name, element('small', '', counts));
      if (i === chosen) button.setAttribute('aria-current', 'step');
      button.addEventListener('click', () => choose(i));
      button.addEventListener('keydown', (event) => {
        const step = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
        if (step === 0 || i + step < 0 || i + step === names.length) return;
        event.preventDefault();
        choose(i + step);
      });
      return button;
    });
    const choose = (i: number): void => {
      state.pass = keys[i];
      show();
      nav.querySelector<HTMLElement>('[aria-current]')?.focus();
    };
    nav.replaceChildren(chooser, ...buttons);

    const pass = chosen < 0 ? undefined : passes.at(chosen);
    detail.replaceChildren(element('h2', '', names.at(chosen) ?? 'No function was compiled'));
    if (trace.error !== undefined) detail.prepend(element('pre', 'error', trace.error));
    if (pass?.rules.length) {
      detail.append(
        element('p', 'rules', `Rules: ${pass.rules.map(([name, count]) => `${name} \u00d7${count}`).join(', ')}`),
      );
    }
    detail.append(pass ? comparison(linesAfter(passes.slice(0, chosen)), pass) : code('pre', '', trace.output));
    highlight(state.register);
  }

  const state = host.dataset;
  const chooser = element('select', '');
  const nav = element('nav', '');
  const detail = element('section', '');
  const registerAt = ({ target }: Event): string | undefined =>
    target instanceof HTMLElement && target.classList.contains('reg') ? target.textContent : undefined;

  chooser.setAttribute('aria-label', 'Function');
  for (const { name } of trace.functions) chooser.add(new Option(name, name, false, name === state.function));
  chooser.addEventListener('change', () => {
    state.function = chooser.value;
    show();
    chooser.focus();
  });
  // Pointing at a register shows it for the moment, and a click keeps it, from pass to pass.
  detail.addEventListener('mouseover', (event) => highlight(registerAt(event) ?? state.register));
  detail.addEventListener('click', (event) => highlight((state.register = registerAt(event) ?? '')));
  (host.shadowRoot ?? host.attachShadow({ mode: 'open' })).replaceChildren(element('style', '', STYLE), nav, detail);
  show();
}
