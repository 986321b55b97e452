// llc refuses a key of `machineFunctionInfo` that it does not know. So our own keys, and a target's, are written as JSON in a
// comment, on the line before the body.
import type { MachineFunction, Position } from '@gisel/core';
import type { MirFields } from '@gisel/core/target';

const PREFIX = '# gisel: ';

export function formatPrivateFields(fn: MachineFunction): string {
  const own = fn.machine.target.mir?.writePrivateFields?.(fn);
  const fields = fn.module.debugInfo ? withOrigins(fn, own) : own;
  return fields ? `${PREFIX}${JSON.stringify(fields)}\n` : '';
}

/** LLVM's fields allow an object only one variable. These lead to the `alloca`, and so to all. */
function withOrigins({ frame, machine }: MachineFunction, fields: MirFields | undefined): MirFields | undefined {
  const origins = frame.objects.filter(({ removed }) => !removed).map(({ origin }) => origin ?? -1);
  return machine.options.optLevel === 0 && origins.some((origin) => origin >= 0) ? { ...fields, origins } : fields;
}

export function restoreOrigins({ frame }: MachineFunction, { origins }: MirFields = {}): void {
  if (!Array.isArray(origins) || origins.length !== frame.objects.length) return;
  origins.forEach((origin: unknown, i) => {
    if (typeof origin === 'number' && origin >= 0) frame.objects[i].origin = origin;
  });
}

/** Those of the document that has `within` in it. */
export function readPrivateFields({ module: { source } }: MachineFunction, within: Position): MirFields | undefined {
  const next = new RegExp(`^(?:---|\\.\\.\\.|${PREFIX}(\\{.*))`, 'gm');
  next.lastIndex = within;
  const match = next.exec(source.text);
  const json = match?.at(1);
  if (!match || json === undefined) return undefined;
  try {
    return JSON.parse(json) as MirFields;
  } catch {
    throw source.error(match.index + PREFIX.length, 'expected the fields of the function, as JSON');
  }
}
