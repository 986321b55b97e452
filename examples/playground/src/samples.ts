import average from '../samples/average.mir?raw';
import digits from '../samples/digits.ll?raw';
import hello from '../samples/hello.ll?raw';
import inlining from '../samples/inlining.ll?raw';
import kernel from '../samples/kernel.ll?raw';
import calculator from '../samples/switch.ll?raw';
import vectors from '../samples/vectors.ll?raw';
import type { Job } from './job.js';
import { TARGETS, type TargetEntry } from './targets.js';

export interface Sample {
  readonly label: string;
  readonly text: string;
  /** Where it compiles, on every processor. One that states its triple has that target. */
  readonly targets: readonly TargetEntry[];
  readonly level?: string;
}

const NO_GPU = TARGETS.filter(({ family }) => family !== 'amdgpu');
const only = (wanted: string): TargetEntry[] => TARGETS.filter(({ triple }) => triple === wanted);

export const SAMPLES: readonly Sample[] = [
  { label: 'Sum of digits', text: digits, targets: TARGETS },
  { label: 'Hello, world', text: hello, targets: TARGETS },
  { label: 'Inlining at -O3', text: inlining, targets: NO_GPU, level: '3' },
  { label: 'Vectors', text: vectors, targets: TARGETS },
  { label: 'A switch', text: calculator, targets: TARGETS },
  { label: 'A GPU kernel', text: kernel, targets: only('amdgcn-amd-amdhsa') },
  { label: 'Machine IR', text: average, targets: only('mipsel-linux-gnu') },
];

export const FIRST_JOB: Job = { text: SAMPLES[0].text, triple: TARGETS[0].triple, cpu: '', level: '2' };
