// The jobs of `gisel build`: an object for each input, and then the link.
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { Triple, formatDiagnostic } from '@gisel/core';
import { checkLinkable, formatOf, hostTriple, systemLibraries } from '@gisel/link/system';
import { attempt } from '../errors.js';
import { findTarget, loadExtensions } from '../llc/extensions.js';
import { choicesOf, chooseTriple } from '../llc/pipeline-options.js';
import { readSource } from '../llc/source.js';
import { pathFrom } from '../paths.js';
import type { JobIO, LinkJob, ObjectJob, Outcome } from './job.js';
import type { Pipelines } from './pipelines.js';

export async function compileObject(
  { name, bytes, flags }: ObjectJob,
  io: JobIO,
  pipelines: Pipelines,
): Promise<Outcome> {
  const { targets, plugins } = await loadExtensions(flags.load, io.cwd);
  const triple = chooseTriple(flags, bytes, hostTriple()) ?? hostTriple();
  checkLinkable(new Triple(triple));
  const { pipeline, release } = pipelines.acquire({
    ...choicesOf(flags, triple),
    target: await findTarget(triple, targets),
    plugins,
    onDiagnostic: (diagnostic) => io.stderr(`${formatDiagnostic(diagnostic)}\n`),
  });
  const output = pipeline.emitObject(await readSource(name, bytes, flags, pipeline));
  release();
  return { status: 0, output };
}

export async function linkProgram({ files, libraries, folders }: LinkJob, { cwd }: JobIO): Promise<Outcome> {
  const { link } = await (formatOf(files) === 'pe' ? import('@gisel/link/pe') : import('@gisel/link/elf'));
  const searched = folders.map((folder) => pathFrom(cwd, folder));
  // The loader does not know where these came from.
  const given = files.filter(({ name }) => /\.so(\.\d+)*$/.test(name)).map(({ name }) => dirname(pathFrom(cwd, name)));
  const runPaths = [...searched, ...given].map((folder) =>
    attempt(`read ${folder}`, () => realpathSync.native(folder)),
  );
  const options = { libraries, findLibrary: systemLibraries(searched), runPaths: [...new Set(runPaths)] };
  return { status: 0, output: link(files, options) };
}
