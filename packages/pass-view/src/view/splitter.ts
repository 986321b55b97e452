/// <reference lib="dom" preserve="true" />
import { element } from './dom.js';

const [LEAST_PERCENT, MOST_PERCENT] = [10, 90];
const PERCENT_BY_KEY: Partial<Record<string, number>> = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 };

/**
 * A bar to put after `pane`, which is the first item of a flex row or column. Dragging it, or the arrow keys, resize
 * the pane. The page styles it, as `.splitter`.
 */
export function createSplitter(pane: HTMLElement, label: string): HTMLElement {
  const bar = element('div', { className: 'splitter', role: 'separator', tabIndex: 0, ariaLabel: label });
  bar.style.touchAction = 'none';

  const parent = (): HTMLElement => pane.parentElement as HTMLElement;
  const isColumn = (): boolean => getComputedStyle(parent()).flexDirection === 'column';
  const percentAt = (x: number, y: number): number => {
    const { left, top, width, height } = parent().getBoundingClientRect();
    return 100 * (isColumn() ? (y - top) / height : (x - left) / width);
  };
  const percentNow = (): number => {
    const { right, bottom } = pane.getBoundingClientRect();
    return percentAt(right, bottom);
  };
  const resize = (percent: number): void => {
    pane.style.flexBasis = `${Math.min(MOST_PERCENT, Math.max(LEAST_PERCENT, percent))}%`;
  };

  bar.addEventListener('pointerdown', (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  });
  bar.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
    if (bar.hasPointerCapture(pointerId)) resize(percentAt(clientX, clientY));
  });
  bar.addEventListener('keydown', (event) => {
    const step = PERCENT_BY_KEY[event.key];
    if (step === undefined) return;
    event.preventDefault();
    resize(percentNow() + step);
  });
  new ResizeObserver(() => {
    if (pane.offsetWidth === 0) return;
    bar.ariaOrientation = isColumn() ? 'horizontal' : 'vertical';
    bar.ariaValueNow = percentNow().toFixed();
  }).observe(pane);
  return bar;
}
