// Makes a kernel from a seed: nested branches, switches and loops, with jumps into and out of them, over arithmetic on
// uniform and divergent variables. It ends, has no undefined behaviour, and its lanes do not race.
import { RandomControl } from './random-control.mjs';
import { RandomMemory, areaBytes, sharedVariables } from './random-memory.mjs';

export const LANES = 64;
export const INPUT_WORDS = 64;
export const WORDS_PER_LANE = 4;

const GLOBAL = 'ptr addrspace(1)';
const DECLARATIONS = `
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wavefrontsize()
declare i64 @llvm.amdgcn.ballot.i64(i1)
declare i64 @llvm.ctpop.i64(i64)
declare void @llvm.trap()
`;

export function randomSource(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

class Body extends RandomControl {
  /** No lane can have returned, so all of them come to each outermost statement. */
  isWhole;

  constructor(random, { callees, isKernel, variables, isUnshared }) {
    super(random);
    Object.assign(this, { callees, isKernel, isWhole: isKernel });
    const { w } = this;
    this.uniformShare = this.pick([0.2, 0.5, 0.8]);
    this.budget = isKernel ? 4 + this.below(16) : 2 + this.below(4);
    if (isKernel) w.add('%id = call i32 @llvm.amdgcn.workitem.id.x()');
    w.add(`%stack = alloca [4 x i32], addrspace(5)`);
    this.usesStack = this.chance(0.2);
    if (this.usesStack) w.add('store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(5) %stack, align 4');
    const load = (index) => this.load(w.compute(`add i32 ${index}, ${this.below(INPUT_WORDS)}`));
    const family = (index) => ({
      words: Array.from({ length: variables }, () => w.declare('i32', load(index))),
      flags: [0, 1].map(() => w.declare('i1', w.compute(`icmp slt i32 ${load(index)}, 0`))),
      wide: w.declare('i64', w.compute(`sext i32 ${load(index)} to i64`)),
    });
    this.uniform = family('%n');
    this.divergent = family('%id');
    if (isKernel) this.memory = new RandomMemory(this, LANES, isUnshared);
  }

  family = () => (this.chance(this.uniformShare) ? this.uniform : this.divergent);
  /** What `family` may be computed from. */
  source = (family) => (family === this.uniform || this.chance(0.3) ? this.uniform : family);
  word = (family) => this.w.read(this.pick(this.source(family).words));
  operand = (family) => (this.chance(0.25) ? `${this.pick([1, 3, -1, 77, 0x12345])}` : this.word(family));

  load(index) {
    const address = this.w.compute(`getelementptr i32, ${GLOBAL} %in, i32 ${this.lowBits(index, INPUT_WORDS - 1)}`);
    return this.w.compute(`load i32, ${GLOBAL} ${address}`);
  }

  store(slot, value) {
    const { w } = this;
    const address = w.compute(`getelementptr [${WORDS_PER_LANE} x i32], ${GLOBAL} %out, i32 %id, i32 ${slot}`);
    const old = w.compute(`mul i32 ${w.compute(`load i32, ${GLOBAL} ${address}`)}, 31`);
    w.add(`store i32 ${w.compute(`add i32 ${old}, ${value}`)}, ${GLOBAL} ${address}`);
  }

  condition(family = this.family(), depth = 0) {
    const { w } = this;
    const inner = () => this.condition(this.source(family), depth + 1);
    const float = () => w.compute(`sitofp i32 ${this.word(family)} to float`);
    const kinds = [
      () =>
        w.compute(`icmp ${this.pick(['ult', 'sgt', 'ule', 'sge'])} i32 ${this.word(family)}, ${this.operand(family)}`),
      () => w.compute(`icmp ${this.pick(['eq', 'ne'])} i32 ${this.lowBits(this.word(family), 3 << this.below(8))}, 0`),
      () => w.read(this.pick(family.flags)),
      () => w.read(this.pick(family.flags)),
      () => w.compute(`trunc i32 ${this.word(family)} to i1`),
      () => w.compute(`fcmp ${this.pick(['olt', 'uge'])} float ${float()}, ${float()}`),
      () => w.compute(`icmp slt i64 ${w.read(family.wide)}, ${w.read(this.uniform.wide)}`),
      () => w.compute(`${this.pick(['and', 'or', 'xor'])} i1 ${inner()}, ${inner()}`),
      () => w.compute(`xor i1 ${inner()}, true`),
    ];
    return this.pick(depth < 2 ? kinds : kinds.slice(0, 4))();
  }

  value(family) {
    const { w } = this;
    const [word, operand] = [() => this.word(family), () => this.operand(family)];
    const arithmetic = () => w.compute(`${this.pick(['add', 'sub', 'mul', 'xor', 'add'])} i32 ${word()}, ${operand()}`);
    const kinds = [
      arithmetic,
      arithmetic,
      arithmetic,
      operand,
      () => w.compute(`${this.pick(['shl', 'lshr', 'ashr'])} i32 ${word()}, ${this.lowBits(operand(), 7)}`),
      () => w.compute(`select i1 ${this.condition(family)}, i32 ${operand()}, i32 ${word()}`),
      () => w.compute(`${this.pick(['zext', 'sext'])} i1 ${this.condition(family)} to i32`),
      () => w.compute(`trunc i64 ${w.compute(`lshr i64 ${w.read(family.wide)}, ${this.below(40)}`)} to i32`),
      () => this.load(word()),
      () => w.compute(`bitcast float ${w.compute(`uitofp i32 ${word()} to float`)} to i32`),
    ];
    const rare = [
      () => w.compute(`${this.pick(['udiv', 'urem'])} i32 ${word()}, ${w.compute(`or i32 ${operand()}, 1`)}`),
      () => this.element(family),
      () => this.ownBit(family),
    ];
    return this.pick(this.chance(0.1) ? rare : kinds)();
  }

  element(family) {
    const { w } = this;
    const address = w.compute(`getelementptr i32, ${GLOBAL} %in, i32 ${this.lowBits(this.word(family), 15)}`);
    const vector = w.compute(`load <16 x i32>, ${GLOBAL} ${address}, align 4`);
    return w.compute(`extractelement <16 x i32> ${vector}, i32 ${this.lowBits(this.word(family), 15)}`);
  }

  /** Whichever lanes are active, a lane finds its own vote in a ballot. */
  ownBit(family) {
    const { w } = this;
    const votes = w.compute(`call i64 @llvm.amdgcn.ballot.i64(i1 ${this.condition(family)})`);
    const last = w.compute(`sub i32 ${w.compute('call i32 @llvm.amdgcn.wavefrontsize()')}, 1`);
    const lane = w.compute(`zext i32 ${this.lowBits('%id', last)} to i64`);
    return this.lowBits(w.compute(`trunc i64 ${w.compute(`lshr i64 ${votes}, ${lane}`)} to i32`), 1);
  }

  /** Stores 0 if all lanes have met again. */
  countLanes() {
    const { w } = this;
    const count = w.compute(`call i64 @llvm.ctpop.i64(i64 ${w.compute('call i64 @llvm.amdgcn.ballot.i64(i1 true)')})`);
    this.store(1, this.lowBits(w.compute(`trunc i64 ${count} to i32`), 31));
  }

  assignment() {
    const { w } = this;
    const family = this.family();
    const kind = this.below(this.memory ? 15 : 12);
    if (kind > 13) this.memory.update();
    else if (kind > 11) w.write(this.pick(this.divergent.words), this.memory.run());
    else if (kind < 2)
      w.write(this.pick(family.flags), this.chance(0.4) ? `${this.chance(0.5)}` : this.condition(family));
    else if (kind < 3) {
      const operand = w.compute(`zext i32 ${this.word(family)} to i64`);
      w.write(family.wide, w.compute(`${this.pick(['add', 'mul', 'sub'])} i64 ${w.read(family.wide)}, ${operand}`));
    } else if (kind < 4) this.store(1 + this.below(WORDS_PER_LANE - 1), this.word(family));
    else if (kind < 5 && this.callees.length > 0) this.call(family);
    else if (kind < 6 && this.usesStack) this.exchangeWithStack(family);
    else w.write(this.pick(family.words), this.value(family));
  }

  call(family) {
    const { w, callees } = this;
    const direct = () => `@${this.pick(callees)}`;
    const callee = this.chance(0.2)
      ? w.compute(`select i1 ${this.condition()}, ptr ${direct()}, ptr ${direct()}`)
      : direct();
    const result = w.compute(`call i32 ${callee}(${GLOBAL} %in, ${GLOBAL} %out, i32 ${this.word(family)}, i32 %id)`);
    w.write(this.pick(this.divergent.words), result);
  }

  exchangeWithStack(family) {
    const { w } = this;
    const address = w.compute(`getelementptr i32, ptr addrspace(5) %stack, i32 ${this.lowBits(this.word(family), 3)}`);
    const old = w.compute(`load i32, ptr addrspace(5) ${address}`);
    w.add(`store i32 ${this.word(this.divergent)}, ptr addrspace(5) ${address}`);
    w.write(this.pick(this.divergent.words), old);
  }

  selector() {
    return { type: 'i32', value: this.lowBits(this.word(this.family()), 7), label: (i) => i };
  }

  afterLoop(family, turns) {
    this.w.write(this.pick(family.words), this.w.compute(`add i32 ${this.word(family)}, ${turns}`));
  }

  /** An early return, or a way that no lane takes. */
  stop() {
    const { w } = this;
    if (this.chance(0.5)) {
      this.isWhole = false;
      this.sometimes(w.compute(`and i1 ${this.condition()}, ${this.condition()}`), (rest) => this.return(rest));
      return;
    }
    const never = w.compute(`icmp eq i32 ${this.chance(0.5) && this.isKernel ? '%n' : '%id'}, 1000`);
    this.sometimes(never, (rest) => {
      const kind = this.pick(['unreachable', 'trap', 'spin']);
      if (kind === 'trap') w.add('call void @llvm.trap()');
      if (kind === 'spin') w.jump(w.createBlock());
      if (kind === 'spin') w.jump(w.block, rest);
      else w.end('unreachable', [], rest);
    });
  }

  /** Folds most variables into the result. The others may die early. */
  return(next) {
    const { w } = this;
    let sum = '0';
    for (const { words, flags, wide } of [this.uniform, this.divergent]) {
      const values = [
        ...words.map((word) => () => w.read(word)),
        ...flags.map((flag) => () => w.compute(`zext i1 ${w.read(flag)} to i32`)),
        () => w.compute(`trunc i64 ${w.compute(`lshr i64 ${w.read(wide)}, 16`)} to i32`),
      ];
      for (const value of values)
        if (this.chance(0.85)) sum = w.compute(`xor i32 ${w.compute(`mul i32 ${sum}, 5`)}, ${value()}`);
    }
    if (this.isKernel) this.store(0, this.memory.foldTemporaries(sum));
    w.end(this.isKernel ? 'ret void' : `ret i32 ${sum}`, [], next);
  }

  text() {
    if (this.memory) this.store(1, this.memory.run());
    while (this.budget > 0) {
      this.statement(0);
      if (this.isWhole && this.jumpiness === 0 && this.chance(0.3)) this.countLanes();
    }
    return this.finish();
  }
}

/** The IR of a module with the kernel `k(in, out, n, area, again)`, and the `input`, `n` and `area` to run it on. */
export function randomKernel(seed) {
  const random = randomSource(seed);
  const callees = random() < 0.25 ? ['f', 'g'] : [];
  const isTight = random() < 0.1;
  const functions = callees.map((name, i) => {
    const body = new Body(random, { callees: callees.slice(0, i), isKernel: false, variables: 2 });
    return `define internal i32 @${name}(${GLOBAL} %in, ${GLOBAL} %out, i32 %n, i32 %id) noinline {\n${body.text()}}\n`;
  });
  const isUnshared = random() < 0.4;
  const body = new Body(random, { callees, isKernel: true, variables: isTight ? 30 : 3, isUnshared });
  const limits = isTight && callees.length === 0 ? '"amdgpu-num-vgpr"="32" "amdgpu-num-sgpr"="48" ' : '';
  const pointer = (name, isOnlyWay = random() < 0.4) => `${GLOBAL} ${isOnlyWay ? 'noalias ' : ''}%${name}`;
  const parameters = [pointer('in'), pointer('out'), 'i32 %n', pointer('area', isUnshared), pointer('again', false)];
  const kernel = `define amdgpu_kernel void @k(${parameters.join(', ')}) ${limits}{\n${body.text()}}\n`;
  return {
    text: [sharedVariables(LANES), ...functions, kernel, DECLARATIONS].join('\n'),
    input: Uint32Array.from({ length: INPUT_WORDS }, () => random() * 2 ** 32),
    n: Math.floor(random() * 100),
    area: Uint32Array.from({ length: areaBytes(LANES) / 4 }, () => random() * 2 ** 32),
  };
}
