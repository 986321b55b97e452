// Turns assignments to local variables into SSA form. A read that no assignment in its own block answers gets a register
// for "the value on entry". Once all edges are known, each of those becomes a phi, or the one value that reaches it.
import { type Block, type Builder, G, type LLT, type Reg } from '@gisel/core';

interface Entry {
  readonly variable: object;
  readonly block: Block;
  readonly reg: Reg;
  /** One for each predecessor. */
  readonly inputs: Reg[];
  /** The entries that have this one as an input. */
  readonly readers: Entry[];
}

export class Locals {
  /** What each variable holds at the end of a block, as far as the block has been built. */
  private readonly current = new Map<Block, Map<object, Reg>>();
  private readonly entries = new Map<Reg, Entry>();
  /** For an entry that needs no phi: the register that it equals. */
  private readonly equals = new Map<Reg, Reg>();

  constructor(private readonly b: Builder) {}

  write(variable: object, value: Reg): void {
    this.valuesIn(this.b.block).set(variable, value);
  }

  read(variable: object, type: LLT, block: Block = this.b.block): Reg {
    const values = this.valuesIn(block);
    let reg = values.get(variable);
    if (reg === undefined) {
      values.set(variable, (reg = this.b.regOf(type)));
      this.entries.set(reg, { variable, block, reg, inputs: [], readers: [] });
    }
    return reg;
  }

  /** Requires every edge of the function. */
  finish(): void {
    const { b, entries } = this;
    // Reading adds entries, which this loop then meets too.
    for (const { variable, block, reg, inputs } of entries.values()) {
      for (const from of block.predecessors) inputs.push(this.read(variable, b.typeOf(reg), from));
    }
    for (const entry of entries.values()) for (const input of entry.inputs) entries.get(input)?.readers.push(entry);
    this.removeTrivialPhis();
    for (const { block, reg, inputs } of entries.values()) {
      if (this.equals.has(reg)) this.replace(reg, this.resolve(reg), block);
      else if (inputs.length === 0) b.at(block, block.first).undef(reg);
      else {
        const phi = b.at(block, block.first).insert(G.PHI, [reg]);
        inputs.forEach((input, i) => phi.addReg(this.resolve(input)).addObject(block.predecessors[i]));
      }
    }
  }

  /** A reader, such as a call, may have given the register a class. It then stays, as a copy. */
  private replace(reg: Reg, value: Reg, block: Block): void {
    const { b } = this;
    if (b.fn.regs.canReplace(reg, value)) b.fn.regs.replaceUses(reg, value);
    else b.at(block, block.firstNonPhi).copy(reg, value);
  }

  private removeTrivialPhis(): void {
    const work = [...this.entries.values()];
    for (let entry = work.pop(); entry; entry = work.pop()) {
      const only = this.equals.has(entry.reg) ? undefined : this.onlyInput(entry);
      if (only === undefined) continue;
      this.equals.set(entry.reg, only);
      const heir = this.entries.get(only);
      for (const reader of entry.readers) {
        if (this.equals.has(reader.reg)) continue;
        work.push(reader);
        heir?.readers.push(reader);
      }
    }
  }

  /** The one value, other than itself, that an entry can receive. */
  private onlyInput({ reg, inputs }: Entry): Reg | undefined {
    let only: Reg | undefined;
    for (const input of inputs) {
      const value = this.resolve(input);
      if (value === reg || value === only) continue;
      if (only !== undefined) return undefined;
      only = value;
    }
    return only;
  }

  private resolve(reg: Reg): Reg {
    let last = reg;
    for (let next; (next = this.equals.get(last)) !== undefined;) last = next;
    for (let next; (next = this.equals.get(reg)) !== undefined; reg = next) this.equals.set(reg, last);
    return last;
  }

  private valuesIn(block: Block): Map<object, Reg> {
    let values = this.current.get(block);
    if (!values) this.current.set(block, (values = new Map<object, Reg>()));
    return values;
  }
}
