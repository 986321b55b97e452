// Compares gisel with LLVM 22 on LLVM's own tests, function by function, and prints the scores of docs/conformance.md.
import { parseArgs } from 'node:util';
import { geometricMean } from '../measure.js';
import { type Checkout, findTestFolder, readCheckout } from './run-lines.js';
import { type Result, runSuite } from './score.js';
import { SUITES, type Suite, isTaken } from './suites.js';
import { llvmVersion } from './tools.js';

const USAGE = `usage: npm run conformance -- LLVM_CHECKOUT [SUITE...] [OPTIONS]
  LLVM_CHECKOUT   llvm-project, or its llvm/test
  SUITE           the name of a suite or its beginning, such as mips or amdgpu-sel; by default all
  --file PATTERN  takes the files whose paths match
  --every N       takes every Nth RUN line of each suite
  --list          lists the cases that differ
  --diff N        shows how the first N of each suite differ
  --min PERCENT   fails if a suite scores less
The suites are ${SUITES.map(({ name }) => name).join(', ')}.`;

const count = (n: number): string => n.toLocaleString('en');

const row = (name: string, covers: string, passed: string, score: string): string =>
  `| ${name.padEnd(22)} | ${covers.padEnd(32)} | ${passed.padStart(11)} | ${score.padStart(5)} |`;

function chooseSuites(prefixes: readonly string[]): readonly Suite[] {
  const unknown = prefixes.find((prefix) => !SUITES.some(({ name }) => name.startsWith(prefix)));
  if (unknown !== undefined) throw new Error(`no suite is called ${unknown}\n${USAGE}`);
  return SUITES.filter(({ name }) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix)));
}

function describeCheckout({ files, runs, leftOut, unreadFiles }: Checkout): string[] {
  const reasons = [...leftOut, ...runs.filter((run) => !isTaken(run)).map(() => 'other passes')];
  return [
    `Files: ${count(files)}; with no RUN lines that can be read: ${count(unreadFiles)}`,
    `RUN lines: ${count(runs.length + leftOut.length)}; in no suite: ${count(reasons.length)}`,
    ...Array.from(new Set(reasons), (reason) => `  ${reason}: ${count(reasons.filter((it) => it === reason).length)}`),
  ];
}

/** What the table does not say. */
function describeSuite(name: string, results: readonly Result[]): string[] {
  const lengths = results.flatMap(({ cases }) => cases.flatMap(({ length }) => length ?? []));
  const refused = results.filter(({ isRefused }) => isRefused).length;
  const givenUp = results.reduce((sum, result) => sum + result.givenUp, 0);
  const notes = [
    lengths.length > 0 && `${geometricMean(lengths).toFixed(2)} times llc's instructions`,
    refused > 0 && `llc fails ${count(refused)} of ${count(results.length)} RUN lines`,
    // FileCheck's cases are not functions.
    givenUp > 0 && name !== 'filecheck' && `llc gives up on ${count(givenUp)} functions`,
  ].filter((note) => note !== false);
  return notes.length > 0 ? [`${name}: ${notes.join('; ')}`] : [];
}

function describeDifferences(suite: string, results: readonly Result[], listed: number, shown: number): string[] {
  return results
    .flatMap(({ run, cases }) => cases.flatMap(({ name, explain }) => (explain ? { run, name, explain } : [])))
    .slice(0, Math.max(listed, shown))
    .map(({ run, name, explain }, i) => `${suite}: ${run.place}: ${name}${i < shown ? `\n${explain()}\n` : ''}`);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      file: { type: 'string', default: '' },
      every: { type: 'string', default: '1' },
      list: { type: 'boolean' },
      diff: { type: 'string', default: '0' },
      min: { type: 'string', default: '0' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return;
  }
  const [every, diff, min] = [values.every, values.diff, values.min].map(Number);
  const areCounts = Number.isInteger(every) && every > 0 && Number.isInteger(diff) && diff >= 0;
  if (positionals.length === 0 || !areCounts || Number.isNaN(min)) throw new Error(USAGE);
  const suites = chooseSuites(positionals.slice(1));
  const checkout = await readCheckout(findTestFolder(positionals[0]), new RegExp(values.file));

  console.log(`Against LLVM ${llvmVersion()}${every > 1 ? `, on one RUN line in ${every}` : ''}\n`);
  console.log(row('Suite', 'Covers', 'Passed', 'Score'));
  console.log(row('-'.repeat(22), '-'.repeat(32), `${'-'.repeat(10)}:`, '----:'));
  const [notes, differences, failures]: string[][] = [describeCheckout(checkout), [], []];
  for (const suite of suites) {
    const runs = checkout.runs.filter(suite.takes).filter((_, i) => i % every === 0);
    const results = await runSuite(suite, runs);
    const cases = results.flatMap((result) => result.cases);
    const passed = cases.filter(({ explain }) => !explain).length;
    // Rounded down, so that 100% means all.
    const percent = Math.floor((1000 * passed) / cases.length) / 10;
    const score = cases.length > 0 ? `${percent}%` : '-';
    console.log(row(`\`${suite.name}\``, suite.covers, `${count(passed)}/${count(cases.length)}`, score));
    notes.push(...describeSuite(suite.name, results));
    differences.push(...describeDifferences(suite.name, results, values.list ? Infinity : 0, diff));
    if (min > 0 && !(percent >= min)) failures.push(suite.name);
  }
  for (const lines of [notes, differences]) if (lines.length > 0) console.log(`\n${lines.join('\n')}`);
  if (failures.length > 0) throw new Error(`below ${min}%: ${failures.join(', ')}`);
}

await main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
