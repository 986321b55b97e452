// With AVX, the ABI passes a wide vector in one YMM or ZMM register. This target has none, so it refuses such a call,
// unless the callee is local and its address is never taken: then no other compiler's code is on either side.
import type { Addressable, Builder, CallLowering, LLT, Signature } from '@gisel/core';
import { overrideCalls } from '@gisel/core/target';

/** The lanes of a long mask are bytes there. */
const isWide = (type: LLT): boolean =>
  type.isVector && (type.bits > 128 || (type.elementBits === 1 && type.lanes > 16));

const isLocal = (symbol: Addressable | undefined): boolean => symbol?.kind === 'function' && symbol.hasLocalLinkage;

const refusal = (type: LLT): string =>
  `with AVX, a ${type.toString()} crosses a call in a register that the x86 target does not use`;

function check({ fn, position }: Builder, { args, result }: Signature, callee: Addressable | undefined): void {
  if (!fn.subtarget.has('avx') || isLocal(callee)) return;
  const parts = [...args, ...(result ? [result] : [])].flatMap((value) => value.parts);
  const wide = parts.find(({ type }) => isWide(type));
  if (!wide) return;
  throw fn.module.source.error(position >= 0 ? position : fn.symbol.position, refusal(wide.type), [
    'pass it by pointer, or compile both sides without AVX',
  ]);
}

export const refusingAvxVectors = (calls: CallLowering): CallLowering =>
  overrideCalls(calls, {
    lowerEntry(b, signature) {
      check(b, signature, b.fn.symbol);
      calls.lowerEntry(b, signature);
    },
    lowerCall(b, call) {
      check(b, call, typeof call.callee === 'number' ? undefined : call.callee.symbol);
      return calls.lowerCall(b, call);
    },
    refuseAddress(symbol, machine, partTypes) {
      if (symbol.kind !== 'function' || !isLocal(symbol)) return calls.refuseAddress?.(symbol, machine);
      const wide = partTypes?.().find(isWide);
      return wide && machine.subtargetOf(symbol).has('avx') ? refusal(wide) : undefined;
    },
  });
