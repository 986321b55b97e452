// The intrinsics on integers: carries, bit manipulation and checksums.
import { G, IntPredicate, type Opcode, s1, s32 } from '@gisel/core';
import type { Expansion } from '@gisel/core/target';
import type { Intrinsic, Intrinsics } from './intrinsic.js';

/** A carry is a byte, which comes before the sum. */
const withCarry =
  (opcode: Opcode): Expansion =>
  (b, mi) => {
    const [carry, left, right] = mi.regs(3);
    const [, carried] = b.pair(opcode, mi.reg(1), s1, left, right, b.test(IntPredicate.ne, carry, 0n));
    b.zext(mi.reg(0), carried);
  };

const withWideSource: Expansion = (b, mi) => {
  if (mi.type(3).bits < 32) b.convertSource(mi, 3, s32, G.ANYEXT);
  else b.keep();
};

export function integerIntrinsics(): Intrinsics {
  const table: Record<string, Intrinsic> = {
    'x86.sse42.crc32.32.8': { signature: 'w=wi', expand: withWideSource },
    'x86.sse42.crc32.32.16': { signature: 'w=wh', expand: withWideSource },
  };
  for (const [bits, n] of Object.entries({ 32: 'w', 64: 'd' })) {
    const binary = `${n}=${n}${n}`;
    table[`x86.addcarry.${bits}`] = { signature: `i${n}=i${n}${n}`, expand: withCarry(G.UADDE) };
    table[`x86.subborrow.${bits}`] = { signature: `i${n}=i${n}${n}`, expand: withCarry(G.USUBE) };
    table[`x86.sse42.crc32.${bits}.${bits}`] = { signature: binary };
    table[`x86.bmi.bextr.${bits}`] = { signature: binary, feature: 'bmi' };
    for (const name of ['bzhi', 'pdep', 'pext'])
      table[`x86.bmi.${name}.${bits}`] = { signature: binary, feature: 'bmi2' };
  }
  return table;
}
