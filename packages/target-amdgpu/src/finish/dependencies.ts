// S_WAITCNT_DEPCTR, which waits for the ALUs, and for vector memory to read its sources. GFX12 calls it s_wait_alu.
import { Builder, type Instr } from '@gisel/core';
import { Op } from '../instructions/index.js';
import { Kind, kindOf } from './kinds.js';

/** Its fields. It waits for those that are 0. */
export const Dependency = {
  /** Of vector memory. */
  VectorSources: 0x1c,
  /** What the vector ALU writes: VGPRs, VCC and other SGPRs. */
  VectorResults: 0xf000,
  VccResults: 0x2,
  MaskResults: 0xe00,
  ScalarResults: 0x1,
};
const EVERY_DEPENDENCY = 0xff9f;

export const waitFor =
  (fields: number) =>
  (b: Builder): void => {
    b.insert(Op.S_WAITCNT_DEPCTR, [EVERY_DEPENDENCY & ~fields]);
  };

export const waitsFor = (mi: Instr, field: number): boolean =>
  mi.opcode === Op.S_WAITCNT_DEPCTR && (mi.imm(0) & field) === 0;

/** Vector memory, LDS and exports wait for those by themselves. */
export const waitsForVectorResults = (mi: Instr): boolean =>
  waitsFor(mi, Dependency.VectorResults) ||
  (kindOf(mi.opcode) & (Kind.VectorMemory | Kind.DataShare | Kind.Export)) !== 0;
