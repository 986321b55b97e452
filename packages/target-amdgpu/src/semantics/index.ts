// What the target's generic opcodes and intrinsics mean, for the interpreter.
import type { Semantics } from '@gisel/core/check';
import { AddressSpace, GLOBAL_SPACES } from '../address-spaces.js';
import { arithmeticOperations } from './arithmetic.js';
import { combinedOperations } from './combined.js';

export const semantics: Semantics = {
  operations: (kit) => [...arithmeticOperations(kit), ...combinedOperations(kit)],
  reaches: (pointer, object) =>
    pointer === AddressSpace.Flat || (GLOBAL_SPACES.includes(pointer) && GLOBAL_SPACES.includes(object)),
};
