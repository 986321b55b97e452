import { showTrace } from '@gisel/pass-view';
import { Editor } from './editor.js';
import { type Job, type Outcome, SAMPLE, TRIPLES } from './job.js';
import { decodeJob, encodeJob } from './link.js';

const TYPING_PAUSE_MS = 200;

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const [language, triple, cpu, level] = ['language', 'triple', 'cpu', 'level'].map(
  (id) => byId(id) as HTMLSelectElement,
);
const status = byId('status');
const editor = new Editor(byId('editor'), schedule);

let timer: number | undefined;
let worker: Worker | undefined;
let isBusy = false;

function currentJob(): Job {
  return { text: editor.text, language: language.value, triple: triple.value, cpu: cpu.value, level: level.value };
}

function offerCpus(names: readonly string[], chosen: string): void {
  const all = [...new Set(['', ...names, chosen])];
  cpu.replaceChildren(...all.map((name) => new Option(name || 'default', name, false, name === chosen)));
}

function schedule(): void {
  status.textContent = 'Compiling…';
  // A compile of what has changed since is of no use, and may be a long one.
  if (isBusy) {
    worker?.terminate();
    worker = undefined;
  }
  isBusy = false;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    isBusy = true;
    (worker ??= startWorker()).postMessage(currentJob());
    void updateLink();
  }, TYPING_PAUSE_MS);
}

function startWorker(): Worker {
  const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data: { trace, diagnostics, cpus } }: MessageEvent<Outcome>) => {
    if (started !== worker) return;
    isBusy = false;
    offerCpus(cpus, cpu.value);
    editor.mark(diagnostics);
    showTrace(byId('passes'), trace);
    status.textContent = trace.error === undefined ? 'Compiled' : 'Failed';
  });
  started.addEventListener('error', () => (status.textContent = 'The compiler could not be started'));
  return started;
}

async function updateLink(): Promise<void> {
  history.replaceState(null, '', `#${await encodeJob(currentJob())}`);
}

async function share(): Promise<void> {
  await updateLink();
  try {
    await navigator.clipboard.writeText(location.href);
    status.textContent = 'The link is copied';
  } catch {
    status.textContent = 'Copy the link from the address bar';
  }
}

async function openLink(): Promise<void> {
  const fragment = location.hash.slice(1);
  const job = fragment === '' ? SAMPLE : await decodeJob(fragment);
  if (!job) {
    status.textContent = 'This link is damaged: was all of it copied?';
    return;
  }
  language.value = job.language;
  triple.value = job.triple;
  level.value = job.level;
  offerCpus([], job.cpu);
  editor.text = job.text;
  schedule();
}

triple.append(...TRIPLES.map((name) => new Option(name)));
triple.addEventListener('change', () => offerCpus([], ''));
for (const choice of [language, triple, cpu, level]) choice.addEventListener('change', schedule);
byId('share').addEventListener('click', () => void share());
addEventListener('hashchange', () => void openLink());
void openLink();
