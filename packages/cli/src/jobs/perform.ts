import { GiselError } from '@gisel/core';
import { reportError, reportFailure } from '../errors.js';
import type { Job, JobIO, Outcome } from './job.js';
import type { Pipelines } from './pipelines.js';

/** Does a job on this thread, and reports whatever goes wrong. */
export async function perform(job: Job, io: JobIO, pipelines: Pipelines): Promise<Outcome> {
  try {
    if (job.kind === 'llc') return await (await import('./llc.js')).compileInput(job, io, pipelines);
    const { compileObject, linkProgram } = await import('./build.js');
    return await (job.kind === 'object' ? compileObject(job, io, pipelines) : linkProgram(job, io));
  } catch (error) {
    const { speaker } = io;
    return {
      status: error instanceof GiselError ? reportError(speaker, error, io) : reportFailure(speaker, error, io),
    };
  }
}
