// The out-of-line atomics that gcc and clang call by default, and that only the static libgcc has. These use exclusive
// loads and stores, which every processor has. They change only x0, x1, x15 to x17 and the flags.
import type { Routine } from '../processor.js';

const NAME = /^__aarch64_(cas|swp|ldadd|ldclr|ldeor|ldset)(1|2|4|8|16)_(relax|acq|rel|acq_rel|sync)$/;

/** Each sets x17 from the old value in x0 and the operand in x16. */
const UPDATES: Readonly<Record<string, number>> = {
  swp: 0xaa10_03f1, // mov
  ldadd: 0x8b10_0011, // add
  ldclr: 0x8a30_0011, // bic
  ldeor: 0xca10_0011, // eor
  ldset: 0xaa10_0011, // orr
};
const ORDERED = 1 << 15;
const [BARRIER, RET] = [0xd503_3bbf, 0xd65f_03c0];

function loopOf(operation: string, log2: number, acquire: number, release: number): number[] {
  const size = log2 * 2 ** 30;
  if (log2 === 4) {
    // A pair is read atomically only if a store follows, so one that differs is written back.
    return [
      0xaa00_03f0, // mov x16, x0
      0xaa01_03f1, // mov x17, x1
      0xc87f_0480 + acquire, // 1: ldxp x0, x1, [x4]
      0xeb10_001f, // cmp x0, x16
      0xfa51_0020, // ccmp x1, x17, #0, eq
      0x5400_0061, // b.ne 2f
      0xc82f_0c82 + release, // stxp w15, x2, x3, [x4]
      0x1400_0002, // b 3f
      0xc82f_0480 + release, // 2: stxp w15, x0, x1, [x4]
      0x35ff_ff2f, // 3: cbnz w15, 1b
    ];
  }
  if (operation === 'cas') {
    return [
      0xd340_0010 + ((8 << log2) - 1) * 2 ** 10, // ubfx x16, x0, #0, #bits
      0x085f_7c40 + size + acquire, // 1: ldxr x0, [x2]
      0xeb10_001f, // cmp x0, x16
      0x5400_0061, // b.ne 2f
      0x080f_7c41 + size + release, // stxr w15, x1, [x2]
      0x35ff_ff8f, // cbnz w15, 1b; 2:
    ];
  }
  return [
    0xaa00_03f0, // mov x16, x0
    0x085f_7c20 + size + acquire, // 1: ldxr x0, [x1]
    UPDATES[operation],
    0x080f_7c31 + size + release, // stxr w15, x17, [x1]
    0x35ff_ffaf, // cbnz w15, 1b
  ];
}

export function atomicRoutine(name: string): Routine | undefined {
  const [, operation, bytes, order] = NAME.exec(name) ?? [];
  if (!operation || (bytes === '16' && operation !== 'cas')) return undefined;
  const [acquire, release] = [/^acq/, /rel$|sync/].map((pattern) => (pattern.test(order) ? ORDERED : 0));
  const loop = loopOf(operation, Math.log2(Number(bytes)), acquire, release);
  return [...loop, ...(order === 'sync' ? [BARRIER] : []), RET].map((word) => word.toString(16).padStart(8, '0'));
}
