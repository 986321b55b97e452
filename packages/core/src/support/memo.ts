/** An object that others can hang their own data on, without its class knowing of them. */
export class Extensible {
  private attached: Map<unknown, unknown> | undefined = undefined;
  /** A pass tends to ask for one thing again and again. */
  private lastKey: unknown = undefined;
  private lastValue: unknown = undefined;

  /** What `create` makes of this object. It runs once: the function itself is the key. */
  get<T>(create: (owner: this) => T): T {
    return create === this.lastKey ? (this.lastValue as T) : this.lookUp(create);
  }

  /** Makes the next `get(create)` start afresh. */
  forget(create: (owner: this) => unknown): void {
    this.attached?.delete(create);
    this.lastKey = undefined;
  }

  /** @internal Each `create` that has run. */
  get attachments(): unknown[] {
    return [...(this.attached?.keys() ?? [])];
  }

  /** @internal Makes `get(create)` throw `error`. */
  withhold(create: unknown, error: Error): void {
    (this.attached ??= new Map<unknown, unknown>()).set(create, error);
  }

  private lookUp<T>(create: (owner: this) => T): T {
    const attached = (this.attached ??= new Map<unknown, unknown>());
    let value = attached.get(create) as T | undefined;
    if (value === undefined) attached.set(create, (value = create(this)));
    else if (value instanceof Error) throw value;
    this.lastKey = create;
    return (this.lastValue = value);
  }
}

/** A value that is made when it is first asked for. */
export function lazy<T>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}
