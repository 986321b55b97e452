// The function that is being emitted: its scopes, and where its variables are.
import type { McSymbol } from '../contracts/mc-symbols.js';
import type { LineRow } from '../contracts/streamer.js';
import type { LocalVariable, VariablePiece } from '../ir/debug-info.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { DwarfFile, LocationRange } from './file.js';
import { Locator } from './locations.js';
import { FunctionScopes } from './scopes.js';
import type { DieValue } from './tree.js';
import { type Holder, trackValue } from './value-tracker.js';

type Moves = ReadonlyMap<Instr, Holder | undefined>;

export class OpenFunction {
  readonly scopes: FunctionScopes;
  private readonly locator: Locator;
  private readonly moves = new Map<LocalVariable, Moves>();
  /** For each instruction at which a variable moves, once it is reached. */
  private readonly labels = new Map<Instr, McSymbol | undefined>();

  constructor(
    private readonly file: DwarfFile,
    fn: MachineFunction,
    start: LineRow,
    private readonly locals: readonly LocalVariable[],
  ) {
    this.scopes = new FunctionScopes(file, start.scope);
    this.locator = new Locator(file, fn);
    for (const local of locals) {
      const piece = local.pieces.at(0);
      if (piece?.base?.kind !== 'register' || piece.fragment) continue;
      const moves = trackValue(fn, piece.base);
      this.moves.set(local, moves);
      for (const mi of moves.keys()) this.labels.set(mi, undefined);
    }
  }

  reach(mi: Instr): void {
    if (this.labels.has(mi)) this.labels.set(mi, this.file.here());
  }

  finish(begin: McSymbol, end: McSymbol): void {
    const { scopes, locator } = this;
    scopes.finish(begin, end);
    for (const local of this.locals) {
      const { entry, inlinedAt, pieces } = local;
      const declaredIn = entry.parent?.();
      const scope = declaredIn && scopes.find({ scope: declaredIn, inlinedAt });
      const moves = this.moves.get(local);
      scope?.variables.push([entry, moves ? this.locationList(pieces[0], moves, end) : locator.variable(pieces)]);
    }
  }

  private locationList(piece: VariablePiece, moves: Moves, end: McSymbol): DieValue {
    const ranges: LocationRange[] = [];
    for (const [mi, holder] of moves) {
      const begin = this.labels.get(mi) as McSymbol;
      const [last, expression] = [ranges.at(-1), this.locator.piece(piece, holder)];
      if (last?.end === end) last.end = begin;
      if (expression) ranges.push({ begin, end, expression });
    }
    return ranges.length > 0 ? this.file.locationList(ranges) : undefined;
  }
}
