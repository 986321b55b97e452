// Compiles away from the page, so that typing never waits.
import { type Diagnostic, GiselError, type OptLevel, type Target, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { PassRecorder } from '@gisel/pass-view';
import type { Job, Outcome } from './job.js';

async function loadTarget(triple: string): Promise<Target> {
  if (triple.startsWith('amdgcn')) return (await import('@gisel/target-amdgpu')).amdgpu;
  if (triple.startsWith('riscv')) return (await import('gisel-target-riscv')).default;
  return (await import('@gisel/target-mips')).mips;
}

async function compile({ text, language, triple, cpu, level }: Job): Promise<Outcome> {
  const recorder = new PassRecorder();
  const { functions } = recorder;
  const diagnostics: Diagnostic[] = [];
  let cpus: string[] = [];
  try {
    const target = await loadTarget(triple);
    cpus = Object.keys(target.cpus ?? {}).sort();
    const pipeline = createPipeline({
      target,
      triple,
      cpu,
      optLevel: Number(level) as OptLevel,
      listener: recorder,
      plugins: [recorder],
      onDiagnostic: (diagnostic) => diagnostics.push(diagnostic),
    });
    const options = { file: 'input' };
    const source =
      language === 'mir' ? (await import('@gisel/mir-io')).parseMIR(text, pipeline, options) : parseIR(text, options);
    return { trace: { functions, output: pipeline.emitAssembly(source) }, diagnostics, cpus };
  } catch (error) {
    if (error instanceof GiselError) diagnostics.push(...error.diagnostics);
    return { trace: { functions, error: error instanceof Error ? error.message : String(error) }, diagnostics, cpus };
  }
}

addEventListener(
  'message',
  ({ data }: MessageEvent<Job>) => void compile(data).then((outcome) => postMessage(outcome)),
);
