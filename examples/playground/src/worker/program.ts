// Reads a job's text, and settles what it is compiled for. What the input states wins over the menus.
import {
  type GlobalFunction,
  type ModuleSource,
  type OptLevel,
  type PassRange,
  type Pipeline,
  type PipelineOptions,
  SourceFile,
  type Target,
  createPipeline,
} from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import type { Job, Settings } from '../job.js';
import { type TargetEntry, entryFor } from '../targets.js';
import { LOADERS } from './load-target.js';

const FILE = 'input';
const MIR_DOCUMENT = /^(?:---\s|name:[ \t]+[^\s;]+[ \t]*$)/m;
/** MIR cannot be read until the target is known, so the triple is looked for first. */
const TRIPLE_LINE = /(?<=^[ \t]*)target[ \t]+triple[ \t]*=[ \t]*"([^"\n]+)"/m;

export interface Program {
  readonly pipeline: Pipeline;
  readonly source: ModuleSource;
  readonly range: PassRange;
  readonly functions: readonly GlobalFunction[];
}

export type Observers = Pick<PipelineOptions, 'listener' | 'plugins' | 'onDiagnostic'>;

/** `onSettings` is told as much as is known, even if the text then turns out to be wrong. */
export async function readProgram(
  job: Job,
  observers: Observers,
  onSettings: (settings: Settings) => void = () => undefined,
): Promise<Program> {
  const { text, level } = job;
  const { entry, statedTriple } = findTarget(job);
  const target = (await LOADERS[entry.family]()).default;
  const isMIR = MIR_DOCUMENT.test(text);
  const parseMIR = isMIR ? (await import('@gisel/mir-io')).parseMIR : undefined;

  const triple = statedTriple ?? entry.triple;
  const open = (cpu: string, watchers: Observers): Pipeline =>
    createPipeline({ target, triple, cpu, optLevel: Number(level) as OptLevel, ...watchers });
  const read = (pipeline: Pipeline): ModuleSource =>
    parseMIR ? parseMIR(text, pipeline, { file: FILE }) : parseIR(text, { file: FILE, lazy: true });

  const cpu = entry.family === entryFor(job.triple)?.family ? job.cpu : (entry.cpu ?? '');
  const notes = statedTriple === undefined ? [] : [`The input's triple sets the target to ${statedTriple}.`];
  const cpus = Object.keys(target.cpus ?? {}).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  let settings: Settings = { triple: entry.triple, cpu, level, isMIR, statedTriple, notes, cpus, passNames: [] };
  onSettings(settings);

  // A first, quiet reading finds the functions' attributes.
  const probe = open(cpu, { onDiagnostic: () => undefined });
  const passNames = [...new Set(probe.passNames)];
  const startAfter = passNames.find((name) => isMIR && name === job.startAfter);
  onSettings((settings = { ...settings, passNames, startAfter }));
  const { bodies } = read(probe).open(probe.machineFor());
  const functions = bodies.map(({ symbol }) => symbol);
  const stated = statedProcessors(functions, entry, target);
  onSettings({ ...settings, statedCpu: stated.cpu, notes: [...notes, ...stated.notes] });

  const pipeline = open(stated.cpu ?? cpu, observers);
  return { pipeline, source: read(pipeline), range: { startAfter }, functions };
}

function findTarget({ text, triple }: Job): { entry: TargetEntry; statedTriple?: string } {
  const match = TRIPLE_LINE.exec(text);
  const entry = entryFor(match?.[1] ?? triple);
  if (entry) return { entry, statedTriple: match?.[1] };
  throw new SourceFile(FILE, text).error(match?.index ?? 0, `there is no target for '${match?.[1] ?? triple}'`, [
    'remove this line, and choose a target from the menu',
  ]);
}

function statedProcessors(
  functions: readonly GlobalFunction[],
  { family }: TargetEntry,
  { cpus }: Target,
): { cpu?: string; notes: string[] } {
  const stated = functions.flatMap(({ attributes }) => attributes.get('target-cpu') ?? []);
  const names = [...new Set(stated)];
  const hasFeatures = functions.some(({ attributes }) => attributes.has('target-features'));
  const notes = hasFeatures ? [`The input's "target-features" apply on top of the CPU.`] : [];
  if (names.length === 0) return { notes };

  // A GPU's code object is for one processor.
  const coversModule = names.length === 1 && (stated.length === functions.length || family === 'amdgpu');
  // An unknown one is left to the function, whose error has a line.
  const isKnown = !cpus || names[0] === 'generic' || Object.hasOwn(cpus, names[0]);
  return coversModule && isKnown
    ? { cpu: names[0], notes: [`The input's "target-cpu" sets the CPU to ${names[0]}.`, ...notes] }
    : { notes: [`A function with a "target-cpu" keeps its own: ${names.join(', ')}.`, ...notes] };
}
