// Finds the scopes of one function, and the code of each, as its lines go by.
import type { McSymbol } from '../contracts/mc-symbols.js';
import type { DebugEntry, SourceLocation } from '../ir/debug-info.js';
import type { CodeRange, DwarfFile } from './file.js';
import { type DieValue, insideItself } from './tree.js';

/** A function, an inlined call, or a lexical block in either. */
export class Scope {
  readonly depth: number;
  readonly ranges: CodeRange[] = [];
  readonly variables: (readonly [entry: DebugEntry, location: DieValue])[] = [];

  constructor(
    readonly entry: DebugEntry,
    readonly parent?: Scope,
    /** Where it is called, if it is an inlined call. */
    readonly call?: SourceLocation,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }
}

type Place = Pick<SourceLocation, 'scope' | 'inlinedAt'>;

function around({ scope, inlinedAt }: Place): Place | undefined {
  const parent = scope.tag === 'subprogram' ? undefined : scope.parent?.();
  return parent ? { scope: parent, inlinedAt } : inlinedAt;
}

export class FunctionScopes {
  /** Each after its parent, so the function's own is first. */
  readonly all: Scope[];
  private readonly byCall = new Map<SourceLocation | undefined, Map<DebugEntry, Scope>>();
  private current: Scope;

  constructor(
    private readonly file: DwarfFile,
    subprogram: DebugEntry,
  ) {
    this.all = [(this.current = new Scope(subprogram))];
  }

  /** None for a scope with no code. */
  find(place: Place): Scope | undefined {
    const isOutermost = place.scope.tag === 'subprogram' && !place.inlinedAt;
    return isOutermost ? this.all[0] : this.byCall.get(place.inlinedAt)?.get(place.scope);
  }

  /** The code that follows is there. */
  enter(place: Place): void {
    const scope = this.find(place) ?? this.create(place);
    if (scope !== this.current) this.moveTo(scope, this.file.here());
  }

  finish(begin: McSymbol, end: McSymbol): void {
    this.moveTo(this.all[0], end);
    this.all[0].ranges.push({ begin, end });
  }

  private moveTo(scope: Scope, label: McSymbol): void {
    for (let [left, entered] = [this.current, scope]; left !== entered;) {
      if (left.depth >= entered.depth) {
        (left.ranges.at(-1) as CodeRange).end = label;
        left = left.parent as Scope;
      } else {
        entered.ranges.push({ begin: label, end: label });
        entered = entered.parent as Scope;
      }
    }
    this.current = scope;
  }

  private create(innermost: Place): Scope {
    const missing: Place[] = [];
    const blocks = new Set<DebugEntry>();
    let parent: Scope | undefined;
    for (let place: Place | undefined = innermost; place && !(parent = this.find(place)); place = around(place)) {
      if (place.inlinedAt !== missing.at(-1)?.inlinedAt) blocks.clear();
      if (blocks.has(place.scope)) throw insideItself(this.file.module.source, place.scope);
      blocks.add(place.scope);
      missing.push(place);
    }
    parent ??= this.all[0];
    for (const { scope: entry, inlinedAt } of missing.reverse()) {
      const scopes = this.byCall.get(inlinedAt) ?? new Map<DebugEntry, Scope>();
      parent = new Scope(entry, parent, entry.tag === 'subprogram' ? inlinedAt : undefined);
      this.byCall.set(inlinedAt, scopes.set(entry, parent));
      this.all.push(parent);
    }
    return parent;
  }
}
