// Size and native run time of x86-64 code, beside that of llc-22 from the same IR.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GISEL, geometricMean, row, run, scratchFolder } from './measure.js';
import { optimiseWithOpt, toIR } from './sources.js';

const PROGRAMS = fileURLToPath(new URL('../programs', import.meta.url));
const TRIPLE = 'x86_64-linux-gnu';
/** The runs are short, so the best of many is taken. */
const RUNS = 40;

/** Returns the bytes of code. */
function build(compiler: readonly string[], ir: string, level: string, program: string): number {
  run([...compiler, `-O${level}`, '-relocation-model=static', '-filetype=obj', ir, '-o', `${program}.o`]);
  run([`${TRIPLE}-gcc`, '-static', `${program}.o`, '-lm', '-o', program]);
  const sections = run(['llvm-size-22', '-A', `${program}.o`]).stdout.matchAll(/^\.text\S*\s+(\d+)/gm);
  return Array.from(sections).reduce((sum, [, bytes]) => sum + Number(bytes), 0);
}

/** Ours against llc's. */
function ratios(source: string, level: string, scratch: string): [size: number, time: number] {
  const [ours, peer] = ['ours', 'peer'].map((name) => join(scratch, name));
  const isRaw = level === '3';
  const ir = toIR(source, TRIPLE, isRaw ? 'raw' : '2', scratch);
  const peerSize = build(['llc-22'], isRaw ? optimiseWithOpt(ir) : ir, isRaw ? '2' : level, peer);
  const size = build([process.execPath, GISEL, 'llc'], ir, level, ours) / peerSize;
  const rounds = Array.from({ length: RUNS }, () => [run([ours]), run([peer])]);
  if (rounds.some(([mine, theirs]) => mine.stdout !== theirs.stdout))
    throw new Error(`${source} gives the wrong output`);
  const best = (side: number): number => Math.min(...rounds.map((round) => round[side].ms));
  return [size, best(0) / best(1)];
}

export function benchmarkCode(level: string): void {
  const show = (name: string, cells: readonly number[]): void =>
    console.log(row(name, ...cells.map((ratio) => `${ratio.toFixed(2)}x`)));
  const [input, peer] = level === '3' ? ['Unoptimised IR', 'opt-22 -O2 and llc-22'] : ['IR from clang -O2', 'llc-22'];
  console.log(`${input}, compiled at -O${level} for ${TRIPLE}; best of ${RUNS} runs, against the code of ${peer}`);
  console.log(row('', 'size', 'run time'));
  const scratch = scratchFolder();
  const programs = readdirSync(PROGRAMS).map((name) => {
    const cells = ratios(join(PROGRAMS, name), level, scratch);
    show(name, cells);
    return cells;
  });
  const mean = (column: number): number => geometricMean(programs.map((cells) => cells[column]));
  show('geometric mean', [mean(0), mean(1)]);
}
