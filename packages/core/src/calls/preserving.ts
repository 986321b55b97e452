// Conventions such as `preserve_mostcc`, under which a callee preserves more registers than it does under C's.
import type { Call } from '../contracts/call-lowering.js';
import { preservingMask } from '../contracts/register-usage.js';
import type { MachineFunction } from '../ir/function.js';
import type { RegisterMask } from '../ir/register-file.js';

/** On the way to a shared library, the code that binds a symbol lazily keeps only what C's convention needs. */
function isSurelyLocal({ callee }: Call): boolean {
  if (typeof callee === 'number' || callee.symbol.kind !== 'function') return false;
  const { hasBody, bindsLocally, visibility } = callee.symbol;
  return bindsLocally && (hasBody || visibility !== 'default');
}

/** What a call leaves as it was, but for the registers of its result. `usual` is what a call to C does. */
export function preservedAcross({ machine }: MachineFunction, call: Call, usual: RegisterMask): RegisterMask {
  const mask = preservingMask(machine, call.callingConvention);
  return mask && isSurelyLocal(call) ? mask : usual;
}
