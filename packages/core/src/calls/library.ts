// Calls of the compiler's runtime (libgcc or compiler-rt) and of the C library, through the target's table.
import { type Call, type CallValue, simpleValue } from '../contracts/call-lowering.js';
import type { LibraryRoutine, RuntimeLibrary } from '../contracts/runtime-library.js';
import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import { type LLT, s16, s32 } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import { SymbolRef } from '../ir/operand.js';
import type { Reg } from '../ir/register.js';

/** An argument or result of a routine. A bare register is a pointer or a signed integer. */
export type LibraryValue = Reg | TypedValue;

export interface TypedValue {
  readonly reg: Reg;
  readonly kind: 'signed' | 'unsigned' | 'float';
  /** The integer type that the routine declares, if it is not that of the register. */
  readonly type?: LLT;
}

export const floatValue = (reg: Reg): TypedValue => ({ reg, kind: 'float' });
export const unsignedValue = (reg: Reg): TypedValue => ({ reg, kind: 'unsigned' });
export const intValue = (b: Builder, reg: Reg): TypedValue => ({
  reg,
  kind: 'signed',
  type: libraryOf(b.fn.subtarget).int,
});

type FullLibrary = RuntimeLibrary & Required<Pick<RuntimeLibrary, 'int' | 'comparison' | 'routines'>>;

function withDefaults(subtarget: Subtarget): FullLibrary {
  const { target, dataLayout } = subtarget.machine;
  const own = target.library?.(subtarget);
  const int = own?.int ?? (dataLayout.pointerType().bits < 32 ? s16 : s32);
  return { ...own, int, comparison: own?.comparison ?? int, routines: own?.routines ?? {} };
}

export const libraryOf = (subtarget: Subtarget): FullLibrary => subtarget.get(withDefaults);

function routineOf({ fn, position }: Builder, name: string): LibraryRoutine {
  const { routines } = libraryOf(fn.subtarget);
  const row = Object.hasOwn(routines, name) ? routines[name] : name;
  if (row !== null) return typeof row === 'string' ? { name: row } : row;
  throw fn.module.source.error(position, `this needs '${name}', which ${fn.machine.target.name}'s libraries lack`);
}

function typed(b: Builder, value: LibraryValue, routine: LibraryRoutine, declared: LLT | undefined): TypedValue {
  const { reg, kind, type }: TypedValue = typeof value === 'number' ? { reg: value, kind: 'signed' } : value;
  if (kind !== 'float') return { reg, kind, type: declared ?? type };
  return { reg, kind: routine.asIntegers?.includes(b.typeOf(reg)) ? 'unsigned' : kind };
}

function argumentOf(b: Builder, { reg, kind, type }: TypedValue): CallValue {
  if (type && type !== b.typeOf(reg)) reg = b.resize(kind === 'signed' ? G.SEXT : G.ZEXT, type, reg);
  const passed = b.typeOf(reg);
  if (kind === 'float' || !passed.isScalar) return simpleValue(b, reg, { isFloat: kind === 'float' });
  const unsigned = passed === s32 ? (libraryOf(b.fn.subtarget).unsignedExtension ?? 'sign') : 'zero';
  return simpleValue(b, reg, { extension: kind === 'signed' ? 'sign' : unsigned });
}

/** Calls the routine whose usual name is `name`, under the name and with the types that the target gives it. */
export function callLibrary(
  b: Builder,
  name: string,
  result: LibraryValue | undefined,
  args: readonly LibraryValue[],
  { nested = false }: Pick<Call, 'nested'> = {},
): void {
  const routine = routineOf(b, name);
  const wanted = result === undefined ? undefined : typed(b, result, routine, routine.result);
  const returned = wanted?.type && wanted.type !== b.typeOf(wanted.reg) ? b.regOf(wanted.type) : undefined;
  b.fn.calls.lowerCall(b, {
    callee: new SymbolRef(b.fn.module.external(routine.name ?? name)),
    callingConvention: routine.callingConvention ?? 'ccc',
    variadic: false,
    args: args.map((value, i) => argumentOf(b, typed(b, value, routine, routine.parameters?.[i]))),
    result: wanted && simpleValue(b, returned ?? wanted.reg, { isFloat: wanted.kind === 'float' }),
    nested,
  });
  if (wanted && returned !== undefined) b.resize(wanted.kind === 'signed' ? G.SEXT : G.ZEXT, wanted.reg, returned);
}
