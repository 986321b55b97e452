import { parseArgs } from 'node:util';
import { benchmarkCode } from './code.js';
import { benchmarkCompiler } from './compiler.js';
import { benchmarkLibrary } from './library.js';
import { benchmarkScaling } from './scaling.js';
import { benchmarkStartUp } from './start-up.js';
import { benchmarkTestRunner } from './test-runner.js';

const USAGE = `usage: npm run bench -- [FILE.ll...] [--opt N]   time and memory by stage, beside llc-22
       npm run bench -- --code [--opt N]         size and run time of x86-64 code, beside llc-22's
       npm run bench -- --library [--opt N]      a tenth of libclc for AMDGPU, beside llc-22
       npm run bench -- --start-up [--opt N]     one small function, beside node -e 0
       npm run bench -- --scaling [SHAPE...]     growth of time and memory at ten times the size
       npm run bench -- --tests FOLDER           gisel test, beside llc-22 piped into FileCheck-22`;

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      opt: { type: 'string' },
      code: { type: 'boolean' },
      library: { type: 'boolean' },
      'start-up': { type: 'boolean' },
      scaling: { type: 'boolean' },
      tests: { type: 'string' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) console.log(USAGE);
  else if (values.code) benchmarkCode(values.opt ?? '2');
  else if (values.library) benchmarkLibrary(values.opt ?? '2');
  else if (values['start-up']) benchmarkStartUp(values.opt ?? '2');
  else if (values.scaling) benchmarkScaling(positionals, values.opt === undefined ? ['0', '2'] : [values.opt]);
  else if (values.tests === undefined) benchmarkCompiler(positionals, values.opt ?? '0');
  else process.stdout.write(await benchmarkTestRunner(values.tests));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
