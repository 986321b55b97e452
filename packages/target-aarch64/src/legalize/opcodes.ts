// The target's own generic instructions.
import { generic } from '@gisel/core/target';
import { instructions } from '../instructions/index.js';

export const {
  G_AARCH64_JOIN_HALVES: JOIN_HALVES,
  G_AARCH64_SPLIT_HALVES: SPLIT_HALVES,
  G_AARCH64_FROM_HALF: FROM_HALF,
  G_AARCH64_TO_HALF: TO_HALF,
  G_AARCH64_CMPXCHG_PAIR: CMPXCHG_PAIR,
  G_AARCH64_READ_SYSTEM: READ_SYSTEM,
  G_AARCH64_WRITE_SYSTEM: WRITE_SYSTEM,
} = instructions.add({
  /** From two words to a Q register, and back. */
  G_AARCH64_JOIN_HALVES: generic('result = source source'),
  G_AARCH64_SPLIT_HALVES: generic('result result = source'),
  /** The half is in the low bits of an `s32`. */
  G_AARCH64_FROM_HALF: generic('result = source'),
  G_AARCH64_TO_HALF: generic('result = source'),
  /** The words that it found, from those that it expects and those that it stores. */
  G_AARCH64_CMPXCHG_PAIR: generic('value value = address value value value value', 'load', 'store'),
  G_AARCH64_READ_SYSTEM: generic('value = #register', 'side-effects'),
  G_AARCH64_WRITE_SYSTEM: generic('#register value', 'side-effects'),
});
