import { InstructionSet } from '@gisel/core/target';
import type { GpuRow } from './row.js';

export const instructions = new InstructionSet<GpuRow>();
