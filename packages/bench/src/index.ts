import { parseArgs } from 'node:util';
import { benchmarkCode } from './code.js';
import { benchmarkLibrary } from './library.js';
import { benchmarkScaling } from './scaling.js';
import { benchmarkStages } from './stages.js';
import { benchmarkStartUp } from './start-up.js';
import { benchmarkSummary, TRIPLES, WAYS } from './summary.js';
import { benchmarkTestRunner } from './test-runner.js';

const ALL = [...WAYS, 'library'];

const USAGE = `usage: npm run bench -- [--WAY...] [--opt N] [--triple T]
                                                 compile time beside llc-22, by default in every way:
                                                 ${ALL.join(', ')}
       npm run bench -- FILE.ll... [--opt N]     time and memory by stage, beside llc-22
       npm run bench -- --stages [--opt N]       the same for Duktape
       npm run bench -- --code [--opt N]         size and run time of x86-64 code, beside llc-22's
       npm run bench -- --start-up [--opt N]     one small function, beside node -e 0
       npm run bench -- --scaling [SHAPE...]     growth of time and memory at ten times the size
       npm run bench -- --tests FOLDER           gisel test, beside llc-22 piped into FileCheck-22`;

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      opt: { type: 'string' },
      ...Object.fromEntries(ALL.map((way) => [way, { type: 'boolean' } as const])),
      triple: { type: 'string' },
      stages: { type: 'boolean' },
      code: { type: 'boolean' },
      'start-up': { type: 'boolean' },
      scaling: { type: 'boolean' },
      tests: { type: 'string' },
      help: { type: 'boolean' },
    },
  });
  const { opt, triple } = values;
  const levels = opt === undefined ? ['0', '2', '3'] : [opt];
  if (triple !== undefined && !TRIPLES.includes(triple)) throw new Error(`the triples are ${TRIPLES.join(', ')}`);
  if (values.help) console.log(USAGE);
  else if (values.code) benchmarkCode(opt ?? '2');
  else if (values['start-up']) benchmarkStartUp(opt ?? '2');
  else if (values.scaling) benchmarkScaling(positionals, levels);
  else if (values.tests !== undefined) await benchmarkTestRunner(values.tests);
  else if (values.stages || positionals.length > 0) benchmarkStages(positionals, opt ?? '0');
  else {
    const named = ALL.filter((way) => way in values);
    const chosen = named.length > 0 ? named : ALL;
    await benchmarkSummary(
      WAYS.filter((way) => chosen.includes(way)),
      triple ? [triple] : TRIPLES,
      levels,
    );
    if (chosen.includes('library')) benchmarkLibrary(opt ?? '2');
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
