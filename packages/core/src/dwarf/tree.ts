// The tree of a compile unit. A front end's entries form a graph, of which the tree takes all that can be reached.
import type { Expr } from '../contracts/mc-symbols.js';
import type { SourceFile } from '../diagnostics.js';
import type { DebugEntry, DebugValue } from '../ir/debug-info.js';
import type { Contents } from './contents.js';

/** A value of a fixed size, which may be left to the assembler or the linker. */
export interface FixedValue {
  readonly kind: 'fixed';
  readonly form: number;
  readonly size: number;
  readonly value: Expr | number;
}

/** `Contents` are an expression. */
export type DieValue = Exclude<DebugValue, DebugEntry> | Die | Contents | FixedValue;

/** A debugging information entry, in its place. */
export class Die {
  readonly kind = 'die';
  readonly attributes: Record<string, DieValue> = {};
  readonly children: Die[] = [];
  parent: Die | undefined = undefined;
  /** From the start of the unit, once it is written. */
  offset = -1;

  constructor(
    readonly tag: string,
    readonly entry?: DebugEntry,
  ) {}

  adopt(child: Die): Die {
    child.parent = this;
    this.children.push(child);
    return child;
  }
}

const isEntry = (value: DebugValue): value is DebugEntry =>
  typeof value === 'object' && 'kind' in value && value.kind === 'entry';

export class Tree {
  readonly unit = new Die('compile_unit');
  private readonly dies = new Map<DebugEntry, Die>();

  constructor(private readonly source: SourceFile) {}

  find(entry: DebugEntry): Die | undefined {
    return this.dies.get(entry);
  }

  /** It is empty, and has no place, until `complete`. */
  add(entry: DebugEntry): Die {
    let die = this.dies.get(entry);
    if (!die) this.dies.set(entry, (die = new Die(entry.tag, entry)));
    return die;
  }

  complete(): void {
    const parents = new Map<Die, Die>();
    // Describing one adds others, which this loop then meets too.
    for (const [entry, die] of this.dies) {
      for (const [name, value] of Object.entries(entry.attributes()))
        if (value !== undefined && value !== false) die.attributes[name] = isEntry(value) ? this.add(value) : value;
      for (const child of entry.children?.() ?? []) if (!this.add(child).parent) die.adopt(this.add(child));
      const parent = entry.parent?.();
      parents.set(die, parent ? this.add(parent) : this.unit);
    }
    for (const [die, parent] of parents) if (!die.parent) parent.adopt(die);
    this.checkRooted();
  }

  private checkRooted(): void {
    const reached = new Set([this.unit]);
    for (const { children } of reached) for (const child of children) reached.add(child);
    for (const [entry, die] of this.dies) if (!reached.has(die)) throw insideItself(this.source, entry);
  }
}

export const insideItself = (source: SourceFile, { position }: DebugEntry): Error =>
  source.error(position, 'the scopes around this go round in a circle');
