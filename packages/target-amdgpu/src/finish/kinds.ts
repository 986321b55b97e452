// Which unit of the processor an instruction runs on, as bits, so that a pass can test for several at once.
import { type Instr, MachineFunction, type Opcode } from '@gisel/core';
import { AddressSpace } from '../address-spaces.js';
import { formOf } from '../instructions/index.js';
import { isMfma } from '../instructions/matrix.js';
import { isWaveSync } from '../instructions/memory.js';
import type { Encoding } from '../instructions/row.js';
import { instructions } from '../instructions/set.js';

export const Kind = {
  ScalarAlu: 1,
  /** Branches, waits and messages. */
  Control: 2,
  ScalarMemory: 4,
  VectorAlu: 8,
  Buffer: 16,
  /** Flat, global and scratch. */
  Flat: 32,
  DataShare: 64,
  Export: 128,
  VectorMemory: 16 | 32,
} as const;

const KINDS: Readonly<Record<Encoding, number>> = {
  sop1: Kind.ScalarAlu,
  sop2: Kind.ScalarAlu,
  sopk: Kind.ScalarAlu,
  sopc: Kind.ScalarAlu,
  sopp: Kind.Control,
  smem: Kind.ScalarMemory,
  vop1: Kind.VectorAlu,
  vop2: Kind.VectorAlu,
  vopc: Kind.VectorAlu,
  vop3: Kind.VectorAlu,
  vop3p: Kind.VectorAlu,
  sdwa: Kind.VectorAlu,
  dpp: Kind.VectorAlu,
  vintrp: Kind.VectorAlu,
  ds: Kind.DataShare,
  flat: Kind.Flat,
  global: Kind.Flat,
  scratch: Kind.Flat,
  mubuf: Kind.Buffer,
  mtbuf: Kind.Buffer,
  mimg: Kind.Buffer,
  exp: Kind.Export,
  pseudo: 0,
};

const kindsById: number[] = [];

export function kindOf({ id }: Opcode): number {
  while (kindsById.length <= id)
    kindsById.push(KINDS[formOf(instructions.opcodes[kindsById.length])?.encoding ?? 'pseudo']);
  return kindsById[id];
}

/** It writes back or invalidates a cache of vector memory. */
const controlsCache = (opcode: Opcode): boolean => (kindOf(opcode) & Kind.VectorMemory) !== 0 && opcode.hasSideEffects;

export const invalidatesCache = (opcode: Opcode): boolean => controlsCache(opcode) && opcode.name.includes('INV');

/** Whether a vector memory instruction may turn out to address LDS. */
export function mayReachLds({ opcode, memory }: Instr): boolean {
  if (formOf(opcode)?.encoding !== 'flat') return false;
  return memory.length === 0 || memory.some(({ addressSpace }) => addressSpace === AddressSpace.Flat);
}

export function reachesGds(mi: Instr): boolean {
  const i = mi.opcode.operandIndex('gds');
  return i >= 0 ? mi.imm(i) !== 0 : isWaveSync(mi.opcode);
}

/** Of selected code. */
export const hasMatrixProducts = (fn: MachineFunction): boolean =>
  fn.blocks().some((block) => block.instructions().some(({ opcode }) => isMfma(opcode)));
