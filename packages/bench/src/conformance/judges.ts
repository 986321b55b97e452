// The ways in which our answer to a RUN line is compared with LLVM's.
import { createTwoFilesPatch } from 'diff';
import { type Listing, amdgpuFunctions, mipsFunctions, mirBodies, mirDocuments } from './listing.js';
import type { Run } from './run-lines.js';
import { type Output, gisel, llvm } from './tools.js';

export interface Case {
  readonly name: string;
  /** Describes the difference. A case that passes has none. */
  readonly explain?: () => string;
  /** Our instructions for each of llc's. */
  readonly length?: number;
}

export interface Trial {
  readonly run: Run;
  /** All the flags of both compilers. */
  readonly flags: readonly string[];
  readonly source: Uint8Array;
  /** What llc-22 printed. */
  readonly reference: string;
}

export interface Judge {
  /** The flags that it gives both compilers. */
  flagsFor(run: Run): readonly string[];
  judge(trial: Trial): Promise<Case[]>;
}

const TARGET_FLAG = /^-m(?:arch|triple|cpu|attr)=/;

const targetFlags = ({ flags }: Run): string[] => flags.filter((flag) => TARGET_FLAG.test(flag));

/** One function that cannot be compiled must not hide the others. */
const ownFlags = ({ flags, isMIR }: Run): string[] => [...flags, '-global-isel-abort=2', `-x=${isMIR ? 'mir' : 'ir'}`];

const compile = ({ flags, source }: Trial): Promise<Output> => gisel(['llc', ...flags, '-j1'], source);

/** What was said of a function that is missing. */
function complaint(name: string, stderr: string): string {
  const lines = stderr.split('\n').filter((line) => /\b(?:error|warning):/.test(line));
  return lines.find((line) => line.includes(`'${name}'`)) ?? lines.at(0) ?? 'it is missing';
}

function compareText(name: string, wanted: string, actual: string | undefined, stderr: string): Case {
  if (actual === wanted) return { name };
  if (actual === undefined) return { name, explain: () => complaint(name, stderr) };
  const patch = (): string => createTwoFilesPatch('llc-22', 'gisel', `${wanted}\n`, `${actual}\n`);
  return { name, explain: () => patch().replace(/^=+\n/, '') };
}

const sameText = (list: (output: string) => Listing): Judge => ({
  flagsFor: ownFlags,
  async judge(trial) {
    const { stdout, stderr } = await compile(trial);
    const ours = list(stdout);
    return Array.from(list(trial.reference), ([name, wanted]) => compareText(name, wanted, ours.get(name), stderr));
  },
});

export const sameMIR = sameText(mirBodies);
export const sameMipsAssembly = sameText(mipsFunctions);

/**
 * We must spell each body as llc does, and llc must read the same document from our output as from its own. Its own is
 * read again too, since each reading renumbers registers and reverses fixed objects.
 */
export const roundTrip: Judge = {
  flagsFor: (run) => [...targetFlags(run), '-run-pass=none', '-x=mir'],
  async judge(trial) {
    const reread = (mir: string): Promise<Output> => llvm(['llc-22', ...trial.flags], mir);
    const printed = await compile(trial);
    const [ours, theirs] = [await reread(printed.stdout), await reread(trial.reference)];
    const [bodies, actual, wanted] = [
      mirBodies(printed.stdout),
      mirDocuments(ours.stdout),
      mirDocuments(theirs.stdout),
    ];
    return Array.from(mirBodies(trial.reference), ([name, body]) =>
      // llc cannot read all that it prints.
      !wanted.has(name) || actual.get(name) === wanted.get(name)
        ? compareText(name, body, bodies.get(name), printed.stderr)
        : compareText(name, wanted.get(name) ?? '', actual.get(name), printed.stderr + ours.stderr),
    );
  },
};

/** Each function must be there, assemble, and be long enough to do its work. That does not show that it is right. */
export const assembles: Judge = {
  flagsFor: ownFlags,
  async judge(trial) {
    const { stdout, stderr } = await compile(trial);
    const target = targetFlags(trial.run).map((flag) => flag.replace(/^-m(?=arch|triple)/, '-'));
    const assembled = await llvm(['llvm-mc-22', ...target, '-filetype=obj', '-o', '/dev/null'], stdout);
    const ours = amdgpuFunctions(assembled.status === 0 ? stdout : '');
    return Array.from(amdgpuFunctions(trial.reference), ([name, wanted]) => {
      const actual = ours.get(name);
      const [peer, own] = [wanted, actual ?? ''].map((code) => code.split('\n').length);
      // llc's wait on entry and its return are no part of the work.
      if (actual !== undefined && own >= (peer - 2) / 4) return { name, length: own / peer };
      return compareText(name, wanted, actual, stderr + assembled.stderr);
    });
  },
};

/** Both FileChecks judge llc's output, and must give the same exit status and blame the same line. */
export const sameVerdict: Judge = {
  flagsFor: ownFlags,
  async judge({ run: { checkArgs = [] }, source, reference }) {
    const args = [...checkArgs, '-dump-input=never'];
    const [wanted, actual] = [
      await llvm(['FileCheck-22', ...args], reference, source),
      await gisel(['filecheck', ...args], reference),
    ].map(({ status, stderr }) => `exit status ${status}, line ${/:(\d+):\d+: error:/.exec(stderr)?.[1] ?? 'none'}`);
    return [compareText('FileCheck', wanted, actual, '')];
  },
};
