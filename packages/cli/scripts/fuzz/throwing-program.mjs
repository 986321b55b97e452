// Adds to an unoptimised program what a front end for C++ writes: throws, catches and cleanups, on libstdc++'s runtime.
import { Thrown } from '@gisel/core/check';
import { Random } from './mutate.mjs';
import { BYTES, Body, unoptimisedProgram } from './unoptimised-program.mjs';

/** No one of these converts to another. */
const TYPES = ['@_ZTIi', '@_ZTIj', '@_ZTIf'];
const PAIR = '{ ptr, i32 }';

// A `size_t` is given as a pointer, which has its width on every target.
export const DECLARATIONS = `${TYPES.map((type) => `${type} = external constant ptr`).join('\n')}
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(ptr) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr) nounwind
declare void @__cxa_end_catch() nounwind
`;

/** That runtime, for the interpreter. */
export const external = (name) =>
  ({
    __cxa_allocate_exception: (_, { run }) => [[BigInt(run.memory.allocate(4, 4).address)]],
    __cxa_throw: ([[exception], [type]]) => {
      throw new Thrown(exception, type);
    },
    __cxa_begin_catch: ([exception]) => [exception],
    __cxa_end_catch: () => [],
  })[name];

class ThrowingBody extends Body {
  static suffix = 'personality ptr @__gxx_personality_v0 ';
  /** The enclosing regions: each with its landing pad, its clauses, and the block that tests the selector in `saved`. */
  regions = [];

  compute(text) {
    if (!this.regions?.length || !text.startsWith('call i32 ') || text.includes('@llvm.')) return super.compute(text);
    const name = `%${this.name()}`;
    this.invoke(`${name} = invoke${text.slice('call'.length)}`);
    return name;
  }

  invoke(text) {
    const next = this.name();
    this.end(`${text} to label %${next} unwind label %${this.regions.at(-1).pad}`, next);
  }

  raise() {
    const object = this.compute('call ptr @__cxa_allocate_exception(ptr inttoptr (i32 4 to ptr))');
    this.write(object, this.simple());
    const call = `void @__cxa_throw(ptr ${object}, ptr ${this.pick(TYPES)}, ptr null)`;
    if (this.regions.length > 0) this.invoke(`invoke ${call}`);
    else this.add(`call ${call}`);
    this.end('unreachable');
  }

  /** Runs `body`, with handlers for these types, or else with a cleanup. */
  attempt(types, body, handler) {
    const outer = this.regions.at(-1);
    const [pad, dispatch, done] = [this.name(), this.name(), this.name()];
    const catches = [...types.map((type) => `catch ptr ${type}`), ...(outer?.catches ?? [])];
    const region = { pad, dispatch, catches, cleans: types.length === 0 || outer?.cleans, saved: this.slot(PAIR) };
    this.regions.push(region);
    body();
    this.regions.pop();
    this.jump(done, pad);
    this.write(
      region.saved,
      this.compute(`landingpad ${PAIR} ${region.cleans ? 'cleanup ' : ''}${catches.join(' ')}`),
      PAIR,
    );
    this.jump(dispatch, dispatch);
    const pair = this.read(region.saved, PAIR);
    const [exception, selector] = [0, 1].map((i) => this.compute(`extractvalue ${PAIR} ${pair}, ${i}`));
    for (const type of types) {
      const matches =
        type === 'null' ||
        this.compute(`icmp eq i32 ${selector}, ${this.compute(`call i32 @llvm.eh.typeid.for(ptr ${type})`)}`);
      this.when(matches, () => {
        const value = this.read(this.compute(`call ptr @__cxa_begin_catch(ptr ${exception})`));
        this.add('call void @__cxa_end_catch()');
        this.write(this.pick(this.variables), value);
        handler();
        this.jump(done);
      });
    }
    if (types.length === 0) handler();
    if (outer) this.write(outer.saved, pair, PAIR);
    this.end(outer ? `br label %${outer.dispatch}` : `resume ${PAIR} ${pair}`, done);
  }

  statement() {
    const kind = this.below(this.regions.length < 3 ? 6 : 2);
    if (kind === 0) return this.when(this.condition(0), () => this.raise());
    if (kind === 1 || kind > 3) return super.statement();
    const types = [...TYPES, 'null'].filter((type) => kind === 2 && this.below(type === 'null' ? 4 : 2) === 0);
    const call = () => this.write(this.pick(this.variables), this.call());
    this.attempt(
      types,
      () => [call, () => this.statements(), call].forEach((step) => this.below(4) && step()),
      () => this.below(2) && this.statements(1),
    );
  }
}

/** `${prefix}guarded` calls its last function, and returns what that returns or throws. */
export const throwingProgram = (random, prefix = '') => `${unoptimisedProgram(random, prefix, ThrowingBody)}
define i32 @${prefix}guarded(i32 %a, i32 %b, ptr %p) noinline ${ThrowingBody.suffix}{
  %result = invoke i32 @${prefix}main(i32 %a, i32 %b, ptr %p) to label %returned unwind label %pad
returned:
  ret i32 %result
pad:
  %pair = landingpad ${PAIR} catch ptr null
  %exception = extractvalue ${PAIR} %pair, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %object
  call void @__cxa_end_catch()
  %marked = xor i32 %value, 1234567
  ret i32 %marked
}
`;

/** One as `executions` wants it: each lane runs it with other arguments, on its own bytes, and adds the result. */
export class ThrowingProgram {
  throws = true;
  bytes = BYTES + 8;

  constructor(seed) {
    this.name = `p${seed}`;
    this.plain = `${throwingProgram(new Random(seed), `${this.name}.`)}
define void @${this.name}(ptr %out, i32 %lane) {
  %own = getelementptr [${this.bytes} x i8], ptr %out, i32 %lane
  %other = mul i32 %lane, -77
  %result = call i32 @${this.name}.guarded(i32 %lane, i32 %other, ptr %own)
  %place = getelementptr i8, ptr %own, i32 ${BYTES}
  store i32 %result, ptr %place
  ret void
}
`;
  }

  masks = () => new Uint8Array(this.bytes).fill(0xff);
}
