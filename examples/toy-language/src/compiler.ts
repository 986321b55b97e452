// Parses a program and builds its code in the same pass. Nothing here knows which processor it is for.
import { type Callee, type FunctionBuilder, type Local, ModuleBuilder, T, type Value, constant } from '@gisel/builder';
import { Tokens } from './tokens.js';

type Int = Value<typeof T.i64>;
type Routine = { params: (typeof T.i64)[]; result: typeof T.i64 };

/** Loosest first. */
const LEVELS = [
  { '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
  { '+': 'add', '-': 'sub' },
  { '*': 'mul', '/': 'div', '%': 'rem' },
] as const;

type Operator = { [Level in 0 | 1 | 2]: (typeof LEVELS)[Level][keyof (typeof LEVELS)[Level]] }[0 | 1 | 2];

export function compile(file: string, text: string): ModuleBuilder {
  const program = new Program(new Tokens(file, text), new ModuleBuilder({ file, text }));
  program.read();
  return program.module;
}

class Program {
  readonly routines = new Map<string, Callee<Routine>>();
  readonly arrays = new Map<string, Value<typeof T.ptr>>();
  readonly printf: Callee<{ params: [typeof T.ptr]; result: typeof T.i32; variadic: true }>;

  constructor(
    readonly tokens: Tokens,
    readonly module: ModuleBuilder,
  ) {
    this.printf = module.declareFunction('printf', { params: [T.ptr], result: T.i32, variadic: true });
  }

  read(): void {
    const { tokens } = this;
    while (tokens.current !== '') {
      if (tokens.match(/^(?:fn|array)$/, "'fn' or 'array'") === 'fn') this.readRoutine();
      else this.readArray();
    }
    const start = this.routines.get('main');
    if (!start) throw tokens.error("the program has no 'main'");
    this.module.defineFunction('main', { params: [], result: T.i32 }, (f) => f.return(f.convert(T.i32, f.call(start))));
  }

  private readArray(): void {
    const { tokens } = this;
    const { position } = tokens;
    const name = tokens.name();
    tokens.expect('[');
    const type = T.array(Number(tokens.match(/^\d{1,9}$/, 'a length')), T.i64);
    tokens.expect(']');
    tokens.expect(';');
    this.arrays.set(name, this.module.defineVariable(`toy.${name}`, type, [], { linkage: 'internal', position }));
  }

  private readRoutine(): void {
    const { tokens, module } = this;
    const { position } = tokens;
    const name = tokens.name();
    tokens.expect('(');
    const names = tokens.list(')', () => tokens.name());
    const signature: Routine = { params: names.map(() => T.i64), result: T.i64 };
    const routine = module.declareFunction(`toy.${name}`, signature, { linkage: 'internal', position });
    this.routines.set(name, routine);
    module.define(routine, (f, ...params) => {
      new Body(this, f, new Map(names.map((each, i) => [each, f.local(T.i64, params[i])]))).block();
      f.return(0);
    });
  }
}

class Body {
  private readonly tokens: Tokens;

  constructor(
    private readonly program: Program,
    private readonly f: FunctionBuilder<Routine>,
    private locals: Map<string, Local<typeof T.i64>>,
  ) {
    this.tokens = program.tokens;
  }

  block(): void {
    const outer = this.locals;
    this.locals = new Map(outer);
    this.tokens.expect('{');
    while (!this.tokens.accept('}')) this.statement();
    this.locals = outer;
  }

  private statement(): void {
    const { tokens, f } = this;
    f.at(tokens.position);
    if (tokens.accept('if')) {
      f.if(
        f.ne(this.expression(), 0),
        () => this.block(),
        () => (tokens.accept('else') ? this.block() : undefined),
      );
    } else if (tokens.accept('while')) {
      f.while(
        () => f.ne(this.expression(), 0),
        () => this.block(),
      );
    } else {
      if (tokens.accept('return')) f.return(this.expression());
      else if (tokens.accept('print')) this.print();
      else if (tokens.accept('let')) this.locals.set(tokens.name(), f.local(T.i64, this.assigned()));
      else this.place().set(this.assigned());
      tokens.expect(';');
    }
  }

  private print(): void {
    const { tokens, program } = this;
    const formats: string[] = [];
    const values: Value[] = [];
    do {
      const isText = /^".*"$/.test(tokens.current);
      formats.push(isText ? '%s' : '%lld');
      values.push(isText ? program.module.string(tokens.take().slice(1, -1)) : this.expression());
    } while (tokens.accept(','));
    this.f.call(program.printf, program.module.string(`${formats.join(' ')}\n`), ...values);
  }

  private assigned(): Int {
    this.tokens.expect('=');
    return this.expression();
  }

  private expression(level = 0): Int {
    const { tokens, f } = this;
    if (level === LEVELS.length) return this.primary();
    const operators: Partial<Record<string, Operator>> = LEVELS[level];
    let value = this.expression(level + 1);
    for (let operator; Object.hasOwn(operators, tokens.current) && (operator = operators[tokens.take()]);) {
      value = f.convert(T.i64, f[operator](value, this.expression(level + 1)));
    }
    return value;
  }

  private primary(): Int {
    const { tokens, f } = this;
    f.at(tokens.position);
    if (/^\d/.test(tokens.current)) return constant(T.i64, BigInt(tokens.match(/^\d{1,18}$/, 'at most 18 digits')));
    if (tokens.accept('-')) return f.neg(this.primary());
    if (tokens.accept('(')) {
      const value = this.expression();
      tokens.expect(')');
      return value;
    }
    const routine = this.program.routines.get(tokens.current);
    if (!routine) return this.place().get();
    const { position } = tokens;
    tokens.take();
    tokens.expect('(');
    const args = tokens.list(')', () => this.expression());
    return f.at(position).call(routine, ...args);
  }

  /** A variable, or an element of an array. */
  private place(): Local<typeof T.i64> {
    const { tokens, f } = this;
    const { position } = tokens;
    const name = tokens.name();
    const local = this.locals.get(name);
    if (local) return local;
    const array = this.program.arrays.get(name);
    if (!array) throw tokens.error(`'${name}' is not defined`, position);
    tokens.expect('[');
    const address = f.element(array, T.i64, this.expression());
    tokens.expect(']');
    return { type: T.i64, get: () => f.load(T.i64, address), set: (value) => f.store(value as Int, address) };
  }
}
