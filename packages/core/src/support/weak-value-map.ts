/** A map that does not keep its values alive. */
export class WeakValueMap<Key, Value extends object> {
  private readonly entries = new Map<Key, WeakRef<Value>>();
  private readonly collected = new FinalizationRegistry<Key>((key) => {
    if (!this.entries.get(key)?.deref()) this.entries.delete(key);
  });

  /** The value that the key has, or else `value`, which it then has. */
  intern(key: Key, value: Value): Value {
    const known = this.entries.get(key)?.deref();
    if (known) return known;
    this.entries.set(key, new WeakRef(value));
    this.collected.register(value, key);
    return value;
  }
}
