import { GiselError } from '@gisel/core';
import type { ExecutableFormat } from '@gisel/link';
import type { Download, Job } from '../job.js';
import { type Program, readProgram } from './program.js';

const EXECUTABLES: Record<ExecutableFormat, { name: string; message: string }> = {
  elf: { name: 'program', message: 'To run it: chmod +x program && ./program' },
  pe: { name: 'program.exe', message: 'To run it: .\\program.exe' },
};
const OBJECT = 'program.o';

/** None if the program has no `main`, or is for a system that gisel does not link for. */
export async function executableFormat({ functions, pipeline }: Program): Promise<ExecutableFormat | undefined> {
  if (!functions.some(({ name }) => name === 'main')) return undefined;
  const { checkLinkable } = await import('@gisel/link');
  try {
    return checkLinkable(pipeline.machineFor().triple);
  } catch {
    return undefined;
  }
}

const reasonOf = (error: unknown): string =>
  error instanceof GiselError ? error.diagnostics[0].message : String(error);

export async function download(job: Job): Promise<Download> {
  try {
    // A watched pipeline runs every pass even at -O0, so with a listener this is the code that the page shows.
    const program = await readProgram(job, { listener: {}, onDiagnostic: () => undefined });
    const object = { name: OBJECT, bytes: program.pipeline.emitObject(program.source, program.range) };
    const format = await executableFormat(program);
    if (!format) return { file: object, message: `The object file is ${OBJECT}` };
    try {
      const { name, message } = EXECUTABLES[format];
      return { file: { name, bytes: (await import('@gisel/link')).link([object]) }, message };
    } catch (error) {
      return { file: object, message: `This is the object file, since the program does not link: ${reasonOf(error)}` };
    }
  } catch (error) {
    return { message: `There is no object file: ${reasonOf(error)}` };
  }
}
