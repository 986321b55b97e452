/// <reference lib="dom" preserve="true" />
/// <reference lib="dom.iterable" />

/** Strings among the children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A button whose face is a symbol, and whose name is a tooltip. */
export const iconButton = (icon: string, name: string, onclick: () => void): HTMLButtonElement =>
  element('button', { className: 'icon', title: name, ariaLabel: name, onclick }, icon);

/** Unlike `replaceChildren`, it takes more than fit on the stack. */
export function fill(parent: Element, children: readonly Node[]): void {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}
