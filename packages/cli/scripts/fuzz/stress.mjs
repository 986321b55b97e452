// Modules from llvm-stress-22, which mixes types and control flow as no front end would. They cannot be run.
import { execFileSync } from 'node:child_process';

export const stressModule = (seed) => execFileSync('llvm-stress-22', [`-seed=${seed}`], { encoding: 'utf8' });

/** Widths keep their order, so that casts stay valid. i32 stays, as masks need it. */
const ODD_WIDTHS = { i8: [2, 3, 7, 9, 15], i16: [17, 24, 31], i64: [33, 48, 65, 96, 128] };
const ODD_LENGTHS = [1, 3, 3, 5, 6, 7, 9, 13];

/** llvm-stress makes only powers of two. This gives each of its widths and vector lengths another. */
export function withOddTypes(text, random) {
  const widths = new Map(Object.entries(ODD_WIDTHS).map(([type, choices]) => [type, `i${random.pick(choices)}`]));
  const lengths = new Map([1, 2, 4, 8, 16].map((length) => [length, random.pick(ODD_LENGTHS)]));
  const resize = (lanes) => Array.from({ length: lengths.get(lanes.length) }, (_, i) => lanes[i % lanes.length]);
  const reshuffle = (mask) => mask.replace(/(?<= )\d+/g, () => random.below(2 * mask.split(',').length));
  return text
    .replace(/bitcast (?!ptr).* to (.*)/g, 'load $1, ptr %0')
    .replace(/\bi(?:8|16|64)\b/g, (type) => widths.get(type))
    .replace(/(?<=<)\d+(?= x)/g, (length) => lengths.get(Number(length)))
    .replace(/(?<=<)[a-z][^<>]*(?=>)/g, (lanes) => resize(lanes.split(', ')).join(', '))
    .replace(/<i32 [^<]*>$(?<=shufflevector .*)/gm, reshuffle);
}

/** A GPU's variables are in address space 5. Either they are cast to flat pointers, or every pointer moves there. */
export function forGpu(text, isFlat) {
  return isFlat
    ? text.replace(
        /(%\w+) = (alloca .*)/g,
        '$1.5 = $2, addrspace(5)\n  $1 = addrspacecast ptr addrspace(5) $1.5 to ptr',
      )
    : text.replace(/= alloca .*/g, '$&, addrspace(5)').replace(/\bptr\b/g, 'ptr addrspace(5)');
}
