// What runs in the page that `renderPage` makes.
import type { Trace } from './trace.js';
import { showTrace } from './view/trace-view.js';

const [host, data] = document.querySelectorAll<HTMLElement>('main, #trace');
showTrace(host, JSON.parse(data.textContent) as Trace);
