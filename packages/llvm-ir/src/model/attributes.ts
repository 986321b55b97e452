import type { IRType } from './types.js';

/** The contents of `attributes #N`, which may be written after its uses. */
export interface AttributeGroup {
  attributes: Attributes | undefined;
}

interface Attribute {
  readonly name: string;
  readonly value: string;
  readonly type?: IRType;
}

/**
 * The attributes of a function, a parameter or a call. A set is its last attribute and the set before it; sets that
 * are spelled alike are one object, so reading `noundef signext` for the thousandth time allocates nothing.
 */
export class Attributes {
  private readonly extensions = new Map<string, Attributes>();
  private flattened: Map<string, string> | undefined = undefined;
  /** The type in `byval(T)`, `sret(T)` and their kin. */
  readonly type: IRType | undefined;

  constructor(
    private readonly previous?: Attributes,
    private readonly last?: Attribute | AttributeGroup,
  ) {
    this.type = (last !== undefined && 'type' in last ? last.type : undefined) ?? previous?.type;
  }

  /** Keywords and quoted attributes alike, by name. The value is '' where there is none; `align 4` has '4'. */
  get all(): ReadonlyMap<string, string> {
    return (this.flattened ??= Attributes.flatten(this));
  }

  has(name: string): boolean {
    return this.all.has(name);
  }

  /** The value of a numeric attribute such as `align` or `dereferenceable`, or 0. */
  number(name: string): number {
    return Number(this.all.get(name) ?? 0);
  }

  /** The set that is known to follow this one by `spelling`. */
  after(spelling: string): Attributes | undefined {
    return this.extensions.get(spelling);
  }

  extend(spelling: string, last: Attribute | AttributeGroup): Attributes {
    const set = new Attributes(this, last);
    this.extensions.set(spelling, set);
    return set;
  }

  private static flatten(start: Attributes): Map<string, string> {
    const items: (Attribute | AttributeGroup)[] = [];
    for (let set: Attributes | undefined = start; set?.last !== undefined; set = set.previous) items.push(set.last);
    const all = new Map<string, string>();
    for (const item of items.reverse()) {
      if ('name' in item) all.set(item.name, item.value);
      else item.attributes?.all.forEach((value, name) => all.set(name, value));
    }
    return all;
  }
}
