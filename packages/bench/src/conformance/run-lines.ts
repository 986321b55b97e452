// Finds the RUN lines of an LLVM checkout that have llc compile their own file, and counts all the others.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { type RunLine, Scratch, ScriptError, findTests, parseScript } from '@gisel/filecheck/runner';
import { gisel } from './tools.js';

/** A test that names no target gets the first. */
const TARGETS = [
  { name: 'mips', triple: 'mipsel-linux-gnu', pattern: /^mips(?:el)?(?:-|$)/ },
  { name: 'amdgpu', triple: 'amdgcn-amd-amdhsa', pattern: /^amdgcn(?:-|$)/ },
] as const;

export type TargetName = (typeof TARGETS)[number]['name'];

export interface Run {
  readonly path: string;
  /** The file within the folder of tests, and the line. */
  readonly place: string;
  readonly isMIR: boolean;
  /** No earlier line of the file gave a run. */
  readonly isFirst: boolean;
  readonly target: TargetName;
  readonly cpu: string;
  /** Each is one word, with one dash. None names an input or an output. */
  readonly flags: readonly string[];
  /** The flags that choose the passes or the kind of output. There are none for a whole compile to assembly. */
  readonly stage: string;
  /** The arguments of the FileCheck that reads the output. */
  readonly checkArgs: readonly string[] | undefined;
}

export interface Checkout {
  readonly files: number;
  readonly runs: readonly Run[];
  /** A reason for each RUN line that gave no run. */
  readonly leftOut: readonly string[];
  /** Files with no RUN line, or with one that needs more of lit than gisel's runner has. */
  readonly unreadFiles: number;
}

/** Whether a line passes is not asked, so a test that needs assertions serves as well as any. */
const FEATURES = ['asserts', 'mips-registered-target', 'amdgpu-registered-target'];
const TAKES_A_VALUE = /^-(?:o|x|march|mtriple|mcpu|mattr|run-pass|passes|(?:start|stop)-(?:before|after)|filetype)$/;
const STAGE_FLAG = /^-(?:run-pass|passes|(?:start|stop)-(?:before|after))=|^-filetype=(?!asm)/;
/** We say what is read, written and logged, and what happens when a function cannot be compiled. */
const OUR_FLAG = /^-(?:o|x|global-isel-abort|pass-remarks[\w-]*|debug|debug-only)(?:=|$)/;

/** Takes llvm-project, its `llvm` or that folder's `test`. */
export function findTestFolder(checkout: string): string {
  const folder = ['llvm/test', 'test', '.']
    .map((path) => resolve(checkout, path))
    .find((path) => existsSync(join(path, 'CodeGen')));
  if (folder === undefined) throw new Error(`${checkout} is not a checkout of LLVM: it has no llvm/test/CodeGen`);
  return folder;
}

function normaliseFlags(words: readonly string[]): string[] {
  const rest = words.map((word) => word.replace(/^--/, '-')).values();
  return Array.from(rest, (word) => (TAKES_A_VALUE.test(word) ? `${word}=${rest.next().value ?? ''}` : word));
}

const valueOf = (flags: readonly string[], name: string): string | undefined =>
  flags.findLast((flag) => flag.startsWith(`-${name}=`))?.slice(name.length + 2);

const processors = new Map<string, boolean>();

async function hasProcessor(triple: string, cpu: string): Promise<boolean> {
  const flags = [`-mtriple=${triple}`, `-mcpu=${cpu}`];
  const isKnown = processors.get(flags.join()) ?? (await gisel(['llc', ...flags], '')).status === 0;
  processors.set(flags.join(), isKnown);
  return isKnown;
}

/** Gives what a line asks of llc, or why it is left out. */
async function readRunLine(
  { pipelines }: RunLine,
  path: string,
  text: string,
): Promise<Omit<Run, 'place' | 'isFirst'> | string> {
  const [first, second] = [0, 1].map((i) => pipelines.at(0)?.commands.at(i));
  if (first?.words[0] === 'not') return 'a failure is expected';
  const readsFile = first?.words.includes(path) || first?.redirects.some(({ target }) => target === path);
  if (first?.words[0] !== 'llc' || !readsFile) return 'another tool, or its output';

  const flags = normaliseFlags(first.words.slice(1)).filter((word) => word !== path && !OUR_FLAG.test(word));
  const named = valueOf(flags, 'march') ?? valueOf(flags, 'mtriple') ?? /^ *target triple = "(.*)"/m.exec(text)?.[1];
  if (named === undefined) flags.push(`-mtriple=${TARGETS[0].triple}`);
  const target = TARGETS.find(({ pattern }) => pattern.test(named ?? TARGETS[0].triple));
  if (!target) return 'another target';

  const isMIR = path.endsWith('.mir');
  if (!isMIR && !flags.some((flag) => /^-global-isel(?:=1|=true)?$/.test(flag))) return 'SelectionDAG';
  const cpu = valueOf(flags, 'mcpu') ?? '';
  if (cpu && !(await hasProcessor(target.triple, cpu))) return 'a processor that gisel lacks';

  const stage = flags.filter((flag) => STAGE_FLAG.test(flag)).join(' ');
  const isChecked = second?.words[0] === 'FileCheck' && second.words.includes(path);
  return {
    path,
    isMIR,
    target: target.name,
    cpu,
    flags,
    stage,
    checkArgs: isChecked ? second.words.slice(1) : undefined,
  };
}

function runLinesOf(path: string, text: string): readonly RunLine[] {
  const scratch = new Scratch();
  try {
    return parseScript(path, text, FEATURES, scratch).runLines;
  } catch (error) {
    if (error instanceof ScriptError) return [];
    throw error;
  } finally {
    scratch.remove();
  }
}

/** Reads the tests under `CodeGen` whose names match `only`. */
export async function readCheckout(folder: string, only: RegExp): Promise<Checkout> {
  const nameOf = (path: string): string => relative(folder, path).replaceAll(sep, '/');
  const paths = findTests(join(folder, 'CodeGen'), folder).filter((path) => only.test(nameOf(path)));
  const runs: Run[] = [];
  const leftOut: string[] = [];
  let unreadFiles = 0;
  for (const path of paths) {
    const text = readFileSync(path, 'utf8');
    const runLines = runLinesOf(path, text);
    if (runLines.length === 0) unreadFiles++;
    for (const runLine of runLines) {
      const run = await readRunLine(runLine, path, text);
      if (typeof run === 'string') leftOut.push(run);
      else runs.push({ ...run, place: `${nameOf(path)}:${runLine.line}`, isFirst: runs.at(-1)?.path !== path });
    }
  }
  return { files: paths.length, runs, leftOut, unreadFiles };
}
