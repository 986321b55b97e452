// What the rules of this folder share.
import type { Instr, Opcode } from '@gisel/core';
import { P } from '@gisel/core/target';

export const x = P.reg('x');
export const y = P.reg('y');
export const z = P.reg('z');
export const inner = P.reg('inner');
export const c = P.int('c');

/** An opcode, or the name of an intrinsic without its prefix. */
export type Operation = Opcode | string;

export const operationOf = (mi: Instr): Operation => mi.intrinsic?.replace(/^llvm\.amdgcn\./, '') ?? mi.opcode;
