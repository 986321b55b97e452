// Gives inlined code the locations that let a debugger show the call that it has replaced.
import type { DebugInfo, DebugLocation, SourceLocation } from '../../ir/debug-info.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';

/** Each level copies the locations of all those within it. Deeper code counts as part of the call. */
const DEEPEST = 200;

function depthOf(location: SourceLocation | undefined): number {
  let depth = 0;
  for (; location; location = location.inlinedAt) depth++;
  return depth;
}

/** From a location in the callee to that of its copy. */
export function inlinedLocations(
  info: DebugInfo,
  { debugLocation, fn }: Instr,
  callee: MachineFunction,
): (location: DebugLocation | undefined) => DebugLocation | undefined {
  const site = (debugLocation && info.resolve(debugLocation)) ?? info.startOf(fn.symbol);
  if (!site || !info.startOf(callee.symbol)) return () => debugLocation;
  const room = DEEPEST - depthOf(site);
  const copies = new Map<SourceLocation, SourceLocation>();
  const copy = (location: SourceLocation | undefined): SourceLocation => {
    if (!location) return site;
    let known = copies.get(location);
    if (!known) copies.set(location, (known = { ...location, inlinedAt: copy(location.inlinedAt) }));
    return known;
  };
  return (given) => {
    const location = given && info.resolve(given);
    return location && (copies.get(location) ?? (depthOf(location) > room ? debugLocation : copy(location)));
  };
}
