// Builds a memory instruction of any family from an address, by the names of its operands.
import type { Builder, Dst, Instr, Opcode, Operand, Reg } from '@gisel/core';
import { opcodeNamed } from '../instructions/index.js';
import type { Address } from './addresses.js';

/** The bit of a cache policy that makes an atomic return the old value. */
export const RETURNS = 1;

/** Finds the forms of one row, each by name only once. */
export function formsOf(base: string, ending = ''): (suffix: string) => Opcode {
  const forms: Record<string, Opcode | undefined> = {};
  return (suffix) => (forms[suffix] ??= opcodeNamed(base + suffix + ending));
}

/** What is not part of the address. A field that is left out is 0. */
export interface Payload {
  readonly result?: Dst;
  readonly data?: readonly Reg[];
  readonly policy?: number;
  readonly gds?: number;
  readonly swizzled?: number;
  readonly format?: number;
}

function operandNamed(name: string, address: Address, payload: Payload): Operand | undefined {
  switch (name) {
    case 'vdst':
    case 'sdst':
      return payload.result;
    case 'data':
    case 'data0':
      return payload.data?.[0];
    case 'data1':
      return payload.data?.[1];
    case 'offset0':
      return address.offset;
    case 'offset1':
      return address.offset + 1;
    case 'policy':
    case 'gds':
    case 'swizzled':
    case 'format':
      return payload[name];
    default:
      return address[name as Exclude<keyof Address, 'suffix'>];
  }
}

/** It makes the access that `original` describes. */
export function buildAccess(b: Builder, opcode: Opcode, address: Address, payload: Payload, original: Instr): Instr {
  const mi = b.insert(
    opcode,
    opcode.operands.map(({ name }) => operandNamed(name, address, payload) ?? 0),
  );
  mi.memory = original.memory;
  return mi;
}
