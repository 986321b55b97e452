// Decides where in a function's code the source line changes.
import type { LineRow } from '../contracts/streamer.js';
import type { DebugInfo, SourceLocation } from '../ir/debug-info.js';
import type { MachineFunction } from '../ir/function.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { emitsNothing } from './lowering.js';

export interface FunctionLines {
  readonly start: LineRow;
  /** By the first instruction that each holds for. */
  readonly rows: ReadonlyMap<Instr, LineRow>;
}

const isSame = (a: SourceLocation, b: SourceLocation): boolean =>
  a.line === b.line && a.column === b.column && a.file === b.file && a.scope === b.scope && a.inlinedAt === b.inlinedAt;

/**
 * Code that comes from no line, such as a constant or a reload, counts towards the next line in its block, which it
 * serves. At the top of the function it counts as prologue. Gives nothing for a function with no lines or no code.
 */
export function findLines(info: DebugInfo, fn: MachineFunction): FunctionLines | undefined {
  const start = info.startOf(fn.symbol);
  if (!start) return undefined;
  const rows = new Map<Instr, LineRow>();
  let current = start;
  let hasCode = false;
  for (let block = fn.firstBlock; block; block = block.next) {
    let unplaced: Instr | undefined;
    for (let mi = block.first; mi; mi = mi.next) {
      if (emitsNothing(mi)) continue;
      hasCode = true;
      unplaced ??= mi;
      const line = mi.has(InstrFlag.FrameSetup) ? undefined : mi.debugLocation && info.resolve(mi.debugLocation);
      if (!line?.line) continue;
      const endsPrologue = rows.size === 0;
      if (endsPrologue || !isSame(line, current)) rows.set(endsPrologue ? mi : unplaced, { ...line, endsPrologue });
      current = line;
      unplaced = undefined;
    }
  }
  return hasCode ? { start: { ...start, endsPrologue: false }, rows } : undefined;
}
