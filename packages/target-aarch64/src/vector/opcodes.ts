// The target's own generic instructions on vectors. No register holds a scalar of 8 or 16 bits, so an `s32` stands for
// such a lane.
import { generic } from '@gisel/core/target';
import { instructions } from '../instructions/index.js';

export const {
  G_AARCH64_VECTOR_CONSTANT: VECTOR_CONSTANT,
  G_AARCH64_DUP: DUP,
  G_AARCH64_GET_LANE: GET_LANE,
  G_AARCH64_SET_LANE: SET_LANE,
  G_AARCH64_BIT_SELECT: BIT_SELECT,
} = instructions.add({
  G_AARCH64_VECTOR_CONSTANT: generic('value = #low #high'),
  G_AARCH64_DUP: generic('vector = element'),
  /** It extends by zeros. */
  G_AARCH64_GET_LANE: generic('element = vector #lane'),
  G_AARCH64_SET_LANE: generic('vector = vector element #lane'),
  /** Each bit of the first source chooses that of the second, or else of the third. */
  G_AARCH64_BIT_SELECT: generic('value = value value value'),
});
