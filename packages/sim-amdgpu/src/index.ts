import { checkBytes } from './arguments.js';
import type { Launch } from './launch/launch.js';
import { runKernel, type RunStatistics } from './launch/run.js';
import { loadProgram } from './loader/load.js';

export { SimulatorError } from './errors.js';
export type { KernelArgument, Launch } from './launch/launch.js';
export type { RunStatistics } from './launch/run.js';

export interface CodeObject {
  /** Such as `gfx900`. */
  readonly processor: string;
  readonly kernels: readonly string[];
  /** Every run starts from the global variables that the file and its constructors give. Throws a `SimulatorError` at a fault. */
  run(launch: Launch): RunStatistics;
}

/** Takes a linked HSA code object, or an object file that needs no other. Throws a `SimulatorError` at a bad one. */
export function loadCodeObject(bytes: Uint8Array): CodeObject {
  checkBytes(bytes);
  const program = loadProgram(bytes);
  return {
    processor: program.processor.name,
    kernels: program.kernels.map(({ name }) => name),
    run: (launch) => runKernel(program, launch),
  };
}
