// The image intrinsics, with 32-bit data and coordinates. The address is packed into one tuple, and the result has a
// word for each channel that the mask asks for.
import { type Instr, NO_REG, type Reg, s32 } from '@gisel/core';
import { type Rewriter, type RuleBook, needs, padLanes, popCount } from '@gisel/core/target';
import { type ImageOperation, imageOperation } from '../image-intrinsics.js';
import { AG } from '../instructions/generic.js';
import { hasTuple } from './types.js';

export function imageRules({ intrinsics }: RuleBook): void {
  intrinsics((name) => {
    const image = imageOperation(name);
    return image && ((b, mi) => accessImage(b, mi, image));
  });
}

function accessImage(b: Rewriter, mi: Instr, image: ImageOperation): void {
  const { numDefs } = mi;
  const at = (argument: number): number => numDefs + 1 + argument;
  const address = mi.regs(at(image.address), at(image.resource));
  needs(numDefs <= 1 && mi.imm(at(image.controls)) === 0, 'no report of failures');
  const data = mi.type(numDefs === 1 ? 0 : 1);
  needs(data.elementBits >= 32 && address.every((reg) => b.typeOf(reg) === s32), 'data and coordinates of 32 bits');
  const isRead = numDefs === 1 && image.access !== 'atomic';
  const channels = !isRead
    ? data.lanes
    : image.operation.startsWith('gather4')
      ? 4
      : popCount(mi.bigImm(at(image.dmask)));
  needs(channels <= data.lanes, 'a lane for each channel');
  if (channels === 0) {
    b.undef(mi.reg(0));
    return;
  }
  if (image.operation === 'atomic.cmpswap')
    mi.setReg(at(0), b.merge(data.withLanes(2), mi.regs(at(0), at(2)))).setReg(at(1), NO_REG);
  const packed = pack(b, address);
  address.forEach((_, i) => mi.setReg(at(image.address + i), i === 0 ? packed : NO_REG));
  mi.setOpcode(numDefs === 1 ? AG.INTRIN_IMAGE_LOAD : AG.INTRIN_IMAGE_STORE);
  // The last operand says which of the coordinates and the gradients have 16 bits.
  mi.addImm(0);
  if (channels < data.lanes) padLanes(b, b.detachResult(mi, 0, data.withLanes(channels)), mi.reg(0));
}

function pack(b: Rewriter, address: readonly Reg[]): Reg {
  const words = address.slice();
  while (!hasTuple(32 * words.length)) words.push(b.undef(s32));
  return words.length === 1 ? words[0] : b.merge(s32.withLanes(words.length), words);
}
