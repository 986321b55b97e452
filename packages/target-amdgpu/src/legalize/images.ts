// The image intrinsics. The address is packed into one tuple, and the result has the channels that the mask asks for.
import { G, type Instr, NO_REG, type Reg, s16, s32 } from '@gisel/core';
import { type Rewriter, type RuleBook, needs, padLanes } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';
import { type ImageOperation, TexFail, ShortAddress, imageOperation } from '../image-intrinsics.js';
import { AG } from '../instructions/generic.js';
import { channelRegisters, packChannels, packHalves, tupleOf, unpackChannels } from './channels.js';
import { hasTuple } from './types.js';

const channelsIn = (dmask: number): number => dmask.toString(2).replaceAll('0', '').length;

export function imageRules({ intrinsics }: RuleBook): void {
  intrinsics((name) => {
    const image = imageOperation(name);
    return image && ((b, mi) => accessImage(b, mi, image));
  });
}

function accessImage(b: Rewriter, mi: Instr, image: ImageOperation): void {
  const { numDefs } = mi;
  const at = (argument: number): number => numDefs + 1 + argument;
  const controls = mi.imm(at(image.controls));
  needs(controls >= 0 && controls <= (TexFail.Failure | TexFail.LevelOfDetail), 'a texfailctrl from 0 to 3');
  needs(
    numDefs === 2 ? image.access === 'load' && mi.type(1) === s32 : numDefs < 2 && controls === 0,
    'a load with a word for its report of failures, or no such report',
  );
  const data = mi.type(numDefs > 0 ? 0 : 1);
  const isHalves = data.elementBits === 16 && (image.access === 'load' || image.access === 'store');
  needs(isHalves || data.elementBits >= 32, 'data of 32 bits');
  const isGather = image.operation.startsWith('gather4');
  const isRead = numDefs > 0 && image.access !== 'atomic';
  const gpu = gpuOf(b.fn.subtarget);
  // gfx810 packs channels, but miscounts the registers of a store.
  const isMiscounted = gpu.gen === Gen.GFX8 && !gpu.hasUnpackedD16 && !isRead;
  needs(!isHalves || !isMiscounted, 'data of 32 bits on this processor');
  needs(controls === 0 || gpu.cdna < 2, 'no report of failures on this processor');
  // Without a sampler there is no level of detail to warn of, and GFX12 has no bit for it.
  const reports = gpu.gen >= Gen.GFX12 && image.sampler < 0 ? controls & TexFail.Failure : controls;
  if (numDefs === 2) {
    mi.setImm(at(image.controls), reports);
    // The hardware takes a mask of no channel for one of the first.
    if (reports !== 0 && mi.imm(at(image.dmask)) === 0) mi.setImm(at(image.dmask), 1);
  }
  const channels = !isRead ? data.lanes : isGather ? 4 : channelsIn(mi.imm(at(image.dmask)));
  needs(channels <= data.lanes, 'a lane for each channel');
  const report = numDefs === 2 ? mi.reg(1) : undefined;
  if (report !== undefined && reports === 0) b.constant(report, 0);
  if (channels === 0) {
    b.undef(mi.reg(0));
    return;
  }
  if (image.operation === 'atomic.cmpswap')
    mi.setReg(at(0), b.merge(data.withLanes(2), mi.regs(at(0), at(2)))).setReg(at(1), NO_REG);
  else if (isHalves && !isRead) mi.setReg(at(0), packChannels(b, mi.reg(at(0))));

  const { words, short } = addressWords(b, image, (from, to) => mi.regs(at(from), at(to)));
  // On gfx90a even an address of one word must be in an even register, as only a tuple is.
  while (!hasTuple(32 * words.length) || (gpu.alignsVectorTuples && words.length === 1)) words.push(b.undef(s32));
  for (let i = image.address; i < image.resource; i++) mi.setReg(at(i), NO_REG);
  mi.setReg(at(image.address), tupleOf(b, words));
  if (report !== undefined) mi.removeOperand(1);
  mi.setOpcode(AG[`INTRIN_IMAGE_${numDefs > 0 ? 'LOAD' : 'STORE'}${isHalves ? '_D16' : ''}`]);
  mi.addImm(short);

  if (report !== undefined && reports !== 0) {
    // The report is the word after the data.
    const count = isHalves ? channelRegisters(b, channels).lanes : channels;
    needs(isHalves || data.elementBits === 32, 'data of 16 or 32 bits');
    const result = b.detachResult(mi, 0, s32.withLanes(count + 1));
    const all = b.unmerge(s32, mi.reg(0));
    const loaded = tupleOf(b, all.slice(0, count));
    b.copy(report, all[count]);
    if (isHalves) unpackChannels(b, result, loaded, channels);
    else if (channels < data.lanes) padLanes(b, result, loaded);
    else b.copy(result, loaded);
  } else if (isHalves && isRead)
    unpackChannels(b, b.detachResult(mi, 0, channelRegisters(b, channels)), mi.reg(0), channels);
  else if (channels < data.lanes) padLanes(b, b.detachResult(mi, 0, data.withLanes(channels)), mi.reg(0));
}

/** What has 16 bits is packed where the instruction can be told so, and otherwise extended, which is exact. */
function addressWords(
  b: Rewriter,
  image: ImageOperation,
  between: (from: number, to: number) => Reg[],
): { words: Reg[]; short: number } {
  const { gen } = gpuOf(b.fn.subtarget);
  const isShort = (reg: Reg): boolean => b.typeOf(reg) === s16;
  const fits = (reg: Reg): boolean => isShort(reg) || b.typeOf(reg) === s32;
  needs(between(image.address, image.resource).every(fits), 'an address in parts of 16 or 32 bits');
  const extension = image.sampler < 0 ? G.ZEXT : G.FPEXT;
  const extend = (reg: Reg): Reg => (isShort(reg) ? b.unary(extension, s32, reg) : reg);
  const extras = between(image.address, image.gradients);
  const gradients = between(image.gradients, image.coordinates);
  const coordinates = between(image.coordinates, image.resource);

  // One bit shortens the coordinates and the bias, and on GFX9 the gradients too.
  const bias = /\.b\b/.test(image.operation) ? [extras[Number(image.operation.endsWith('.o'))]] : [];
  const shortened = [...coordinates, ...bias, ...(gen === Gen.GFX9 ? gradients : [])];
  if (gen < Gen.GFX9 || !shortened.every(isShort))
    return { words: [...extras, ...gradients, ...coordinates].map(extend), short: 0 };

  // The gradients along each axis of the screen start a word.
  const packsGradients = gen === Gen.GFX9 && gradients.length > 0;
  const axes = [gradients.slice(0, gradients.length / 2), gradients.slice(gradients.length / 2)];
  const words = [
    ...extras.map((reg) => b.resize(G.ANYEXT, s32, reg)),
    ...(packsGradients ? axes.flatMap((axis) => packHalves(b, axis)) : gradients.map(extend)),
    ...packHalves(b, coordinates),
  ];
  return { words, short: ShortAddress.Coordinates | (packsGradients ? ShortAddress.Gradients : 0) };
}
