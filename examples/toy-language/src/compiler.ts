// Parses a program and builds its code in the same pass. Nothing here knows which processor it is for, and nothing here
// checks types or optimises: the builder does the one, and -O3 the other.
import {
  type AnySignature,
  type Callee,
  type Local,
  ModuleBuilder,
  type StructType,
  T,
  type Type,
  type Value,
} from '@gisel/builder';
import { Body } from './body.js';
import { Tokens } from './tokens.js';

export interface Routine extends AnySignature {
  readonly result: Type;
}

/** A function from one integer to another, with the variables that it has captured. */
export const Closure = T.struct({ code: T.ptr, captured: T.ptr }, 'fn');

export function compile(file: string, text: string, debugInfo: boolean): ModuleBuilder {
  const program = new Program(new Tokens(file, text), new ModuleBuilder({ file, text, debugInfo }));
  program.read();
  return program.module;
}

export class Program {
  readonly routines = new Map<string, Callee<Routine>>();
  readonly structs = new Map<string, StructType>();
  readonly arrays = new Map<string, { address: Value; length: number }>();
  readonly printf: Callee<{ params: [typeof T.ptr]; result: typeof T.i32; variadic: true }>;
  readonly malloc: Callee<{ params: [typeof T.usize]; result: typeof T.ptr }>;

  constructor(
    readonly tokens: Tokens,
    readonly module: ModuleBuilder,
  ) {
    this.printf = module.declareFunction('printf', { params: [T.ptr], result: T.i32, variadic: true });
    this.malloc = module.declareFunction('malloc', { params: [T.usize], result: T.ptr });
  }

  read(): void {
    const { tokens } = this;
    while (tokens.current !== '') {
      const keyword = tokens.match(/^(?:fn|struct|array)$/, "'fn', 'struct' or 'array'") as 'fn' | 'struct' | 'array';
      const { position } = tokens;
      this[keyword](tokens.name(), position);
    }
    const start = this.routines.get('main');
    if (!start) throw tokens.error("the program has no 'main'");
    const main = this.module.declareFunction('main', { params: [], result: T.i32 }, { sourceName: 'start' });
    this.module.define(main, (f) => f.return(f.convert(T.i32, f.call(start) as Value)));
  }

  private array(name: string, position: number): void {
    const { tokens } = this;
    tokens.expect('[');
    const length = Number(tokens.match(/^\d{1,9}$/, 'a length'));
    tokens.expect(']');
    tokens.expect(';');
    const address = this.module.defineVariable(`toy.${name}`, T.array(length, T.i64), [], {
      linkage: 'internal',
      sourceName: name,
      position,
    });
    this.arrays.set(name, { address, length });
  }

  private struct(name: string): void {
    this.tokens.expect('{');
    this.structs.set(name, T.struct(Object.fromEntries(this.declarations('}')), name));
  }

  private fn(name: string, position: number): void {
    const { tokens, module } = this;
    tokens.expect('(');
    const params = this.declarations(')');
    const signature: Routine = { params: params.map(([, type]) => type), result: this.annotation() };
    const routine = module.declareFunction(`toy.${name}`, signature, {
      linkage: 'internal',
      sourceName: name,
      position,
    });
    this.routines.set(name, routine);
    module.define(routine, (f, ...values) => {
      new Body(
        this,
        f,
        new Map(params.map(([each], i): [string, Local<Type>] => [each, f.parameter(values[i], each)])),
      ).read();
    });
  }

  private declarations(close: string): [name: string, type: Type][] {
    return this.tokens.list(close, () => [this.tokens.name(), this.annotation()]);
  }

  /** What has no `: type` is an integer. */
  private annotation(): Type {
    const { tokens } = this;
    if (!tokens.accept(':')) return T.i64;
    const type = tokens.current === 'fn' ? Closure : this.structs.get(tokens.current);
    if (!type) throw tokens.error("expected 'fn' or the name of a struct");
    tokens.take();
    return type;
  }
}
