// Takes the values of merged loads out of the words that they share, and puts those of merged stores in.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT } from '../ir/llt.js';
import type { Reg } from '../ir/register.js';
import type { Link } from './chains.js';

/** In bytes. */
export const WORD = 4;

/** Of two bytes, or of whole words. */
export const typeOfBytes = (bytes: number): LLT =>
  bytes <= WORD ? LLT.scalar(8 * bytes) : LLT.scalar(8 * WORD).withLanes(bytes / WORD);

/** Whether a value can be cut into words, and joined from them. */
export function isWords({ machine }: MachineFunction, type: LLT): boolean {
  if (type.bits % (8 * WORD) !== 0 || type.elementBits % 8 !== 0) return false;
  return !type.element.isPointer || (!type.isVector && !machine.dataLayout.nonIntegral.includes(type.addressSpace));
}

/** The type in which a value is joined from words, or cut into them. */
const asWords = (type: LLT): LLT => (type.isVector ? typeOfBytes(type.bytes) : LLT.scalar(type.bits));

const recast = (b: Builder, type: LLT, value: Reg): Reg => (b.typeOf(value) === type ? value : b.cast(type, value));

export function wordsOf(b: Builder, value: Reg): Reg[] {
  const whole = recast(b, asWords(b.typeOf(value)), value);
  return b.typeOf(whole).bytes <= WORD ? [whole] : b.unmerge(typeOfBytes(WORD), whole);
}

/** A value of whole words. */
export const fromWords = (b: Builder, type: LLT, words: readonly Reg[]): Reg =>
  recast(b, type, words.length === 1 ? words[0] : b.merge(asWords(type), words));

/** Defines the result of each link anew, from `loaded`, which begins at offset `start`. */
export function extractLoaded(b: Builder, links: readonly Link[], start: number, loaded: Reg): void {
  const words = wordsOf(b, loaded);
  for (const { mi, offset, size } of links) {
    const first = Math.floor((offset - start) / WORD);
    const shift = 8 * ((offset - start) % WORD);
    const type = mi.opcode === G.LOAD ? mi.type(0) : LLT.scalar(8 * size);
    let value = words[first];
    if (shift > 0) value = b.lshr(b.typeOf(value), value, b.constant(b.typeOf(value), shift));
    if (size < b.typeOf(value).bytes) value = b.trunc(type, value);
    if (size > WORD) value = fromWords(b, type, words.slice(first, first + size / WORD));
    if (mi.opcode === G.LOAD) b.cast(mi.reg(0), value);
    else b.resize(mi.opcode === G.SEXTLOAD ? G.SEXT : G.ZEXT, mi.reg(0), value);
  }
}

/** The links leave no gaps, and do not overlap. */
export function packStored(b: Builder, links: readonly Link[], type: LLT): Reg {
  const word = type.element;
  const words: Reg[] = [];
  for (const { mi, offset, size } of links) {
    const shift = 8 * ((offset - links[0].offset) % WORD);
    if (size >= WORD) words.push(...wordsOf(b, mi.reg(0)));
    else if (shift === 0) words.push(b.resize(G.ZEXT, word, mi.reg(0)));
    else words.push(b.or(word, words.pop() as Reg, b.shl(word, b.zext(word, mi.reg(0)), b.constant(word, shift))));
  }
  return words.length === 1 ? words[0] : b.merge(type, words);
}
