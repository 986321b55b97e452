// Fills records with arguments: edge cases, everyday values and random bits.
import { FloatConstant, floatFormatOfSize } from '@gisel/core';
import { randomSource } from '../random-kernel.mjs';
import { CASES } from './wrapper.mjs';

const EDGES = [
  0,
  0,
  0.5,
  1,
  1,
  1.5,
  2,
  2.5,
  Math.PI,
  Infinity,
  ...[7, 8, 15, 16, 24, 31, 32, 53, 63, 64].map((n) => 2 ** n),
];

export function readLane(records, offset, bytes) {
  let value = 0n;
  for (let i = bytes - 1; i >= 0; i--) value = (value << 8n) | BigInt(records[offset + i]);
  return value;
}

function writeLane(records, offset, bytes, value) {
  for (let i = 0; i < bytes; i++) records[offset + i] = Number(BigInt.asUintN(8, value >> BigInt(8 * i)));
}

class Sampler {
  constructor(seed) {
    this.random = randomSource(seed);
  }

  below = (limit) => Math.floor(this.random() * limit);
  pick = (choices) => choices[this.below(choices.length)];
  nudge = () => this.pick([-1n, 0n, 0n, 1n]);

  bits(count) {
    let value = 0n;
    for (let i = 0; i < count; i += 32) value = (value << 32n) | BigInt(this.below(2 ** 32));
    return BigInt.asUintN(count, value);
  }

  integer(bits) {
    const kind = this.below(6);
    if (kind === 0) return BigInt(this.below(bits + 2));
    if (kind === 1) return this.pick([0n, 1n << BigInt(bits - 1)]) + this.nudge();
    if (kind === 2) return (this.pick([1n, -1n]) << BigInt(this.below(bits))) + this.nudge();
    return kind === 3 ? this.pick([1n, -1n]) * this.bits(1 + this.below(bits)) : this.bits(bits);
  }

  /** A nudge makes the least denormal of a zero, and the greatest number or a signaling NaN of an infinity. */
  float(bits) {
    const format = floatFormatOfSize(bits);
    const of = (value) => FloatConstant.of(format, value).bits;
    const sign = this.bits(1) << BigInt(bits - 1);
    const kind = this.below(12);
    if (kind < 3) return sign ^ (of(this.pick(EDGES)) + this.nudge());
    if (kind < 4) return sign | this.pick([this.bits(format.fractionBits), 1n << BigInt(format.fractionBits), of(NaN)]);
    return kind < 6 ? this.bits(bits) : sign | of(this.random() * this.pick([1, 1, 4, 100, 2 ** this.below(70)]));
  }
}

export function fillRecords({ parameters, pointers, groupSize, size }, seed) {
  const sampler = new Sampler(seed);
  const records = Uint8Array.from({ length: CASES * size }, () => sampler.below(256));
  for (let i = 0; i < CASES; i++) {
    // An integer beside a pointer is often an index.
    const mayIndex = pointers.length > 0 && sampler.below(2) === 0;
    for (const { fields, isUniform } of parameters) {
      for (const { offset, lanes, bits, bytes, isFloat } of fields) {
        const sample = () => {
          if (isFloat) return sampler.float(bits);
          return mayIndex && lanes === 1 ? sampler.bits(1) : sampler.integer(bits);
        };
        for (let at = i * size + offset, left = lanes; left > 0; left--, at += bytes) {
          const value = isUniform && i % groupSize > 0 ? readLane(records, at - size, bytes) : sample();
          writeLane(records, at, bytes, BigInt.asUintN(bits, value));
        }
      }
    }
  }
  return records;
}
