import { type Diagnostic, GiselError } from '@gisel/core';
import { PassRecorder } from '@gisel/pass-view';
import type { Job, Outcome, Settings } from '../job.js';
import { executableFormat } from './download.js';
import { readProgram } from './program.js';

export async function compile(job: Job): Promise<Outcome> {
  const recorder = new PassRecorder();
  const diagnostics: Diagnostic[] = [];
  const onDiagnostic = (diagnostic: Diagnostic): void => {
    diagnostics.push(diagnostic);
    recorder.report(diagnostic);
  };
  let settings: Settings | undefined;
  try {
    const observers = { listener: recorder, plugins: [recorder], onDiagnostic };
    const program = await readProgram(job, observers, (known) => (settings = known));
    const trace = recorder.finish(program.pipeline.emitAssembly(program.source, program.range));
    return { trace, diagnostics, settings, product: (await executableFormat(program)) ? 'executable' : 'object' };
  } catch (error) {
    (error instanceof GiselError ? error : new GiselError(String(error))).diagnostics.forEach(onDiagnostic);
    return { trace: recorder.finish(), diagnostics, settings };
  }
}
