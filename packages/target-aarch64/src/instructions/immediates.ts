// Which constants an instruction can hold, and as what bits.
import { FloatConstant, FloatFormats } from '@gisel/core';

export const fitsArithmetic = (value: number): boolean =>
  value >= 0 && (value < 0x1000 || (value < 0x1000000 && value % 0x1000 === 0));

/** A quick test that most constants fail: either its halves are equal, or its bits change in two places at most. */
function mayRepeatOneRun(mask: bigint, bits: number): boolean {
  const half = BigInt(bits / 2);
  if (mask >> half === BigInt.asUintN(bits / 2, mask)) return true;
  const changes = BigInt.asUintN(bits - 1, mask ^ (mask >> 1n));
  const rest = changes & (changes - 1n);
  return (rest & (rest - 1n)) === 0n;
}

/** The bits `N:immr:imms` of a run of ones that is rotated within an element, and repeated. None for any other mask. */
export function logicalImmediate(value: bigint, bits: number): number | undefined {
  const mask = BigInt.asUintN(bits, value);
  if (!mayRepeatOneRun(mask, bits)) return undefined;
  let element = mask.toString(2).padStart(bits, '0');
  for (let half = bits / 2; half >= 2 && element.startsWith(element.slice(half)); half /= 2)
    element = element.slice(half);
  const size = element.length;
  const ones = element.replaceAll('0', '').length;
  const before = (element + element).indexOf(`0${'1'.repeat(ones)}0`);
  if (ones === 0 || before < 0) return undefined;
  const rotation = (before + 1 + ones) % size;
  return (Number(size === 64) << 12) | (rotation << 6) | ((-2 * size) & 0x3f) | (ones - 1);
}

export const fitsLogical = (value: bigint, bits: number): boolean => logicalImmediate(value, bits) !== undefined;

/** Lowest first. */
function halfwordsOf(value: bigint, bits: number): number[] {
  const low = Number(BigInt.asUintN(32, value));
  if (bits === 32) return [low & 0xffff, low >>> 16];
  const high = Number(BigInt.asUintN(32, value >> 32n));
  return [low & 0xffff, low >>> 16, high & 0xffff, high >>> 16];
}

const [MOVN, MOVZ, ORR_WITH_ZERO] = [0x12800000, 0x52800000, 0x320003e0];

/** The one instruction that `mov` stands for, but for its size and its result. */
export function moveImmediate(value: bigint, bits: number): number | undefined {
  if (value >= 0n && value <= 0xffffn) return MOVZ | (Number(value) << 5);
  const halfwords = halfwordsOf(value, bits);
  for (const background of [0, 0xffff]) {
    const first = halfwords.findIndex((each) => each !== background);
    if (first !== halfwords.findLastIndex((each) => each !== background)) continue;
    const place = Math.max(first, 0);
    return (background === 0 ? MOVZ : MOVN) | (place << 21) | ((halfwords[place] ^ background) << 5);
  }
  const mask = logicalImmediate(value, bits);
  return mask === undefined ? undefined : ORR_WITH_ZERO | (mask << 10);
}

const joined = (halfwords: readonly number[]): bigint =>
  halfwords.reduceRight((sum, each) => (sum << 16n) | BigInt(each), 0n);

/** A constant that one `mov` makes, and the halfwords in which `value` differs from it, by their shifts. */
export function movePlan(value: bigint, bits: number): readonly [bigint, (readonly [number, number])[]] {
  if (moveImmediate(value, bits) !== undefined) return [value, []];
  const halfwords = halfwordsOf(value, bits);
  const onBackground = (background: number): number[] => {
    const first = halfwords.findIndex((each) => each !== background);
    return halfwords.map((each, i) => (i === first ? each : background));
  };
  const repeats = [0, 2].map((from) => halfwords.map((_, i) => halfwords[(from + (i % 2)) % halfwords.length]));
  const patches = (start: readonly number[]): (readonly [number, number])[] =>
    halfwords.flatMap((each, i) => (each === start[i] ? [] : [[each, 16 * i] as const]));
  const start = [onBackground(0), onBackground(0xffff), ...repeats.filter((each) => fitsLogical(joined(each), bits))]
    .map((each) => [each, patches(each).length] as const)
    .reduce((best, each) => (each[1] < best[1] ? each : best))[0];
  return [BigInt.asIntN(bits, joined(start)), patches(start)];
}

/** What eight bits stand for: a sign, three bits of exponent and four of fraction. */
export const expandFloat = (bits: number): number =>
  (bits & 0x80 ? -1 : 1) * (1 + (bits & 15) / 16) * 2 ** ((((bits >> 4) & 7) ^ 4) - 3);

export function floatImmediate(value: FloatConstant | number): number | undefined {
  const { bits } =
    typeof value === 'number' ? FloatConstant.of(FloatFormats.double, value) : value.convert(FloatFormats.double);
  const exponent = Number((bits >> 52n) & 0x7ffn) - 1023;
  if (BigInt.asUintN(48, bits) !== 0n || exponent < -3 || exponent > 4) return undefined;
  return (Number(bits >> 63n) << 7) | (((exponent + 3) ^ 4) << 4) | Number((bits >> 48n) & 15n);
}
