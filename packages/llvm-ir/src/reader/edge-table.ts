/** The edges of a trie, in one hash table with open addressing. A `Map` takes several times as long for each. */
export class EdgeTable {
  /** Pairs of a key and a child. No key is 0. */
  private slots = new Int32Array(1 << 10);
  private count = 0;

  /** 0 if there is none. `code` is one of ASCII. */
  get(parent: number, code: number): number {
    return this.slots[this.slotOf(keyOf(parent, code)) + 1];
  }

  set(parent: number, code: number, child: number): number {
    if (++this.count * 4 > this.slots.length) this.grow();
    this.put(keyOf(parent, code), child);
    return child;
  }

  private slotOf(key: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let at = (Math.imul(key, 0x9e3779b1) >> 8) & mask;
    while (slots[at] !== key && slots[at] !== 0) at = (at + 2) & mask;
    return at;
  }

  private put(key: number, child: number): void {
    const at = this.slotOf(key);
    this.slots[at] = key;
    this.slots[at + 1] = child;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2) if (old[at] !== 0) this.put(old[at], old[at + 1]);
  }
}

const keyOf = (parent: number, code: number): number => ~((parent << 7) | code);
