import { InstructionSet } from '@gisel/core/target';

export const instructions = new InstructionSet();
