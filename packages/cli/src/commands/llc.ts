// `gisel llc`. Nothing is written until the whole input has been compiled.
import {
  createPipeline,
  type Diagnostic,
  formatDiagnostic,
  GiselError,
  InternalFault,
  type ModuleSource,
  type PassRange,
  type Pipeline,
  Service,
} from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';
import { parseCommandLine } from '../command-line.js';
import { CommandExit, reportError } from '../errors.js';
import { checkOutputs, displayName, readInput, writeOutput } from '../files.js';
import { findTarget, loadExtensions, locateExtensions } from '../llc/extensions.js';
import { type Flags, SYNTAX } from '../llc/flags.js';
import { largeFunctions } from '../llc/large-functions.js';
import { type PassPage, startPassPage } from '../llc/pass-page.js';
import { PassWatcher } from '../llc/pass-watcher.js';
import { choicesOf, chooseTriple } from '../llc/pipeline-options.js';
import { saveReproducer } from '../llc/reproducer.js';
import { isMIR, readSource } from '../llc/source.js';
import { Helpers, threadsFor } from '../llc/threads.js';

/** The passes to run, and whether they end in MIR. */
function choosePasses(flags: Flags): { named: string[]; range: PassRange; writesMIR: boolean } {
  const named = [...flags['run-pass'], ...flags.passes];
  const range = {
    startBefore: flags['start-before'],
    startAfter: flags['start-after'],
    stopBefore: flags['stop-before'],
    stopAfter: flags['stop-after'],
  };
  if (named.length > 0 && Object.values(range).some((end) => end !== undefined)) {
    throw new CommandExit('-run-pass cannot be used with -start-before, -start-after, -stop-before or -stop-after');
  }
  return { named, range, writesMIR: named.length > 0 || (range.stopBefore ?? range.stopAfter) !== undefined };
}

function outputName({ o, filetype }: Flags, input: string): string {
  return o ?? (input === '-' ? '-' : input.replace(/\.(?:ll|mir)$/, '') + (filetype === 'obj' ? '.o' : '.s'));
}

/** Gives the exit status. */
function report(error: GiselError, io: ToolIO, page: PassPage | undefined): number {
  page?.write({ error: error.message });
  return reportError('llc', error, io);
}

async function compile(flags: Flags, input: string, io: ToolIO, page: PassPage | undefined): Promise<number> {
  const { named, range, writesMIR } = choosePasses(flags);
  const { targets, plugins } = await loadExtensions(flags.load, io.cwd);
  const bytes = readInput(input, io);
  const choices = choicesOf(flags, chooseTriple(flags, bytes), named.length > 0);
  const watcher = new PassWatcher(flags, io, page?.recorder);

  const errors: Diagnostic[] = [];
  const compiler = { ...choices, target: await findTarget(choices.triple, targets), plugins };
  const pipeline = createPipeline({
    ...compiler,
    plugins: page ? [...plugins, page.recorder] : plugins,
    keepGoing: (flags['global-isel-abort'] ?? '1') !== '1',
    listener: watcher.isNeeded ? watcher : largeFunctions,
    onDiagnostic(diagnostic) {
      // MIR records that a function failed, so nothing is lost.
      const severity = writesMIR ? 'warning' : diagnostic.severity;
      if (severity === 'error') errors.push(diagnostic);
      io.stderr(`${formatDiagnostic({ ...diagnostic, severity })}\n`);
    },
  });

  const file = displayName(input);
  // Whatever watches or changes the passes would miss the functions of other threads.
  const isPlain = !isMIR(flags, file) && !writesMIR && !watcher.isNeeded && !flags.stats && flags.load.length === 0;
  const threads =
    isPlain && !(range.startAfter ?? range.startBefore) ? (flags.j ?? threadsFor(bytes.length, choices)) : 1;
  const helpers = threads > 1 ? new Helpers(threads - 1, bytes, choices) : undefined;

  const readFor = (reader: Pipeline): Promise<ModuleSource> => readSource(file, bytes, flags, reader);
  const passes = named.length > 0 ? named : range;

  let output: string | Uint8Array;
  try {
    let source = await readFor(pipeline);
    if (helpers) source = helpers.share(source, await import('@gisel/core/threads'));
    if (writesMIR) {
      const module = pipeline.runPasses(source, passes);
      output = (await import('@gisel/mir-io')).printMIR(module, { simplify: flags['simplify-mir'] });
    } else
      output = flags.filetype === 'obj' ? pipeline.emitObject(source, range) : pipeline.emitAssembly(source, range);
  } catch (error) {
    if (!(error instanceof InternalFault)) throw error;
    const status = report(error, io, page);
    const quiet = createPipeline({ ...compiler, onDiagnostic: () => undefined });
    io.stderr(await saveReproducer(error, { flags, passes, pipeline: quiet, read: () => readFor(quiet) }, io));
    return status;
  } finally {
    helpers?.stop();
  }

  const destination = outputName(flags, input);
  if (flags.filetype !== 'null' && (errors.length === 0 || (destination === '-' && typeof output === 'string'))) {
    writeOutput(destination, output, io);
  }
  page?.write({
    output: typeof output === 'string' ? output : undefined,
    error: errors.length > 0 ? errors.map(formatDiagnostic).join('\n') : undefined,
  });
  watcher.finish();
  if (flags.stats) {
    const counts = [...pipeline.services.get(Service.Combiner).fireCounts].sort(([, a], [, b]) => b - a);
    for (const [rule, count] of counts) io.stderr(`${String(count).padStart(9)}  ${rule}\n`);
  }
  return errors.length > 0 ? 1 : 0;
}

export async function run(args: readonly string[], io: ToolIO): Promise<number> {
  const { flags, operands } = parseCommandLine(SYNTAX, args, io);
  const input = operands.at(0) ?? '-';
  const output = flags.filetype === 'null' ? undefined : outputName(flags, input);
  checkOutputs([input, ...locateExtensions(flags.load, io.cwd)], [output, flags.html], io);
  const page = await startPassPage(flags, displayName(input), io);
  try {
    return await compile(flags, input, io, page);
  } catch (error) {
    if (!(error instanceof GiselError)) throw error;
    return report(error, io, page);
  }
}
