// The tables of processors and features, and the errors for a feature that is wrongly on or off.
import { GiselError } from '../diagnostics.js';
import type { Instr } from '../ir/instr.js';
import type { Subtarget } from '../ir/machine.js';

const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Gives each word of a key the words of its value. */
export const wordTable = (rows: Readonly<Record<string, string>>): Record<string, readonly string[]> =>
  Object.fromEntries(
    Object.entries(rows).flatMap(([names, list]) => {
      const listed = words(list);
      return words(names).map((name) => [name, listed]);
    }),
  );

/** For a target's `checkSubtarget`. */
export function checkFeatures(subtarget: Subtarget, refused: readonly string[], needed: readonly string[]): void {
  const target = `the ${subtarget.machine.target.name} target`;
  const unwanted = refused.find((name) => subtarget.has(name));
  if (unwanted) throw new GiselError(`${target} does not support the feature '${unwanted}': turn it off`);
  const missing = needed.find((name) => !subtarget.has(name));
  if (missing) throw new GiselError(`${target} needs the feature '${missing}': leave it on`);
}

/** Refuses a call of an intrinsic on a processor that lacks its `feature`, if it has one. */
export function requireFeature(mi: Instr, feature: string | undefined): void {
  if (feature === undefined || mi.fn.subtarget.has(feature)) return;
  throw mi.fn.error(mi, `@${mi.intrinsic ?? ''} needs the feature '${feature}'`, [
    `compile with -mattr=+${feature}, or for a processor that has it`,
  ]);
}
