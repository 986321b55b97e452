// Loads, stores and prefetches.
import { G, type Instr } from '@gisel/core';
import { type Emitter, P, type SelectionRule, log2, rule } from '@gisel/core/target';
import { WHOLE, op } from '../instructions/index.js';
import { generalLetter, zeroOf } from '../registers.js';
import { addressOf, insertAccess } from './addresses.js';
import { isOrdered, loadAcquire, storeRelease } from './atomics.js';
import { isInGpr, orZero, resized } from './operands.js';

/** What follows LDR or STR in the stem of an access that does not extend by the sign. */
const sizeLetters = (mi: Instr): string =>
  (isInGpr(mi, mi.reg(0)) ? ['BB', 'HH', 'W', 'X'] : 'BHSDQ')[log2(mi.mem.bytes)];

const load: Emitter = (b, m) => {
  const { root } = m;
  const [{ bytes }, { bits }] = [root.mem, root.type(0)];
  if (isOrdered(root.mem)) {
    loadAcquire(b, m);
    return;
  }
  const [form, ...address] = addressOf(b, root, root.reg(1), bytes);
  const isNarrow = 8 * bytes < bits;
  const signed = bytes === 4 ? 'SW' : `S${'BH'[bytes - 1]}${generalLetter(bits)}`;
  const name =
    isNarrow && root.opcode === G.SEXTLOAD
      ? `LDR${signed}${form}`
      : `LDR${sizeLetters(root)}${form}${isNarrow && bits === 64 ? WHOLE : ''}`;
  b.insert(op(name), [root.reg(0), ...address]).setMemory(root.mem);
};

const store: Emitter = (b, m) => {
  const { root } = m;
  const [value, { bytes }] = [root.reg(0), root.mem];
  if (isOrdered(root.mem)) {
    storeRelease(b, m);
    return;
  }
  const isZero = orZero(root, value) !== value;
  const isWord = bytes <= 4 && isInGpr(root, value);
  const source = isZero ? zeroOf(8 * bytes) : isWord ? resized(b, value, 32) : value;
  insertAccess(b, `STR${sizeLetters(root)}`, source, addressOf(b, root, root.reg(1), bytes)).setMemory(root.mem);
};

/** Its kind is what it is for, the level of cache, and whether the data is used only once. */
const prefetch: Emitter = (b, { root }) => {
  const [writes, locality, isData] = [1, 2, 3].map((i) => root.imm(i));
  const kind = (isData ? writes << 4 : 8) | (locality === 0 ? 1 : (3 - locality) << 1);
  insertAccess(b, 'PRFM', kind, addressOf(b, root, root.reg(0), 8));
};

export const memoryRules = (): SelectionRule[] => [
  ...[G.LOAD, G.ZEXTLOAD, G.SEXTLOAD].map((root) => rule(P.op(root), load)),
  rule(P.op(G.STORE), store),
  rule(P.op(G.PREFETCH), prefetch),
];
