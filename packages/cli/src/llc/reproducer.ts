// After an internal fault, saves the MIR that leads to it. No ordinary compile keeps a copy of a function in case a
// pass fails, so the input is compiled again, up to that pass.
import { mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { InternalFault, Module, ModuleSource, PassRange, Pipeline } from '@gisel/core';
import { messageOf } from '../errors.js';
import type { JobIO } from '../jobs/job.js';
import { pathFrom } from '../paths.js';
import { replaceFile } from '../replace-file.js';
import { type Flags, settingsOf } from './flags.js';

/** The compile that failed. */
export interface Attempt {
  readonly flags: Flags;
  readonly pipeline: Pipeline;
  readonly passes: readonly string[] | PassRange;
  read(): Promise<ModuleSource>;
}

const CODE_FLAGS = ['O', 'mcpu', 'mattr', 'relocation-model', 'load', 'filetype', 'verify-machineinstrs'] as const;

const shellWord = (word: string): string =>
  /^[\w+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The module before the fault, and the flags that go on from there. */
function rewind(fault: InternalFault, source: ModuleSource, { pipeline, passes }: Attempt): [Module, string[]] {
  const { pass, functionName, earlierPasses } = fault;
  // Emission looks at all the functions together.
  if (!earlierPasses) return [pipeline.runPasses(source, passes), [`-start-after=${pipeline.passNames.at(-1) ?? ''}`]];
  const alone: ModuleSource = {
    triple: source.triple,
    open(machine) {
      const { module, bodies } = source.open(machine);
      return { module, bodies: bodies.filter(({ symbol }) => symbol.name === functionName) };
    },
  };
  const isNamed = Array.isArray(passes);
  const module = pipeline.runPasses(alone, earlierPasses);
  module.functions.length = 1;
  return [module, isNamed ? [`-run-pass=${pass}`] : [`-start-before=${pass}`, `-stop-after=${pass}`]];
}

/** Gives the notes that tell the user what was saved. */
export async function saveReproducer(fault: InternalFault, attempt: Attempt, io: JobIO): Promise<string> {
  const { flags, pipeline } = attempt;
  if (fault.pass === pipeline.passNames[0]) return 'note: there is no MIR yet, so the input itself reproduces it\n';
  // What the optimiser makes of a function depends on the whole module.
  if (flags.O === '3' && !flags['global-isel']) return 'note: at -O3, the input itself reproduces it\n';
  try {
    const [module, range] = rewind(fault, await attempt.read(), attempt);
    const text = (await import('@gisel/mir-io')).printMIR(module);
    const temporary = realpathSync.native(
      pathFrom(io.cwd, io.env.TMPDIR || process.getBuiltinModule('node:os').tmpdir()),
    );
    const file = join(mkdtempSync(join(temporary, 'gisel-fault-')), 'reproducer.mir');
    replaceFile(file, text);
    const options = [
      ...(flags['global-isel'] ? ['-global-isel'] : []),
      ...CODE_FLAGS.flatMap((name) => [flags[name] ?? []].flat().map((value) => `-${name}=${value}`)),
      ...Object.entries(settingsOf(flags)).map(([name, value]) => (value === '' ? `-${name}` : `-${name}=${value}`)),
    ];
    const command = ['gisel', 'llc', file, ...options, ...range, '-o', '-'].map(shellWord).join(' ');
    return `note: the MIR before that pass is saved in ${file}\nnote: to reproduce it: ${command}\n`;
  } catch (error) {
    return `note: the MIR before that pass could not be saved: ${messageOf(error)}\n`;
  }
}
