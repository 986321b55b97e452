// Checks a range of random kernels, and writes each that fails to the present folder.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { PROCESSORS, compiler, interpret, simulate } from './compare.mjs';
import { randomKernel } from './random-kernel.mjs';

const USAGE = `usage: npm run random-kernels -- FIRST LAST [--all]
Each seed runs at -O0 and -O2 on one processor, or with --all on each.`;

const { values, positionals } = parseArgs({ allowPositionals: true, strict: false });
const [first, last] = positionals.map(Number);
if (!Number.isInteger(first) || !(last >= first) || Object.keys(values).some((name) => name !== 'all')) {
  console.error(USAGE);
  process.exit(2);
}

const builds = PROCESSORS.map((processor) =>
  [0, 2].map((level) => ({
    flags: [`-O${level}`, `-mcpu=${processor.cpu}`, ...(processor.features ? [`-mattr=${processor.features}`] : [])],
    pipeline: compiler(processor, level),
  })),
);

function faultOf(kernel, expected, pipeline) {
  try {
    const word = simulate(kernel, pipeline).findIndex((actual, i) => actual !== expected[i]);
    return word < 0 ? undefined : `word ${word} of the results is wrong`;
  } catch (error) {
    return error.message.split('\n')[0];
  }
}

let failures = 0;
for (let seed = first; seed <= last; seed++) {
  const kernel = randomKernel(seed);
  const expected = interpret(kernel);
  const faults = (values.all ? builds.flat() : builds.at(seed % builds.length)).flatMap(({ flags, pipeline }) => {
    const fault = faultOf(kernel, expected, pipeline);
    return fault === undefined ? [] : `random-${seed}.ll ${flags.join(' ')}: ${fault}`;
  });
  if (faults.length === 0) continue;
  failures++;
  writeFileSync(`random-${seed}.ll`, kernel.text);
  console.log(faults.join('\n'));
}
console.log(`${last - first + 1 - failures} of ${last - first + 1} kernels agree`);
process.exitCode = failures > 0 ? 1 : 0;
