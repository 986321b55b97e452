// What `gisel target check` needs to know, and what it would find if it were not declared here.
import type { Checking } from '@gisel/core/target';
import { opcodeNumbers } from './instructions/numbers.js';

export const checking: Checking = {
  addressSpaces: [0, 1, 3, 5],
  encodings: opcodeNumbers,
};
