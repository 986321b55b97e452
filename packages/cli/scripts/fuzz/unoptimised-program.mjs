// Makes from a seed what a simple front end writes: every variable in a stack slot, small functions, checks before each
// index, and loops that test first. It has no undefined behaviour. Each function is `i32 (i32, i32, ptr)`, calls only
// earlier ones and itself, and may read and write `BYTES` bytes of `@state` and of what its pointer names.

export const BYTES = 32;

const INTEGERS = ['i8', 'i16', 'i32', 'i32', 'i32', 'i64'];
const PREDICATES = ['eq', 'ne', 'slt', 'sle', 'sgt', 'sge', 'ult', 'ule', 'ugt', 'uge'];
const EDGES = [0, 1, 2, 3, 4, 7, 8, -1, -2, 100, 255, 2 ** 31 - 1, -(2 ** 31)];
const sizeOf = (type) => ({ float: 4, double: 8, '<2 x i32>': 8 })[type] ?? Number(type.slice(1)) / 8;

export class Body {
  /** What follows the attributes of its function. */
  static suffix = '';
  slots = [];
  lines = [];
  count = 0;
  block = 'entry';
  /** The counters of the enclosing loops, which only their loops write, each with its limit and its two ways on. */
  loops = [];

  constructor(random, prefix, index) {
    Object.assign(this, { prefix, index, below: (n) => random.below(n), pick: (list) => random.pick(list) });
    this.fuel = 3 + this.below(7);
    this.variables = ['%a', '%b', this.literal()].map((value) => this.slot('i32', value));
    this.record = this.slot(`[${BYTES} x i8]`);
    this.array = this.slot(`[${BYTES} x i8]`);
    for (const slot of [this.record, this.array]) this.fill(slot, BYTES);
    this.pointer = this.slot('ptr', this.pick(['%p', '%p', `@${prefix}state`, this.array]));
    this.depth = this.slot('i32', '%a');
  }

  add = (line) => this.lines.push(`  ${line}`);
  name = () => `v${this.count++}`;
  literal = () => String(this.below(2) ? this.pick(EDGES) : this.below(9));
  read = (slot, type = 'i32') => this.compute(`load ${type}, ptr ${slot}`);
  write = (slot, value, type = 'i32') => this.add(`store ${type} ${value}, ptr ${slot}`);
  at = (base, offset) => this.compute(`getelementptr i8, ptr ${base}, i32 ${offset}`);

  compute(text) {
    const name = `%${this.name()}`;
    this.add(`${name} = ${text}`);
    return name;
  }

  slot(type, value) {
    const name = `%${this.name()}`;
    this.slots.push(`  ${name} = alloca ${type}, align 8`);
    if (value !== undefined) this.write(name, value, type);
    return name;
  }

  /** Ends the block, and starts another. */
  end(terminator, next = this.name()) {
    this.add(terminator);
    this.lines.push(`${(this.block = next)}:`);
  }

  jump = (target, next) => this.end(`br label %${target}`, next);
  branch = (condition, yes, no, next = yes) => this.end(`br i1 ${condition}, label %${yes}, label %${no}`, next);

  when(condition, then, otherwise) {
    const [yes, no, done] = [this.name(), this.name(), this.name()];
    this.branch(condition, yes, no);
    then();
    this.jump(done, no);
    otherwise?.();
    this.jump(done, done);
  }

  leaveIf = (condition) => this.when(condition, () => this.end(`ret i32 ${this.simple()}`));

  fill(to, size) {
    const source = this.pick([undefined, undefined, `@${this.prefix}table`, '%p']);
    if (source) this.add(`call void @llvm.memmove(ptr ${to}, ptr ${source}, i32 ${size}, i1 false)`);
    else this.add(`call void @llvm.memset(ptr ${to}, i8 ${this.pick([0, 0, 1, -1])}, i32 ${size}, i1 false)`);
  }

  simple() {
    if (this.loops.length > 0 && this.below(3) === 0) return this.read(this.pick(this.loops).counter);
    return this.below(4) === 0 ? this.literal() : this.read(this.pick(this.variables));
  }

  object() {
    const own = this.pick([this.record, this.record, this.array, '%p', `@${this.prefix}state`, undefined]);
    return own ?? this.read(this.pointer, 'ptr');
  }

  /** A place of that type, at a few offsets so that accesses meet. The record is only accessed at constant ones. */
  place(type, base = this.object()) {
    const size = sizeOf(type);
    if (base === this.record || this.below(2)) return this.at(base, this.pick([0, 0, 4, 8, this.below(17)]));
    let index = this.simple();
    if (this.below(2)) index = this.compute(`and i32 ${index}, 3`);
    else this.leaveIf(this.compute(`icmp uge i32 ${index}, ${Math.min(8, BYTES / size)}`));
    return this.compute(`getelementptr ${type}, ptr ${base}, i32 ${index}`);
  }

  convert(value, from, to) {
    const how = sizeOf(from) > sizeOf(to) ? 'trunc' : this.pick(['zext', 'sext']);
    return from === to ? value : this.compute(`${how} ${from} ${value} to ${to}`);
  }

  loaded(base) {
    const type = this.pick(INTEGERS);
    const value = this.compute(`load ${type}, ptr ${this.place(type, base)}, align 1`);
    return this.convert(type === 'i64' ? this.compute(`lshr i64 ${value}, ${this.below(33)}`) : value, type, 'i32');
  }

  expression(depth = 2) {
    if (depth === 0) return this.simple();
    const inner = () => this.expression(this.below(depth));
    const binary = (operators, right = inner) => this.compute(`${this.pick(operators)} i32 ${inner()}, ${right()}`);
    const masked = (mask) => this.compute(`and i32 ${inner()}, ${mask}`);
    return this.pick([
      () => binary(['add', 'add', 'sub', 'mul', 'and', 'or', 'xor']),
      () => binary(['add', 'sub', 'xor'], this.literal),
      () => binary(['shl', 'lshr', 'ashr'], () => masked(31)),
      () => binary(['sdiv', 'srem', 'udiv', 'urem'], () => this.compute(`add nsw i32 ${masked(7)}, 1`)),
      () => this.loaded(),
      () => this.loaded(),
      () => this.loaded(`@${this.prefix}${this.pick(['table', 'unwritten'])}`),
      () => this.compute(`zext i1 ${this.condition(0)} to i32`),
      () => this.compute(`select i1 ${this.condition(0)}, i32 ${inner()}, i32 ${inner()}`),
      () => this.checked(inner(), this.simple()),
      () => this.call(),
    ])();
  }

  checked(a, b) {
    const operator = this.pick(['sadd', 'ssub', 'smul', 'uadd', 'usub']);
    const pair = this.compute(`call {i32, i1} @llvm.${operator}.with.overflow(i32 ${a}, i32 ${b})`);
    this.leaveIf(this.compute(`extractvalue {i32, i1} ${pair}, 1`));
    return this.compute(`extractvalue {i32, i1} ${pair}, 0`);
  }

  call() {
    if (this.index === 0 || this.loops.length > 1) return this.simple();
    let callee = `@${this.prefix}f${this.below(this.index)}`;
    if (this.below(5) === 0)
      callee = this.read(this.below(2) ? this.slot('ptr', callee) : `@${this.prefix}first`, 'ptr');
    return this.compute(`call i32 ${callee}(i32 ${this.simple()}, i32 ${this.simple()}, ptr ${this.object()})`);
  }

  condition(depth = 1) {
    const kind = this.below(10);
    if (depth > 0 && kind < 3) {
      const [first, from, second, done] = [this.condition(0), this.block, this.name(), this.name()];
      this.branch(first, ...(kind === 0 ? [done, second] : [second, done]), second);
      const [last, via] = [this.condition(depth - 1), this.block];
      this.jump(done, done);
      return this.compute(`phi i1 [ ${kind === 0}, %${from} ], [ ${last}, %${via} ]`);
    }
    const [a, b] = [this.expression(depth), this.simple()];
    if (kind < 9) return this.compute(`icmp ${this.pick(PREDICATES)} i32 ${a}, ${b}`);
    const [x, y] = [a, b].map((value) => this.compute(`sitofp i32 ${value} to double`));
    return this.compute(
      `fcmp ${this.pick(['olt', 'oge', 'une', 'ugt'])} double ${this.compute(`fmul double ${x}, 0.5`)}, ${y}`,
    );
  }

  store() {
    const type = this.pick(INTEGERS);
    const value = this.convert(this.expression(1), 'i32', type);
    const other = type === 'i64' ? this.pick([type, 'double', '<2 x i32>']) : type;
    const stored = other === type ? value : this.compute(`bitcast ${type} ${value} to ${other}`);
    this.add(`store ${this.below(12) ? '' : 'volatile '}${other} ${stored}, ptr ${this.place(type)}, align 1`);
  }

  copy() {
    const [to, size] = [this.at(this.object(), this.pick([0, 0, 4, 7])), this.pick([1, 4, 8, 12, 16])];
    if (this.below(3) === 0) this.fill(to, size);
    else
      this.add(
        `call void @llvm.memmove(ptr ${to}, ptr ${this.at(this.object(), this.pick([0, 8]))}, i32 ${size}, i1 false)`,
      );
  }

  loop() {
    const [head, body, step, done] = [this.name(), this.name(), this.name(), this.name()];
    const isOutermost = this.loops.length === 0 && this.index === 0;
    const limit = this.below(2)
      ? this.pick([1, 2, 3, 4, isOutermost ? 36 : 5])
      : this.compute(`and i32 ${this.simple()}, 7`);
    const goesUp = this.below(4) > 0;
    const counter = this.slot('i32', goesUp ? this.pick([0, 0, 0, 1, -1]) : limit);
    this.jump(head, head);
    this.branch(
      this.compute(`icmp ${goesUp ? 'slt' : 'sgt'} i32 ${this.read(counter)}, ${goesUp ? limit : 0}`),
      body,
      done,
    );
    this.loops.push({ counter, limit, exits: [step, done] });
    this.statements();
    this.loops.pop();
    this.jump(step, step);
    this.write(
      counter,
      this.compute(`${goesUp ? 'add' : 'sub'} ${this.pick(['nsw ', ''])}i32 ${this.read(counter)}, 1`),
    );
    this.jump(head, done);
  }

  choose() {
    const tag = this.compute(`and i32 ${this.simple()}, 7`);
    const cases = [0, 1, 2, 3, 5].slice(this.below(2));
    const arm = () => (this.below(3) ? this.write(this.pick(this.variables), this.simple()) : this.statements());
    const chain = ([first, ...rest]) =>
      first !== undefined && this.when(this.compute(`icmp eq i32 ${tag}, ${first}`), arm, () => chain(rest));
    if (this.below(2)) return chain(cases);
    const [done, ...labels] = [0, ...cases].map(this.name);
    this.end(
      `switch i32 ${tag}, label %${done} [ ${cases.map((value, i) => `i32 ${value}, label %${labels[i]}`).join(' ')} ]`,
      labels[0],
    );
    labels.forEach((_, i) => {
      arm();
      const next = labels[i + 1] ?? done;
      this.jump(this.below(4) ? done : next, next);
    });
  }

  /** The first argument bounds how deep it goes. */
  recurse() {
    const less = this.compute(`sub i32 ${this.read(this.depth)}, 1`);
    this.when(this.compute(`icmp ult i32 ${less}, 3`), () => {
      const result = this.compute(
        `call i32 @${this.prefix}f${this.index}(i32 ${less}, i32 ${this.simple()}, ptr ${this.pick(['%p', '%p', this.array])})`,
      );
      this.end(`ret i32 ${this.below(4) ? result : this.compute(`xor i32 ${result}, 5`)}`);
    });
  }

  statement() {
    const loop = this.loops.at(-1);
    const assign = () => this.write(this.pick(this.variables), this.expression());
    this.pick([
      assign,
      assign,
      assign,
      () => this.store(),
      () => this.store(),
      () => this.copy(),
      () => this.when(this.condition(), () => this.statements(), this.below(2) ? () => this.statements() : undefined),
      () => this.when(this.condition(0), () => this.write(this.pick(this.variables), this.simple())),
      () => (this.loops.length < 2 ? this.loop() : assign()),
      () => (this.loops.length < 2 ? this.loop() : assign()),
      () => (this.below(2) ? this.choose() : this.write(this.pointer, this.object(), 'ptr')),
      () => (loop ? this.when(this.condition(0), () => this.jump(this.pick(loop.exits))) : this.recurse()),
      () =>
        loop
          ? this.leaveIf(this.compute(`icmp uge i32 ${this.read(loop.counter)}, ${loop.limit}`))
          : this.write(this.variables[0], this.call()),
    ])();
  }

  statements(count = 1 + this.below(3)) {
    for (; count > 0 && this.fuel > 0; count--) {
      this.fuel--;
      this.statement();
    }
  }

  text() {
    this.statements(Infinity);
    if (this.below(4) === 0) this.when(this.condition(0), () => this.end(`ret i32 ${this.call()}`));
    const values = [
      ...this.variables.map((slot) => this.read(slot)),
      this.loaded(this.record),
      this.loaded(this.array),
      this.call(),
    ];
    const mix = (sum, value) => this.compute(`add i32 ${this.compute(`mul i32 ${sum}, 31`)}, ${value}`);
    this.add(`ret i32 ${values.reduce(mix)}`);
    return ['entry:', ...this.slots, ...this.lines].join('\n');
  }
}

/** The names of its globals start with `prefix`. Its last function is `${prefix}main`. */
export function unoptimisedProgram(random, prefix = '', Kind = Body) {
  const data = () =>
    `[${BYTES} x i8] [${Array.from({ length: BYTES }, () => `i8 ${random.pick([0, 1, 3, random.below(128)])}`)}], align 8`;
  const count = 2 + random.below(2);
  const functions = Array.from({ length: count }, (_, index) => {
    const [linkage, attribute] = [
      index < count - 1 && random.below(3) ? 'internal ' : '',
      random.pick(['', '', '', ' noinline', ' alwaysinline']),
    ];
    return `define ${linkage}i32 @${prefix}f${index}(i32 %a, i32 %b, ptr %p)${attribute} ${Kind.suffix}{\n${new Kind(random, prefix, index).text()}\n}\n`;
  });
  return `@${prefix}state = global ${data()}
@${prefix}table = constant ${data()}
@${prefix}unwritten = internal global ${data()}
@${prefix}first = internal constant ptr @${prefix}f0
@${prefix}main = alias i32 (i32, i32, ptr), ptr @${prefix}f${count - 1}
define ptr @${prefix}address_of_state() {\n  ret ptr @${prefix}state\n}
${functions.join('')}`;
}
