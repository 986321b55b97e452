// A processor that has every generic instruction and nothing else, for rules that hold on any target.
import type { PipelineOptions, Target } from '../index.js';
import { InstructionSet, RegisterFile, lazy } from '../target.js';

/** The width of a pointer in each address space. */
export const POINTER_WIDTHS: readonly number[] = [64, 32, 16, 8, 4];

/** One for each byte order. */
export const neutralPipelines: () => readonly PipelineOptions[] = lazy(() => {
  const pointers = POINTER_WIDTHS.map((bits, space) => `p${space}:${bits}:64`).join('-');
  const target: Target = {
    name: 'neutral',
    architectures: ['little', 'big'],
    defaultTriple: 'little',
    dataLayout: ({ architecture }) => `${architecture === 'big' ? 'E' : 'e'}-${pointers}`,
    codeAlign: 1,
    cpus: { any: [] },
    features: {},
    defaultCpu: () => 'any',
    registers: new RegisterFile(),
    instructions: new InstructionSet(),
    translation: { laneIndexBits: 32 },
  };
  return target.architectures.map((triple) => ({ target, triple }));
});
