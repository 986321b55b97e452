// Statements and expressions.
import {
  type FunctionBuilder,
  type Local,
  type StructType,
  T,
  type Type,
  type Value,
  constant,
  sizeOf,
} from '@gisel/builder';
import { Closure, type Program, type Routine } from './compiler.js';
import type { Tokens } from './tokens.js';

type Int = Value<typeof T.i64>;
type Struct = Value<StructType>;

/** Loosest first. */
const LEVELS = [
  { '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
  { '+': 'addChecked', '-': 'subChecked' },
  { '*': 'mulChecked', '/': 'div', '%': 'rem' },
] as const;

type Operator = { [Level in 0 | 1 | 2]: (typeof LEVELS)[Level][keyof (typeof LEVELS)[Level]] }[0 | 1 | 2];

const CLOSURE_CODE: Routine = { params: [T.ptr, T.i64], result: T.i64 };

export class Body {
  private readonly tokens: Tokens;

  constructor(
    private readonly program: Program,
    private readonly f: FunctionBuilder<Routine>,
    private locals: Map<string, Local<Type>>,
  ) {
    this.tokens = program.tokens;
  }

  read(): void {
    this.block();
    if (this.f.signature.result === T.i64) this.f.return(0);
  }

  private block(): void {
    const outer = this.locals;
    this.locals = new Map(outer);
    this.tokens.expect('{');
    this.f.scope(() => {
      while (!this.tokens.accept('}')) this.statement();
    });
    this.locals = outer;
  }

  private statement(): void {
    const { tokens, f } = this;
    f.at(tokens.position);
    if (tokens.accept('if')) {
      f.if(
        f.ne(this.integer(), 0),
        () => this.block(),
        () => (tokens.accept('else') ? this.block() : undefined),
      );
    } else if (tokens.accept('while')) {
      f.while(
        () => f.ne(this.integer(), 0),
        () => this.block(),
      );
    } else {
      if (tokens.accept('return')) f.return(this.expression());
      else if (tokens.accept('become')) this.become();
      else if (tokens.accept('print')) this.print();
      else if (tokens.accept('let')) {
        const [name, value] = [tokens.name(), this.assigned()];
        this.locals.set(name, f.local(value.type, value, name));
      } else this.place().set(this.assigned());
      tokens.expect(';');
    }
  }

  /** A call that takes no stack. */
  private become(): void {
    const routine = this.program.routines.get(this.tokens.current);
    if (!routine) throw this.tokens.error('expected a function');
    this.f.tailCall(routine, ...this.arguments());
  }

  private print(): void {
    const { tokens, program, f } = this;
    const formats: string[] = [];
    const values: Value[] = [];
    do {
      const isText = /^".*"$/.test(tokens.current);
      formats.push(isText ? '%s' : '%lld');
      values.push(isText ? program.module.string(tokens.take().slice(1, -1)) : f.convert(T.i64, this.integer()));
    } while (tokens.accept(','));
    f.call(program.printf, program.module.string(`${formats.join(' ')}\n`), ...values);
  }

  private assigned(): Value<Type> {
    this.tokens.expect('=');
    return this.expression();
  }

  /** If it is none, the builder will say so. */
  private integer(level = 0): Int {
    return this.expression(level) as Int;
  }

  private expression(level = 0): Value<Type> {
    const { tokens } = this;
    if (level === LEVELS.length) return this.primary();
    const operators: Partial<Record<string, Operator>> = LEVELS[level];
    let value = this.expression(level + 1);
    for (let operator; Object.hasOwn(operators, tokens.current) && (operator = operators[tokens.take()]);) {
      value = this.operate(operator, value as Int, this.integer(level + 1));
    }
    return value;
  }

  /** Overflow and division by zero trap. */
  private operate(operator: Operator, a: Int, b: Int): Int {
    const { f } = this;
    if (operator === 'div' || operator === 'rem') f.trapIf(f.or(f.eq(b, 0), f.and(f.eq(a, -(2n ** 63n)), f.eq(b, -1))));
    const result = f[operator](a, b);
    if (!Array.isArray(result)) return f.convert(T.i64, result);
    f.trapIf(result[1]);
    return result[0];
  }

  private primary(): Value<Type> {
    const { tokens, program, f } = this;
    f.at(tokens.position);
    if (/^\d/.test(tokens.current)) return constant(T.i64, BigInt(tokens.match(/^\d{1,18}$/, 'at most 18 digits')));
    if (tokens.accept('-')) return this.operate('subChecked', constant(T.i64, 0), this.primary() as Int);
    if (tokens.accept('fn')) return this.closure();
    if (tokens.accept('(')) {
      const value = this.expression();
      tokens.expect(')');
      return value;
    }
    const [routine, struct] = [program.routines.get(tokens.current), program.structs.get(tokens.current)];
    if (routine) return f.call(routine, ...this.arguments());
    if (struct) {
      const names = Object.keys(struct.fields);
      return f.aggregate(struct, Object.fromEntries(this.arguments().map((value, i) => [names.at(i) ?? i, value])));
    }
    const value = this.place().get() as Value<typeof Closure>;
    if (!tokens.accept('(')) return value;
    return f.callPointer(
      CLOSURE_CODE,
      f.extract(value, 'code'),
      f.extract(value, 'captured'),
      ...tokens.list(')', () => this.expression()),
    );
  }

  /** `name(a, b)`. What is built next is said to come from the name. */
  private arguments(): Value<Type>[] {
    const { tokens } = this;
    const { position } = tokens;
    tokens.take();
    tokens.expect('(');
    const values = tokens.list(')', () => this.expression());
    this.f.at(position);
    return values;
  }

  /** `fn(x) { ... }` takes a copy of every variable in sight, which is never freed. */
  private closure(): Value<typeof Closure> {
    const { tokens, program, f } = this;
    const outer = [...this.locals];
    const Captured = T.struct(Object.fromEntries(outer.map(([name, { type }]) => [name, type])));
    const captured = f.call(program.malloc, sizeOf(Captured));
    for (const [name, local] of outer) f.store(local.get(), f.field(captured, Captured, name));
    tokens.expect('(');
    const parameter = tokens.name();
    tokens.expect(')');
    const code = program.module.declareFunction(`toy.closure.${tokens.position}`, CLOSURE_CODE, {
      linkage: 'internal',
      sourceName: 'closure',
      position: tokens.position,
    });
    program.module.define(code, (g, copies, argument) => {
      const own = g.parameter(argument, parameter);
      const copy = (name: string, type: Type): Value<Type> => g.load(type, g.field(copies as Value, Captured, name));
      const visible = outer.filter(([name]) => name !== parameter);
      const locals = new Map(visible.map(([name, { type }]) => [name, g.local(type, copy(name, type), name)]));
      new Body(program, g, locals.set(parameter, own)).read();
    });
    return f.aggregate(Closure, { code, captured });
  }

  /** A variable or an element of an array, and then any fields. */
  private place(): Local<Type> {
    const { tokens, f } = this;
    const { position } = tokens;
    const name = tokens.name();
    let place = this.locals.get(name) ?? this.element(name, position);
    while (tokens.accept('.')) {
      const [whole, key] = [place, tokens.name()];
      const get = (): Value<Type> => f.extract(whole.get() as Struct, key);
      place = { type: get().type, get, set: (value) => whole.set(f.insert(whole.get() as Struct, key, value)) };
    }
    return place;
  }

  private element(name: string, position: number): Local<Type> {
    const { tokens, f } = this;
    const array = this.program.arrays.get(name);
    if (!array) throw tokens.error(`'${name}' is not defined`, position);
    tokens.expect('[');
    const index = f.convert(T.u64, this.integer());
    tokens.expect(']');
    f.trapIf(f.ge(index, array.length));
    const address = f.element(array.address, T.i64, index);
    return {
      type: T.i64,
      get: () => f.load(T.i64, address),
      set: (value) => f.store(f.convert(T.i64, value as Int), address),
    };
  }
}
