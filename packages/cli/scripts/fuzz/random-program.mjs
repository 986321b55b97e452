// Makes a small program from a seed, over integers of any width, floats and vectors. It is run once for each of a few
// lanes, reads its own tables at a fixed index or at the lane's, and stores what it finds in the lane's part of `%out`.
// It ends, has no undefined behaviour, and stores nothing that the IR leaves open.
import { alignUp } from '@gisel/core/target';
import { Random, any, below, exact, isFloat, shape, sizeOf } from '../../../../test/support/operation-cases.js';
import { RandomControl } from '../../../target-amdgpu/scripts/random-control.mjs';
import { randomSource } from '../../../target-amdgpu/scripts/random-kernel.mjs';
import { Palette, stepFrom } from './program-steps.mjs';

export const LANES = 4;

const GLOBAL = 'ptr addrspace(1)';
const LANE = '%lane = call i32 @llvm.amdgcn.workitem.id.x()';
const SCRATCH_BYTES = 64;

const bytesOf = (type) => Math.ceil(sizeOf(type) / 8);
const listOf = (values) => values.map(({ type, name }) => `${type} ${name}`).join(', ');

class Body extends RandomControl {
  /** Each is { type, id, isRead }. */
  variables = [];

  constructor(program, parameters = []) {
    super(program.source);
    Object.assign(this, { program, palette: program.palette });
    for (const { type, name } of parameters) this.variables.push({ type, id: this.w.declare(type, name) });
  }

  /** On a GPU, this decides whether a value is the same in all lanes. */
  family = () => (this.chance(this.program.uniformShare) ? `${this.below(LANES)}` : '%lane');
  word = (index) => this.input('i32', index);

  input(type, index = this.family()) {
    const { w, program } = this;
    const [space, kind] = this.pick([
      [1, 'global'],
      [4, 'constant'],
    ]);
    const values = Array.from({ length: LANES }, () => `${type} ${any(type).value(program.random)}`);
    const table = program.define(
      (name) => `${name} = addrspace(${space}) ${kind} [${LANES} x ${type}] [${values.join(', ')}]`,
    );
    const address = w.compute(`getelementptr ${type}, ptr addrspace(${space}) ${table}, i32 ${index}`);
    return w.compute(`load ${type}, ptr addrspace(${space}) ${address}`);
  }

  read(variable) {
    variable.isRead = true;
    return this.w.read(variable.id);
  }

  /** Something that has been computed, if there is any of the type. */
  existing(type, recent) {
    const names = [
      ...recent
        .filter((each) => each.type === type)
        .map(
          ({ name }) =>
            () =>
              name,
        ),
      ...this.variables.filter((each) => each.type === type).map((each) => () => this.read(each)),
    ];
    return names.length > 0 && this.chance(0.7) ? this.pick(names)() : this.input(type);
  }

  constant({ value }) {
    const text = value(this.program.random);
    return this.chance(0.5) ? text.replace(/^<([^,>]*).*/, 'splat ($1)') : text;
  }

  operand(argument, recent = []) {
    return this.chance(0.3) ? this.constant(argument) : this.fit(argument, this.existing(argument.type, recent));
  }

  fit = (argument, name) => argument.fit?.(this.w, name) ?? name;

  start() {
    if (this.variables.length === 0 || this.chance(0.3)) {
      const type = this.palette.type();
      return { type, name: this.input(type) };
    }
    const variable = this.pick(this.variables);
    return { type: variable.type, name: this.read(variable) };
  }

  operate({ type, name }, recent) {
    const { result, args, body } = stepFrom(type, this.palette);
    const own = this.pick([...args.keys()].filter((i) => args[i].type === type));
    const names = args.map((each, i) => (i === own ? this.fit(each, name) : this.operand(each, recent)));
    const computed = this.w.temporary();
    for (const line of body(names, computed).split('\n')) this.w.add(line.trim());
    return { type: result, name: computed };
  }

  /** Stores at any offset, and loads the same, or other whole bytes that overlap it. */
  throughMemory({ type, name }) {
    const { w, program } = this;
    const other = this.pick([type, this.palette.type()]);
    const result = sizeOf(type) % 8 === 0 && sizeOf(other) % 8 === 0 ? other : type;
    const align = this.pick([1, 1, 2, 4, 8]);
    const bytes = Array.from({ length: SCRATCH_BYTES }, () => `\\${this.below(256).toString(16).padStart(2, '0')}`);
    const data = `[${SCRATCH_BYTES} x i8]`;
    const filling = program.define((table) => `${table} = addrspace(4) constant ${data} c"${bytes.join('')}", align 8`);
    const slot = w.temporary();
    w.blocks[0].lines.unshift(`${slot} = alloca ${data}, align 8, addrspace(5)`);
    const at = (offset) => `ptr addrspace(5) ${w.compute(`getelementptr i8, ptr addrspace(5) ${slot}, i32 ${offset}`)}`;
    const to = align * this.below(3);
    const from = result === type ? to : align * this.below(3);
    if (result !== type)
      w.add(`call void @llvm.memcpy(${at(0)}, ptr addrspace(4) ${filling}, i32 ${from + bytesOf(result)}, i1 false)`);
    w.add(`store ${type} ${this.fit(exact(type), name)}, ${at(to)}, align ${align}`);
    return { type: result, name: w.compute(`load ${result}, ${at(from)}, align ${align}`) };
  }

  throughCall(value, recent) {
    const { w, program } = this;
    const others = Array.from({ length: this.below(4) }, () => this.palette.type());
    const args = others.map((type) => ({ type, name: this.operand(any(type), recent) }));
    args.splice(this.below(args.length + 1), 0, value);
    const extended = (type) => (/^i\d+$/.test(type) ? `${type}${this.pick(['', ' signext', ' zeroext'])}` : type);
    const types = args.map(({ type }) => extended(type));
    const parameters = args.map(({ type }, i) => ({ type, name: `%a${i}` }));
    const listed = (values) =>
      `${listOf(values.map(({ name }, i) => ({ type: types[i], name })))}, ${GLOBAL} %mine, i32 %lane`;

    const callee = new Callee(program, parameters);
    const blocks = callee.text();
    const name = program.define(
      (own) => `define internal ${callee.result} ${own}(${listed(parameters)}) {\n${blocks}}`,
    );
    const returned = w.compute(`call ${callee.result} ${name}(${listed(args)})`);
    if (callee.returned.length === 1) return { type: callee.result, name: returned };
    const [first, second] = callee.returned.map(({ type }, i) => ({
      type,
      name: w.compute(`extractvalue ${callee.result} ${returned}, ${i}`),
    }));
    this.show(first);
    return second;
  }

  show({ type, name }) {
    const { w } = this;
    const [value, align] = [this.fit(exact(type), name), this.pick([1, 2, 4, 4, 16, 16])];
    const offset = this.program.place(type, align);
    w.add(
      `store ${type} ${value}, ${GLOBAL} ${w.compute(`getelementptr i8, ${GLOBAL} %mine, i32 ${offset}`)}, align ${align}`,
    );
  }

  /** What a variable held is shown before it is lost, unless something has read it. */
  keep({ type, name }) {
    const { w } = this;
    let variable = this.variables.find((each) => each.type === type && this.chance(0.8));
    if (!variable) this.variables.push((variable = { type, id: w.declare(type, this.constant(any(type))) }));
    else if (!variable.isRead) this.show({ type, name: this.read(variable) });
    variable.isRead = false;
    w.write(variable.id, name);
  }

  /** A chain of steps, each of which uses the one before. */
  assignment() {
    const { program } = this;
    if (program.steps <= 0) return;
    const recent = [this.start()];
    for (let count = 1 + this.below(4); count > 0 && program.steps > 0; count--) {
      program.steps--;
      const step = this.chance(0.86) ? this.operate : this.pick([this.throughMemory, this.throughCall]);
      recent.push(step.call(this, recent.at(-1), recent));
    }
    this.keep(recent.at(-1));
  }

  scalar() {
    const { type, name } = this.start();
    const { lanes, element } = shape(type);
    return {
      type: element,
      name: lanes ? this.w.compute(`extractelement ${type} ${name}, i32 ${this.below(lanes)}`) : name,
    };
  }

  condition() {
    const { type, name } = this.scalar();
    if (type === 'i1') return name;
    const tests = isFloat(type)
      ? ['fcmp olt', 'fcmp uge']
      : ['icmp slt', 'icmp ule', 'icmp ugt', 'icmp sge', 'icmp ne'];
    return this.w.compute(`${this.pick(tests)} ${type} ${name}, ${this.operand(any(type))}`);
  }

  /** The cases are close or far apart, and lie anywhere in the range of the type. */
  selector() {
    const { w } = this;
    const type = this.pick([...this.palette.integers.filter((each) => sizeOf(each) > 2), 'i32']);
    const [first, shift] = [this.program.random.integer(sizeOf(type)), this.pick([0, 0, this.below(sizeOf(type) - 2)])];
    const spread = w.compute(`shl ${type} ${this.fit(below(type, 8), this.existing(type, []))}, ${shift}`);
    const label = (i) => BigInt.asIntN(sizeOf(type), first + (BigInt(i) << BigInt(shift)));
    return { type, value: w.compute(`add ${type} ${spread}, ${first}`), label };
  }

  afterLoop = (_, turns) => this.keep({ type: 'i32', name: turns });

  stop() {
    this.sometimes(this.condition(), (rest) => this.return(rest));
  }

  showAll(variables) {
    for (const { type, id, isRead } of variables)
      if (!isRead || this.chance(0.3)) this.show({ type, name: this.w.read(id) });
  }

  return(next) {
    this.showAll(this.variables);
    this.w.end('ret void', [], next);
  }

  text() {
    this.budget = this.pick([0, 0, 1, 1, 2, 3]);
    this.assignment();
    while (this.program.steps > 0) this.statement(0);
    return this.finish();
  }
}

/** Returns one or two of its variables. */
class Callee extends Body {
  return() {
    const { w, variables } = this;
    this.returned = variables.slice(-1 - this.below(2));
    this.showAll(variables.slice(0, -this.returned.length));
    const types = this.returned.map(({ type }) => type);
    this.result = types.length === 1 ? types[0] : `{${types.join(', ')}}`;
    const add = (whole, { type, id }, i) =>
      w.compute(`insertvalue ${this.result} ${whole}, ${type} ${w.read(id)}, ${i}`);
    w.end(
      `ret ${this.result} ${types.length === 1 ? w.read(this.returned[0].id) : this.returned.reduce(add, 'poison')}`,
      [],
    );
  }

  text() {
    if (this.chance(0.5)) this.assignment();
    return this.finish();
  }
}

/** `kernel` is the IR for a GPU, and `plain` for the others, whose function takes the lane as a second argument. */
export class RandomProgram {
  /** What one lane stores. */
  bytes = 0;
  places = [];
  definitions = [];

  constructor(seed) {
    this.name = `p${seed}`;
    this.source = randomSource(Math.imul(seed, 0x2c1b3c6d));
    this.random = new Random(BigInt(this.source() * 2 ** 32));
    this.palette = new Palette(this.random);
    this.uniformShare = this.random.pick([0, 0.3, 0.7, 1]);
    this.steps = 4 + this.random.below(8);

    const blocks = new Body(this).text();
    this.bytes = alignUp(this.bytes, 16);
    const entry = `b0:\n  ${LANE}\n  %mine = getelementptr [${this.bytes} x i8], ${GLOBAL} %out, i32 %lane\n`;
    const main = `define amdgpu_kernel void @${this.name}(${GLOBAL} %out) {\n${blocks.replace('b0:\n', entry)}}\n`;
    this.kernel = [...this.definitions, main].join('\n');
    this.plain = this.kernel
      .replace(`  ${LANE}\n`, '')
      .replace(/amdgpu_kernel (.*%out)/, '$1, i32 %lane')
      .replace(/,? addrspace\(\d\)/g, '');
  }

  define(textFor) {
    const name = `@${this.name}.${this.definitions.length}`;
    this.definitions.push(textFor(name));
    return name;
  }

  place(type, align) {
    const offset = alignUp(this.bytes, align);
    this.bytes = offset + bytesOf(type);
    this.places.push({ offset, type });
    return offset;
  }

  /** For each byte of a lane, the bits that have a meaning. Those that fill up the top byte of a value have none. */
  masks(isBigEndian) {
    const masks = new Uint8Array(this.bytes).fill(0xff);
    for (const { offset, type } of this.places)
      masks[offset + (isBigEndian ? 0 : bytesOf(type) - 1)] >>= 8 * bytesOf(type) - sizeOf(type);
    return masks;
  }
}
