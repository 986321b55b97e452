// Calls of the compiler's runtime (libgcc or compiler-rt) and of the C library.
import { type Call, type CallValue, simpleValue } from '../../contracts/call-lowering.js';
import type { Builder } from '../../ir/builder.js';
import { type LLT, s32 } from '../../ir/llt.js';
import { SymbolRef } from '../../ir/operand.js';
import type { Reg } from '../../ir/register.js';
import type { Expansion } from '../../contracts/rewriter.js';
import { needs } from '../recipe.js';

/** A register, which is taken for an integer or pointer, or a description of one. */
export type LibraryValue = Reg | CallValue;

export const floatValue = (b: Builder, reg: Reg): CallValue => simpleValue(b, reg, { isFloat: true });

export function callLibrary(
  b: Builder,
  name: string,
  result: LibraryValue | undefined,
  args: readonly LibraryValue[],
  { nested = false }: Pick<Call, 'nested'> = {},
): void {
  // An `int` fills a wider register with its sign.
  const describe = (value: LibraryValue, isArgument: boolean): CallValue =>
    typeof value !== 'number'
      ? value
      : simpleValue(b, value, { extension: isArgument && b.typeOf(value) === s32 ? 'sign' : undefined });
  b.fn.machine.calls.lowerCall(b, {
    callee: new SymbolRef(b.fn.module.external(name)),
    callingConvention: 'ccc',
    variadic: false,
    args: args.map((value) => describe(value, true)),
    result: result === undefined ? undefined : describe(result, false),
    nested,
  });
}

const MODE_LETTERS = new Map([
  [16, 'h'],
  [32, 's'],
  [64, 'd'],
  [128, 't'],
]);

/** What the runtime's names call a type: `si` is a 32-bit integer and `df` a double. */
export function modeOf(type: LLT, kind: 'i' | 'f'): string {
  const letter = MODE_LETTERS.get(type.bits);
  needs(type.isScalar && letter, 'a scalar of 16, 32, 64 or 128 bits');
  return letter + kind;
}

/** A binary operation on integers, as in `__divdi3`. */
export function runtimeCall(stem: string): Expansion {
  return (b, mi) => callLibrary(b, `__${stem}${modeOf(mi.type(0), 'i')}3`, mi.reg(0), mi.regs(1));
}
