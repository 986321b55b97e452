// Random control flow that always ends: nested branches, switches and loops, with jumps into and out of them.
// A subclass sets `budget`, the number of such statements, and says what they compute with:
//   assignment()             writes straight code
//   condition()              gives an i1
//   selector()               gives the `type` and `value` of a switch, and the `label` of its i-th case
//   family(), word(family)   give an i32 that bounds a loop
//   afterLoop(family, turns) uses a loop's counter
//   stop(), return()         end the function early, and at its end
import { FunctionWriter } from './function-writer.mjs';

export class RandomControl {
  w = new FunctionWriter();
  /** The loops around the present statement, outermost first. */
  loops = [];
  /** Blocks that a jump may lead back to, and those that jumps lead to and that are yet to be placed. */
  behind = [];
  ahead = [];

  /** `random` gives numbers from 0 up to 1. */
  constructor(random) {
    this.random = random;
    this.jumpiness = this.pick([0, 0, 1, 3]);
    this.fuel = this.w.declare('i32', '3');
  }

  below = (limit) => Math.floor(this.random() * limit);
  chance = (share) => this.random() < share;
  pick = (choices) => choices[this.below(choices.length)];
  lowBits = (value, mask) => this.w.compute(`and i32 ${value}, ${mask}`);

  statements(depth) {
    for (let count = 1 + this.below(3); count > 0; count--) this.statement(depth);
  }

  statement(depth) {
    if (this.jumpiness > 0 && this.chance(0.25)) this.label(this.ahead.pop());
    if (this.budget <= 0 || depth > 4 || this.chance(0.4)) {
      for (let count = 1 + this.below(2); count > 0; count--) this.assignment();
      return;
    }
    this.budget--;
    const kinds = [this.choice, this.choice, this.choice, this.loop, this.loop, this.switch, this.stop];
    if (this.loops.length > 0) kinds.push(this.leave, this.leave, this.leave);
    for (let i = 0; i < this.jumpiness; i++) kinds.push(this.jumpAnywhere);
    this.pick(kinds).call(this, depth + 1);
  }

  /** Runs `leave`, which ends its block, for some lanes, perhaps after some work. */
  sometimes(condition, leave) {
    const { w } = this;
    const [taken, rest] = [w.createBlock(), w.createBlock()];
    w.branch(condition, taken, rest, taken);
    if (this.chance(0.5)) this.assignment();
    leave(rest);
  }

  jumpIf(condition, target) {
    const { w } = this;
    if (this.chance(0.5)) w.branch(condition, target, w.createBlock());
    else this.sometimes(condition, (rest) => w.jump(target, rest));
  }

  choice(depth) {
    const { w } = this;
    const [first, join] = [w.createBlock(), w.createBlock()];
    const second = this.chance(0.5) ? w.createBlock() : join;
    w.branch(this.condition(), ...(this.chance(0.5) ? [first, second] : [second, first]), first);
    this.statements(depth);
    w.jump(join, second);
    if (second === join) return;
    this.statements(depth);
    w.jump(join);
  }

  switch(depth) {
    const { w } = this;
    const cases = Array.from({ length: 2 + this.below(3) }, () => w.createBlock());
    const join = w.createBlock();
    const targets = Array.from({ length: 3 + this.below(4) }, () => this.pick([...cases, join]));
    const [otherwise, ...listed] = targets.map(({ name }) => `label %${name}`);
    const { type, value, label } = this.selector();
    w.end(
      `switch ${type} ${value}, ${otherwise} [${listed.map((target, i) => ` ${type} ${label(i)}, ${target}`).join('')} ]`,
      targets,
      cases[0],
    );
    cases.forEach((_, i) => {
      const next = cases[i + 1] ?? join;
      this.statement(depth + 1);
      w.jump(this.chance(0.3) ? next : join, next);
    });
  }

  loop(depth) {
    const { w } = this;
    if (this.loops.length === 3) return;
    const counter = w.declare('i32', '0');
    const family = this.family();
    const loop = { header: w.createBlock(), latch: w.createBlock(), exit: w.createBlock() };
    loop.goesOn = () => {
      const turns = w.compute(`add i32 ${w.read(counter)}, 1`);
      w.write(counter, turns);
      return w.compute(`icmp ule i32 ${turns}, ${this.chance(0.3) ? 2 : this.lowBits(this.word(family), 3)}`);
    };
    w.write(counter, '0');
    w.jump(loop.header);
    const testsFirst = this.chance(0.25);
    if (testsFirst) {
      const body = w.createBlock();
      w.branch(loop.goesOn(), body, loop.exit, body);
    }
    this.loops.push(loop);
    this.statements(depth);
    this.loops.pop();
    w.jump(loop.latch);
    if (testsFirst) w.jump(loop.header, loop.exit);
    else w.branch(loop.goesOn(), loop.header, loop.exit);
    if (this.chance(0.5)) this.afterLoop(family, w.read(counter));
  }

  leave() {
    const { w } = this;
    const loop = this.pick(this.loops);
    if (this.chance(0.8)) this.jumpIf(this.condition(), this.pick([loop.exit, loop.exit, loop.latch]));
    else this.sometimes(this.condition(), (rest) => w.branch(loop.goesOn(), loop.header, loop.exit, rest));
  }

  label(block = this.w.createBlock()) {
    this.w.jump(block);
    this.behind.push(block);
  }

  jumpAnywhere() {
    const { w } = this;
    if (this.behind.length === 0 || this.chance(0.6)) {
      this.ahead.unshift(w.createBlock());
      this.jumpIf(this.condition(), this.ahead[0]);
      return;
    }
    w.write(this.fuel, w.compute(`sub i32 ${w.read(this.fuel)}, 1`));
    const hasFuel = w.compute(`icmp sgt i32 ${w.read(this.fuel)}, 0`);
    this.jumpIf(w.compute(`and i1 ${hasFuel}, ${this.condition()}`), this.pick(this.behind));
  }

  /** Ends the function, and gives its blocks. */
  finish() {
    while (this.ahead.length > 0) this.label(this.ahead.pop());
    this.return();
    return this.w.finish(() => this.chance(0.01));
  }
}
