// What the target's generic opcodes and intrinsics mean, for the interpreter.
import type { Semantics } from '@gisel/core/check';
import { AddressSpace } from '../address-spaces.js';
import { arithmeticOperations } from './arithmetic.js';
import { combinedOperations } from './combined.js';

const { Flat, Global, Constant, Constant32Bit } = AddressSpace;
const DEVICE_MEMORY: readonly number[] = [Global, Constant, Constant32Bit];

export const semantics: Semantics = {
  operations: (kit) => [...arithmeticOperations(kit), ...combinedOperations(kit)],
  reaches: (pointer, object) => pointer === Flat || (DEVICE_MEMORY.includes(pointer) && DEVICE_MEMORY.includes(object)),
};
