// Connects the editor, the menus, the address and the view to the compiler.
import { createSplitter, showTrace } from '@gisel/pass-view/view';
import { Compiler } from './compiler.js';
import { Editor } from './editor.js';
import type { Job, Outcome } from './job.js';
import { decodeJob, encodeJob } from './link.js';
import { Menus } from './menus.js';
import { FIRST_JOB, SAMPLES } from './samples.js';

const TYPING_PAUSE_MS = 200;
const DAMAGED = 'This link is damaged: was all of it copied?';

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const [status, notes] = ['status', 'notes'].map(byId);
const sampleMenu = byId('sample') as HTMLSelectElement;
const downloadButton = byId('download') as HTMLButtonElement;

const linkedJob = async (): Promise<Job | undefined> => (location.hash ? decodeJob(location.hash.slice(1)) : FIRST_JOB);
const firstJob = await linkedJob();

const editor = new Editor(byId('editor'), (firstJob ?? FIRST_JOB).text, () => schedule(TYPING_PAUSE_MS));
const menus = new Menus(firstJob ?? FIRST_JOB, () => schedule(0));
// A download has a worker of its own, so that typing does not cancel it.
const [compiler, downloader] = [new Compiler(), new Compiler()];
let timer: number | undefined;
let isNewProgram = false;
let isLinkDamaged = !firstJob;

const currentJob = (): Job => ({ ...menus.choices, text: editor.text });
const say = (text: string): void => void (status.textContent = text);
const sayError = (error: unknown): void => say(error instanceof Error ? error.message : String(error));

function schedule(delay: number): void {
  say('Compiling…');
  isLinkDamaged = false;
  compiler.cancel();
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    compile();
    void updateLink();
  }, delay);
}

function compile(): void {
  const job = currentJob();
  sampleMenu.value = SAMPLES.find(({ text }) => text === job.text)?.label ?? '';
  compiler.ask('compile', job).then(show, sayError);
}

function show({ trace, diagnostics, settings, product }: Outcome): void {
  if (settings) {
    menus.adopt(settings);
    byId('language').textContent = settings.isMIR ? 'MIR' : 'LLVM IR';
  }
  notes.textContent = isLinkDamaged ? `${DAMAGED} Here is a sample instead.` : (settings?.notes.join(' ') ?? '');
  downloadButton.disabled = product === undefined;
  if (product) downloadButton.textContent = `Download ${product}`;
  editor.mark(diagnostics);
  showTrace(byId('view'), trace, { isNewProgram, onLocate: (line, column) => editor.goTo(line, column) });
  isNewProgram = false;
  say(product ? 'Compiled' : 'Failed');
}

function load({ text, ...choices }: Job): void {
  menus.choose(choices);
  editor.text = text;
  isNewProgram = true;
  schedule(0);
}

function loadSample(): void {
  const { text, targets, level = menus.choices.level } = SAMPLES[sampleMenu.selectedIndex];
  if (!targets.some(({ triple }) => triple === menus.choices.triple)) menus.chooseTarget(targets[0].triple);
  load({ ...menus.choices, text, level, startAfter: '' });
}

async function updateLink(): Promise<void> {
  history.replaceState(null, '', `#${await encodeJob(currentJob())}`);
}

async function share(): Promise<void> {
  await updateLink();
  try {
    await navigator.clipboard.writeText(location.href);
    say('The link is copied');
  } catch {
    say('Copy the link from the address bar');
  }
}

async function download(): Promise<void> {
  say('Building…');
  const { file, message } = await downloader.ask('download', currentJob());
  say(message);
  if (!file) return;
  const href = URL.createObjectURL(new Blob([file.bytes.slice()], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

const ownProgram = Object.assign(new Option('Your program', ''), { disabled: true, hidden: true });
sampleMenu.append(...SAMPLES.map(({ label }) => new Option(label)), ownProgram);
sampleMenu.addEventListener('change', loadSample);
byId('editor').after(createSplitter(byId('editor'), 'Size of the editor'));
byId('share').addEventListener('click', () => void share());
downloadButton.addEventListener('click', () => void download().catch(sayError));
addEventListener('hashchange', () => void linkedJob().then((job) => (job ? load(job) : (notes.textContent = DAMAGED))));
say('Compiling…');
compile();
