// Time and memory of compiling one file for MIPS, in all and by stage, beside llc-22.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GISEL, ROUNDS, measureProcess, median, ratioRow, row, run, scratchFolder } from './measure.js';
import type { Costs } from './probe.js';
import { duktape } from './sources.js';

const PROBE = fileURLToPath(new URL('probe.js', import.meta.url));

/** The two compilers divide the work differently, so passes are compared in groups. The first row that matches wins. */
const STAGES = [
  // Function bodies are read as they are translated.
  { name: 'read and translate', ours: /^(read|irtranslator)$/, llc: /^Parse IR|Module Verifier/ },
  {
    name: 'legalize to select',
    ours: /combiner|legalizer|regbankselect|instruction-select|finalize/,
    llc: /DAG->DAG|Finalize ISel/,
  },
  { name: 'allocate', ours: /phi-node|twoaddress|regalloc/, llc: /Register Allocator|Eliminate PHI|Two-Address/ },
  { name: 'emit', ours: /^emit$/, llc: /Assembly Printer/ },
  { name: 'frame, branches, the rest', ours: /./, llc: /./ },
];

/** Wall milliseconds by pass, from the report of `-time-passes`, without the parts of the selector that it repeats. */
function llcPassTimes(report: string): Costs[number] {
  const tables = report
    .split(/^===-+===\n(?= +\S)(?! +Total)/m)
    .filter((table) => /^ +(Pass execution|LLVM IR Parsing)/.test(table));
  const rows = tables.flatMap((table) => [...table.matchAll(/([\d.]+) \( *[\d.]+%\) {2}(?!Total)([A-Za-z].*)$/gm)]);
  return Object.fromEntries(rows.map(([, seconds, name]) => [name, 1000 * Number(seconds)]));
}

function passesOf(stage: (typeof STAGES)[number], side: 'ours' | 'llc', costs: Costs[number]): string[] {
  return Object.keys(costs).filter((pass) => STAGES.find((each) => each[side].test(pass)) === stage);
}

const sum = (costs: Costs[number], passes = Object.keys(costs)): number =>
  passes.reduce((total, pass) => total + (costs[pass] ?? 0), 0);

function measure(file: string, level: string, scratch: string): string[] {
  const flags = [`-O${level}`, '-mtriple=mipsel-linux-gnu', '-filetype=obj', file, '-o', join(scratch, 'out.o')];
  const probe = (quantity: string): Costs =>
    JSON.parse(run([process.execPath, PROBE, quantity, file, level]).stdout) as Costs;
  // The compilers take turns, so that a busy moment costs both.
  const rounds = Array.from({ length: ROUNDS }, () => {
    const times = probe('time');
    return {
      cold: times[0],
      warm: times[times.length - 1],
      ours: measureProcess([process.execPath, GISEL, 'llc', ...flags]),
      llc: measureProcess(['llc-22', ...flags]),
      llcPasses: llcPassTimes(run(['llc-22', ...flags, '-time-passes']).stderr),
    };
  });
  const [heap] = probe('memory');

  const costs = (passes: string[]): number[] => [
    median(rounds, ({ cold }) => sum(cold, passes)),
    median(rounds, ({ warm }) => sum(warm, passes)),
    Math.max(...passes.map((pass) => heap[pass] ?? 0)),
  ];
  const lines = [row('stage', 'cold ms', 'warm ms', 'heap MB', 'llc ms')];
  for (const stage of STAGES) {
    const passes = passesOf(stage, 'ours', heap);
    // Timing its passes slows llc, so its shares are scaled to the time that it takes untimed.
    const peer = median(
      rounds,
      ({ llcPasses, llc }) => (llc.ms * sum(llcPasses, passesOf(stage, 'llc', llcPasses))) / sum(llcPasses),
    );
    lines.push(row(stage.name, ...costs(passes), peer));
    if (passes.length > 1) lines.push(...passes.map((pass) => row(`  ${pass}`, ...costs([pass]))));
  }

  const llcMs = median(rounds, ({ llc }) => llc.ms);
  return [
    ...lines,
    '',
    row('', 'gisel', 'llc-22', 'ratio'),
    ratioRow(
      'whole process, ms',
      median(rounds, ({ ours }) => ours.ms),
      llcMs,
    ),
    ratioRow(
      'warm, in process, ms',
      median(rounds, ({ warm }) => sum(warm)),
      llcMs,
    ),
    ratioRow(
      'peak memory, MB',
      median(rounds, ({ ours }) => ours.megabytes),
      median(rounds, ({ llc }) => llc.megabytes),
    ),
  ];
}

/** With no files, it takes Duktape as clang compiles it at -O0 and at -O2. */
export function benchmarkStages(files: readonly string[], level: string): void {
  const scratch = scratchFolder();
  const report = (title: string, file: string): void =>
    console.log(
      [`${title}, compiled at -O${level}; median of ${ROUNDS}`, ...measure(file, level, scratch), ''].join('\n'),
    );
  for (const file of files) report(file, file);
  for (const clangLevel of files.length === 0 ? ['0', '2'] : []) {
    report(`Duktape's IR from clang -O${clangLevel}`, duktape('mipsel-linux-gnu', clangLevel, scratch));
  }
}
