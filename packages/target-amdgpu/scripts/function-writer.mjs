// Writes a function in LLVM IR from code that assigns to variables. Every variable gets a phi in every block, and those
// that have only one value are then left out, so values also leave loops without one.

export class FunctionWriter {
  blocks = [];
  types = [];
  temporaries = 0;

  constructor() {
    this.block = this.createBlock();
  }

  createBlock() {
    const block = { name: `b${this.blocks.length}`, lines: [], values: new Map(), successors: [], predecessors: [] };
    this.blocks.push(block);
    return block;
  }

  /** Variables are declared in the first block. */
  declare(type, value) {
    const variable = this.types.push(type) - 1;
    this.blocks[0].values.set(variable, value);
    return variable;
  }

  read(variable, block = this.block) {
    return block.values.get(variable) ?? `%v${variable}.${block.name}`;
  }

  write(variable, value) {
    this.block.values.set(variable, value);
  }

  temporary() {
    return `%t${this.temporaries++}`;
  }

  compute(text) {
    const name = this.temporary();
    this.add(`${name} = ${text}`);
    return name;
  }

  add(text) {
    this.block.lines.push(text);
  }

  /** Ends the block with `text`, and goes on in `next`. */
  end(text, successors, next = this.createBlock()) {
    this.add(text);
    this.block.successors = successors;
    this.block = next;
  }

  jump(target, next = target) {
    this.end(`br label %${target.name}`, [target], next);
  }

  branch(condition, taken, other, next = other) {
    this.end(`br i1 ${condition}, label %${taken.name}, label %${other.name}`, [taken, other], next);
  }

  /** `keepsPhi` may save one that is not needed. */
  finish(keepsPhi) {
    const reached = new Set([this.blocks[0]]);
    for (const block of reached) {
      for (const successor of block.successors) {
        reached.add(successor);
        successor.predecessors.push(block);
      }
    }
    const blocks = this.blocks.filter((block) => reached.has(block));
    const phis = new Map();
    for (const block of blocks.slice(1)) {
      this.types.forEach((type, variable) => {
        const sources = block.predecessors.map((from) => this.read(variable, from));
        phis.set(`%v${variable}.${block.name}`, { block, type, sources, isKept: keepsPhi(), same: undefined });
      });
    }
    const resolve = (name) => {
      let value = name;
      while (phis.get(value)?.same) value = phis.get(value).same;
      if (value !== name) phis.get(name).same = value;
      return value;
    };
    for (let changed = true; changed;) {
      changed = false;
      for (const [name, phi] of phis) {
        if (phi.same || phi.isKept) continue;
        const values = new Set(phi.sources.map(resolve).filter((value) => value !== name));
        if (values.size > 1) continue;
        [phi.same] = values;
        changed = true;
      }
    }

    const used = new Set();
    const rename = (text) => text.replace(/%v\d+\.b\d+/g, (name) => (used.add(resolve(name)), resolve(name)));
    for (const block of blocks) block.lines = block.lines.map(rename);
    for (const name of used) {
      if (!phis.has(name)) continue;
      const { block, type, sources } = phis.get(name);
      const incoming = sources.map((value, i) => `[ ${rename(value)}, %${block.predecessors[i].name} ]`);
      block.lines.unshift(`${name} = phi ${type} ${incoming.join(', ')}`);
    }
    return blocks.map(({ name, lines }) => `${name}:\n  ${lines.join('\n  ')}\n`).join('');
  }
}
