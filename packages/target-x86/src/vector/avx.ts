// With AVX, the ABI passes a wide vector in one YMM or ZMM register. This target has none, so it refuses such a call.
import type { Builder, CallLowering, Signature } from '@gisel/core';
import { overrideCalls } from '@gisel/core/target';

function check({ fn, position }: Builder, { args, result }: Signature): void {
  if (!fn.subtarget.has('avx')) return;
  const parts = [...args, ...(result ? [result] : [])].flatMap((value) => value.parts);
  // The lanes of a long mask are bytes there.
  const wide = parts.find(
    ({ type }) => type.isVector && (type.bits > 128 || (type.elementBits === 1 && type.lanes > 16)),
  );
  if (!wide) return;
  throw fn.module.source.error(
    position >= 0 ? position : fn.symbol.position,
    `with AVX, a ${wide.type.toString()} crosses a call in a register that the x86 target does not use`,
    ['pass it by pointer, or compile both sides without AVX'],
  );
}

export const refusingAvxVectors = (calls: CallLowering): CallLowering =>
  overrideCalls(calls, {
    lowerEntry(b, signature) {
      check(b, signature);
      calls.lowerEntry(b, signature);
    },
    lowerCall(b, call) {
      check(b, call);
      return calls.lowerCall(b, call);
    },
  });
