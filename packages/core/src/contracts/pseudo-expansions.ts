import { Builder } from '../ir/builder.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';

/** Builds what an instruction stands for. The builder is before it, and core erases it afterwards. */
export type PseudoExpansion = (b: Builder, mi: Instr) => void;

export type PseudoExpansions = readonly (readonly [Opcode, PseudoExpansion])[];
