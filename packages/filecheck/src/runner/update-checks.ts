// Rewrites a test's check lines from what its RUN lines print now. For each function, every run gets exactly one
// block of checks, under the prefix shared by the most runs that print the same thing.
import { Shell } from './execute.js';
import { listFunctions, type ListedFunction } from './listing.js';
import { pathFrom } from './paths.js';
import { parseScript, Scratch } from './script.js';
import { ScriptError, type Command } from './shell.js';
import { indentInMIR, placesInIR, placesInMIR, UNUSED_PREFIXES_NOTE, withoutChecks } from './test-file.js';
import type { TestEnvironment } from './tool.js';

export type Update =
  | { readonly contents: Uint8Array; readonly warnings: readonly string[] }
  | { readonly error: string; readonly line?: number };

interface Run {
  readonly line: number;
  readonly prefixes: readonly string[];
  readonly functions: ReadonlyMap<string, ListedFunction>;
}

/** Under these flags, patterns would need another form than the usual one. */
const UNUSUAL_FLAG = /^--?(?:input-file|strict-whitespace|match-full-lines)/;

const isMIRFile = (path: string): boolean => path.endsWith('.mir');

function prefixesOf({ words }: Command): string[] {
  const prefixes = words.flatMap((word, i) => {
    const flag = /^--?check-prefix(?:es)?(?:=(.*))?$/.exec(word);
    return flag ? (flag.at(1) ?? words.at(i + 1) ?? '').split(',') : [];
  });
  const bad = prefixes.find((prefix) => !/^[\w-]+$/.test(prefix));
  if (bad !== undefined) throw new ScriptError(`'${bad}' cannot be a prefix`);
  return prefixes.length > 0 ? prefixes : ['CHECK'];
}

async function outputOf(commands: readonly Command[], line: number, environment: TestEnvironment): Promise<string> {
  const shell = new Shell(environment);
  const { status, output } = await shell.capture(commands).catch((error: unknown) => {
    throw new ScriptError((error as Error).message, 'failed', line);
  });
  if (status !== 0) throw new ScriptError(`this RUN line fails\n${shell.log.trimEnd()}`, 'failed', line);
  return output.toString('latin1');
}

/** Runs the lines that pipe a tool's plain output into `FileCheck %s`. The prefixes of all others are left alone. */
async function collectRuns(path: string, text: string, environment: TestEnvironment, scratch: Scratch): Promise<Run[]> {
  const runs: Run[] = [];
  const reserved = new Set<string>();
  for (const { line, pipelines } of parseScript(path, text, environment.toolbox.features, scratch).runLines) {
    for (const { commands } of pipelines) {
      const last = commands[commands.length - 1];
      const isCheck = last.words.includes('FileCheck');
      const producers = isCheck ? commands.slice(0, -1) : commands;
      const isPlain =
        producers.length > 0 &&
        commands.every(({ words, redirects }) => words[0] !== 'not' && redirects.every((it) => it.operator !== '>&')) &&
        !last.words.some((word) => UNUSUAL_FLAG.test(word));
      const prefixes = isCheck && last.words.includes(path) ? prefixesOf(last) : [];
      if (isPlain) {
        // A line that checks nothing may still write a file for a later one.
        const output = await outputOf(producers, line, environment);
        runs.push({ line, prefixes, functions: listFunctions(output, isMIRFile(path)) });
      } else for (const prefix of prefixes) reserved.add(prefix);
    }
  }
  return runs
    .map((run) => ({ ...run, prefixes: run.prefixes.filter((prefix) => !reserved.has(prefix)) }))
    .filter(({ prefixes, functions }) => prefixes.length > 0 && functions.size > 0);
}

/** The prefixes that check the function `name`, in the order of their first runs. */
function choosePrefixes(name: string, runs: readonly Run[], prefixes: readonly string[]): Map<string, ListedFunction> {
  const bodies = new Map(runs.map((run) => [run, run.functions.get(name)?.patterns.join('\n')]));
  const chosen = new Map<Run, string>();
  const groups = prefixes.map((prefix) => ({ prefix, users: runs.filter((run) => run.prefixes.includes(prefix)) }));
  for (const { prefix, users } of groups.sort((a, b) => b.users.length - a.users.length)) {
    if (users.some((run) => chosen.has(run) || bodies.get(run) !== bodies.get(users[0]))) continue;
    for (const run of users) chosen.set(run, prefix);
  }

  const blocks = new Map<string, ListedFunction>();
  for (const run of runs) {
    const [prefix, listed] = [chosen.get(run), run.functions.get(name)];
    if (!listed) continue;
    if (prefix === undefined) {
      const message = `the runs that share this line's prefixes disagree on '${name}'; give the line a prefix of its own`;
      throw new ScriptError(message, 'failed', run.line);
    }
    if (blocks.get(prefix)?.strictLabel === undefined) blocks.set(prefix, listed);
  }
  return blocks;
}

function checkLines(prefix: string, { label, strictLabel, patterns }: ListedFunction): string[] {
  // In assembly, the first pattern is padded to line up with the others.
  const first = `${prefix}:${patterns.at(0)?.startsWith(' ') ? ' '.repeat('-NEXT'.length) : ''}`;
  const lines = patterns.map((pattern, i) =>
    pattern ? `${i > 0 ? `${prefix}-NEXT:` : first} ${pattern}` : `${prefix}-EMPTY:`,
  );
  return [`${prefix}-LABEL: ${strictLabel ?? label}`, ...lines].map((line) => `; ${line}`);
}

/** `text` has one character per byte. */
function rewrite(text: string, isMIR: boolean, runs: readonly Run[], warnings: string[]): string {
  const prefixes = [...new Set(runs.flatMap((run) => run.prefixes))];
  const unused = new Set(prefixes);
  const lines = withoutChecks(text.split(/(?<=\n)/), prefixes);
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const edited = [...lines];
  const insert = (index: number, added: readonly string[]): void => {
    if (!edited[index - 1].endsWith('\n')) edited[index - 1] += newline;
    edited[index - 1] += added.map((line) => line + newline).join('');
  };

  for (const { name, top, withinFirstBlock } of (isMIR ? placesInMIR : placesInIR)(lines)) {
    const blocks = [...choosePrefixes(name, runs, prefixes)];
    if (blocks.length === 0) {
      warnings.push(`'${name}' has no checks, since no RUN line prints it`);
      continue;
    }
    for (const [prefix] of blocks) unused.delete(prefix);
    const index = blocks.every(([, listed]) => listed.isSingleBlock) ? withinFirstBlock : top;
    const added = blocks.flatMap(([prefix, listed]) => [';', ...checkLines(prefix, listed)]).slice(1);
    const indent = isMIR ? indentInMIR(lines, index) : blocks[0][1].label.startsWith('name: ') ? '  ' : '';
    insert(
      index,
      added.map((line) => indent + line),
    );
  }
  if (unused.size > 0) {
    const trailer = [UNUSED_PREFIXES_NOTE, ...[...unused].map((prefix) => `${prefix}: {{.*}}`)];
    insert(
      lines.length,
      trailer.map((line) => `${isMIR ? '#' : ';'} ${line}`),
    );
  }
  return edited.join('');
}

/** Gives the new contents of a `.ll` or `.mir` test that now holds `bytes`, and writes nothing to it. */
export async function updateChecks(file: string, bytes: Uint8Array, environment: TestEnvironment): Promise<Update> {
  const path = pathFrom(environment.cwd, file);
  const original = Buffer.from(bytes);
  const scratch = new Scratch();
  try {
    const runs = await collectRuns(path, original.toString(), environment, scratch);
    if (runs.length === 0) return { error: 'no RUN line pipes MIR or assembly into FileCheck %s' };
    const warnings: string[] = [];
    const contents = Buffer.from(rewrite(original.toString('latin1'), isMIRFile(file), runs, warnings), 'latin1');
    return { contents, warnings };
  } catch (error) {
    if (error instanceof ScriptError) return { error: error.message, line: error.line };
    throw error;
  } finally {
    scratch.remove();
  }
}
