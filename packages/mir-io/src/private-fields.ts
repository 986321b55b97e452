// llc refuses a key of `machineFunctionInfo` that it does not know. So a target's own keys are written as JSON in a
// comment, on the line before the body.
import type { MachineFunction, Position } from '@gisel/core';
import type { MirFields } from '@gisel/core/target';

const PREFIX = '# gisel: ';

export function formatPrivateFields(fn: MachineFunction): string {
  const fields = fn.machine.target.mir?.writePrivateFields?.(fn);
  return fields ? `${PREFIX}${JSON.stringify(fields)}\n` : '';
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
