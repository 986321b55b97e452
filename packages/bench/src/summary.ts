// Compile time beside llc-22, in each of the ways that people meet it. No result of an earlier compile is used again.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import {
  GISEL,
  ROUNDS,
  environment,
  inParallel,
  measureProcess,
  median,
  ratioRow,
  row,
  run,
  scratchFolder,
} from './measure.js';
import { duktape, lua, optimiseWithOpt } from './sources.js';

const WARM = fileURLToPath(new URL('warm.js', import.meta.url));
const OURS = [process.execPath, GISEL, 'llc'];
const LLC = ['llc-22'];
/** These fill the code cache, or warm the server. */
const UNTIMED_BUILDS = 3;

export const TRIPLES = ['mipsel-linux-gnu', 'x86_64-linux-gnu', 'aarch64-linux-gnu'];

interface Setting {
  readonly triple: string;
  readonly level: string;
  readonly folder: string;
}

type Pair = readonly [ours: number, llc: number];
/** By the name of the row. */
type Figures = Readonly<Record<string, Pair>>;

const flagsFor = ({ triple, level }: Setting, ir: string): string[] => [
  `-O${level}`,
  `-mtriple=${triple}`,
  '-relocation-model=static',
  '-filetype=obj',
  ir,
];

/** The compilers take turns, so that a busy moment costs both. */
async function interleave<T>(
  ours: () => T | Promise<T>,
  llc: () => T | Promise<T>,
): Promise<(value: (sample: T) => number) => Pair> {
  const rounds: [T, T][] = [];
  while (rounds.length < ROUNDS) rounds.push([await ours(), await llc()]);
  return (value) => [median(rounds, ([sample]) => value(sample)), median(rounds, ([, sample]) => value(sample))];
}

/** The geometric mean over Duktape as clang compiles it at -O0 and at -O2. */
async function onDuktape({ triple, folder }: Setting, measure: (ir: string) => Promise<Figures>): Promise<Figures> {
  const [plain, optimised] = [await measure(duktape(triple, '0', folder)), await measure(duktape(triple, '2', folder))];
  const mean = (name: string, side: 0 | 1): number => Math.sqrt(plain[name][side] * optimised[name][side]);
  return Object.fromEntries(Object.keys(plain).map((name) => [name, [mean(name, 0), mean(name, 1)]]));
}

const cold = (setting: Setting): Promise<Figures> =>
  onDuktape(setting, async (ir) => {
    const compile = (compiler: string[]) => () => measureProcess([...compiler, ...flagsFor(setting, ir)]);
    const medians = await interleave(compile(OURS), compile(LLC));
    return { 'cold, ms': medians(({ ms }) => ms), 'cold, peak MB': medians(({ megabytes }) => megabytes) };
  });

/** -O3 has no like in llc, so its peer is opt -O2 and then llc -O2. */
async function unoptimised(setting: Setting): Promise<Figures> {
  const ir = duktape(setting.triple, 'raw', setting.folder);
  const timed = (compile: () => unknown) => (): number => {
    const started = performance.now();
    compile();
    return performance.now() - started;
  };
  const medians = await interleave(
    timed(() => run([...OURS, ...flagsFor(setting, ir)])),
    timed(() => run([...LLC, ...flagsFor({ ...setting, level: '2' }, optimiseWithOpt(ir))])),
  );
  return { 'cold, with opt -O2, ms': medians((ms) => ms) };
}

const warm = (setting: Setting): Promise<Figures> =>
  onDuktape(setting, (ir) => {
    const ours = Number(run([process.execPath, WARM, ir, setting.triple, setting.level]).stdout);
    const peer = Array.from({ length: ROUNDS }, () => run([...LLC, ...flagsFor(setting, ir)]));
    return Promise.resolve({ 'warm, ms': [ours, median(peer, ({ ms }) => ms)] });
  });

/** Runs commands on all cores, and gives the milliseconds. */
async function make(commands: readonly string[][], server?: string): Promise<number> {
  const started = performance.now();
  await inParallel(commands, async ([command, ...args]) => {
    const { stderr } = await promisify(execFile)(command, args, { env: { ...environment, GISEL_SERVER: server } });
    // Such as that the server was not used.
    if (stderr) throw new Error(stderr);
  });
  return performance.now() - started;
}

/** Against a process of llc for each of Lua's files. */
async function buildLua(
  setting: Setting,
  { server, atOnce }: { server?: string; atOnce?: boolean } = {},
): Promise<Pair> {
  const files = lua(setting.triple, setting.level === '0' ? '0' : '2', setting.folder);
  const oneEach = (compiler: string[]): string[][] => files.map((ir) => [...compiler, ...flagsFor(setting, ir)]);
  const commands = atOnce ? [[...oneEach(OURS)[0], ...files.slice(1)]] : oneEach(OURS);
  const ours = (): Promise<number> => make(commands, server);
  for (let round = 0; round < UNTIMED_BUILDS; round++) await ours();
  return (await interleave(ours, () => make(oneEach(LLC))))((ms) => ms);
}

async function served(setting: Setting): Promise<Figures> {
  const socket = join(setting.folder, 'socket');
  const server = spawn(process.execPath, [GISEL, 'serve', `--socket=${socket}`], {
    env: environment,
    stdio: 'inherit',
  });
  const ended = once(server, 'exit');
  try {
    while (!existsSync(socket)) {
      if ((server.exitCode ?? server.signalCode) !== null) throw new Error('the server did not start');
      await sleep(50);
    }
    return { 'served, ms': await buildLua(setting, { server: socket }) };
  } finally {
    server.kill();
    await ended;
  }
}

const MEASURES: Readonly<Record<string, (setting: Setting) => Promise<Figures>>> = {
  cold,
  warm,
  make: async (setting) => ({ 'make, ms': await buildLua(setting) }),
  batch: async (setting) => ({ 'batch, ms': await buildLua(setting, { atOnce: true }) }),
  served,
};

export const WAYS = Object.keys(MEASURES);

const LEGEND = `cold    one process for Duktape; the geometric mean over its IR from clang -O0 and from clang -O2
warm    the same through the API, in a process that has compiled before, against llc's whole process
make    Lua's 32 files, a command for each, on all cores
batch   the same files in one command, against llc's command for each
served  as make, with gisel serve running
At -O3, only cold: Duktape as clang writes it before optimising, against opt -O2 and llc -O2 together.
Each is the median of ${ROUNDS}.`;

export async function benchmarkSummary(
  ways: readonly string[],
  triples: readonly string[],
  levels: readonly string[],
): Promise<void> {
  if (ways.length === 0) return;
  const folder = scratchFolder();
  console.log(LEGEND);
  for (const triple of triples) {
    for (const level of levels) {
      console.log(`\n${row(`${triple} -O${level}`, 'gisel', 'llc-22', 'ratio')}`);
      for (const measure of level === '3' ? [unoptimised] : ways.map((way) => MEASURES[way])) {
        const figures = await measure({ triple, level, folder });
        for (const [name, pair] of Object.entries(figures)) console.log(ratioRow(name, ...pair));
      }
    }
  }
  console.log();
}
