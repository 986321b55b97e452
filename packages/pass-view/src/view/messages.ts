import type { Message } from '../trace.js';
import { element } from './dom.js';

export type Locate = (line: number, column: number) => void;

/** Its first line is a button, and a click anywhere in it goes to the place too. */
export function drawMessage({ severity, text, line, column = 1 }: Message, locate?: Locate): HTMLElement {
  const className = `message ${severity}`;
  if (line === undefined || !locate) return element('div', { className }, text);
  const [first, ...rest] = text.split('\n');
  const link = element('button', { title: `Go to line ${line}` }, first);
  const onclick = ({ target }: Event): void => {
    const isSelectingText = target !== link && String(getSelection()) !== '';
    if (!isSelectingText) locate(line, column);
  };
  return element('div', { className: `${className} located`, onclick }, link, rest.join('\n'));
}
