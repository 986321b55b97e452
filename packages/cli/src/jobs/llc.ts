// The job of `gisel llc`: compiles one input.
import {
  createPipeline,
  formatDiagnostic,
  GiselError,
  InternalFault,
  type ModuleSource,
  type Pipeline,
  type PipelineOptions,
  Service,
} from '@gisel/core';
import type { PassRecorder } from '@gisel/pass-view';
import { reportError } from '../errors.js';
import { findTarget, loadExtensions } from '../llc/extensions.js';
import { PassWatcher } from '../llc/pass-watcher.js';
import { choicesOf, choosePasses, chooseTriple } from '../llc/pipeline-options.js';
import { saveReproducer } from '../llc/reproducer.js';
import { isMIR, readSource } from '../llc/source.js';
import { Helpers, threadsFor } from '../llc/threads.js';
import type { JobIO, LlcJob, Outcome } from './job.js';
import type { Pipelines } from './pipelines.js';

function report(error: GiselError, io: JobIO, recorder?: PassRecorder): Outcome {
  for (const diagnostic of error.diagnostics) recorder?.report(diagnostic);
  return { status: reportError(io.speaker, error, io) };
}

async function compile(job: LlcJob, io: JobIO, pipelines: Pipelines, recorder?: PassRecorder): Promise<Outcome> {
  const { name, bytes, flags } = job;
  const { named, range, writesMIR } = choosePasses(flags);
  const { targets, plugins } = await loadExtensions(flags.load, io.cwd);
  const choices = choicesOf(flags, chooseTriple(flags, bytes), named.length > 0);
  const watcher = new PassWatcher(flags, io, recorder);

  let status = 0;
  const compiler = { ...choices, target: await findTarget(choices.triple, targets), plugins };
  const options: PipelineOptions = {
    ...compiler,
    plugins: recorder ? [...plugins, recorder] : plugins,
    keepGoing: (flags['global-isel-abort'] ?? '1') !== '1',
    onDiagnostic(diagnostic) {
      // MIR records that a function failed, so nothing is lost.
      const severity = writesMIR ? 'warning' : diagnostic.severity;
      if (severity === 'error') status = 1;
      recorder?.report({ ...diagnostic, severity });
      io.stderr(`${formatDiagnostic({ ...diagnostic, severity })}\n`);
    },
  };
  // Whatever watches or counts must see all of this input, and nothing of another.
  const isWatched = watcher.isNeeded || flags.stats;
  const lease = isWatched ? undefined : pipelines.acquire(options);
  const pipeline = lease?.pipeline ?? createPipeline({ ...options, listener: watcher.isNeeded ? watcher : undefined });

  const isPlain = !isWatched && !isMIR(flags, name) && !writesMIR && flags.load.length === 0;
  // Each thread would have to optimise the whole module for itself.
  const isDivisible = isPlain && choices.optLevel !== 3 && !(range.startAfter ?? range.startBefore);
  const threads = isDivisible ? (flags.j ?? threadsFor(bytes.length, choices)) : 1;
  const helpers = threads > 1 ? new Helpers(threads - 1, bytes, choices) : undefined;

  const readFor = (reader: Pipeline): Promise<ModuleSource> => readSource(name, bytes, flags, reader);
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
    const ending = report(error, io, recorder);
    const quiet = createPipeline({ ...compiler, onDiagnostic: () => undefined });
    io.stderr(await saveReproducer(error, { flags, passes, pipeline: quiet, read: () => readFor(quiet) }, io));
    return ending;
  } finally {
    helpers?.stop();
  }

  const counts = flags.stats
    ? [...pipeline.services.get(Service.Combiner).fireCounts].sort(([, a], [, b]) => b - a)
    : [];
  const summary = watcher.summary() + counts.map(([rule, count]) => `${String(count).padStart(9)}  ${rule}\n`).join('');
  if (!options.keepGoing) lease?.release();
  return { status, output, summary };
}

export async function compileInput(job: LlcJob, io: JobIO, pipelines: Pipelines): Promise<Outcome> {
  const { html, 'filter-print-funcs': only } = job.flags;
  if (html === undefined) return compile(job, io, pipelines);
  const { PassRecorder, renderPage } = await import('@gisel/pass-view');
  const recorder = new PassRecorder(only.length > 0 ? { only } : {});
  const outcome = await compile(job, io, pipelines, recorder).catch((thrown: unknown) => {
    if (thrown instanceof GiselError) return report(thrown, io, recorder);
    throw thrown;
  });
  const { output } = outcome;
  const trace = recorder.finish(typeof output === 'string' ? output : undefined);
  // The input is there for messages to lead to.
  const input = trace.messages?.length ? new TextDecoder().decode(job.bytes) : undefined;
  return { ...outcome, page: renderPage({ ...trace, input }, job.name) };
}
