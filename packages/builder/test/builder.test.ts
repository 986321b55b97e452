import { type FunctionBuilder, ModuleBuilder, T, constant } from '@gisel/builder';
import { G, createPipeline, formatBody } from '@gisel/core';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import riscv from '../../../examples/target-riscv/src/index.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';

const translate = (module: ModuleBuilder) => createPipeline({ target: mips }).runPasses(module, []);

/** A module whose `main` is built by `build`, which can print values. */
function program(build) {
  const module = new ModuleBuilder();
  const printf = module.declareFunction('printf', { params: [T.ptr], result: T.i32, variadic: true });
  module.defineFunction('main', { params: [], result: T.i32 }, (f) => {
    build(f, module, (format, ...values) => f.call(printf, module.string(`${format}\n`), ...values));
    f.return(0);
  });
  return module;
}

const BUILDS = [
  [mips, 'mipsel', 0],
  [mips, 'mips', 2],
  [riscv, 'riscv64', 2],
] as const;

describeWith(toolsFor('mipsel', 'mips', 'riscv64'), 'built programs under QEMU', () => {
  const tools = new Toolchain();
  function expectOutput(module: ModuleBuilder, lines: string[]) {
    for (const [target, arch, optLevel] of BUILDS) {
      const pipeline = createPipeline({ target, triple: `${arch}-linux-gnu`, optLevel, verify: true });
      const output = tools.execute({ arch }, tools.save(pipeline.emitAssembly(module)));
      expect(output.split('\n'), arch).toEqual([...lines, '']);
    }
  }

  test('a function pointer in a local is called after branches and around a loop', () => {
    const module = program((f, module, print) => {
      const signature = { params: [T.i32], result: T.i32 };
      const twice = module.defineFunction('twice', signature, (g, x) => g.return(g.add(x, x)));
      const next = module.defineFunction('next', signature, (g, x) => g.return(g.add(x, 1)));
      const [fixed, changing, n] = [f.local(T.ptr, twice), f.local(T.ptr, next), f.local(T.i32, 1)];
      f.while(
        () => f.lt(n.get(), 20),
        () => {
          n.set(f.callPointer(signature, changing.get(), f.callPointer(signature, fixed.get(), n.get())));
          f.if(f.gt(n.get(), 5), () => changing.set(fixed.get()));
        },
      );
      print(
        '%d %d',
        f.callPointer(signature, fixed.get(), n.get()),
        f.convert(T.i32, f.eq(fixed.get(), changing.get())),
      );
    });
    expectOutput(module, ['56 1']);
  });

  test('the type chooses the operation', () => {
    const module = program((f, module, print) => {
      const hide = (type, value) => f.load(type, module.defineVariable(`${type.name}.${value}`, type, value));
      const [signed, unsigned, real] = [hide(T.i8, -7), hide(T.u8, 249), hide(T.f32, -7.5)];
      for (const x of [signed, unsigned]) print('%d %d %d %d', f.div(x, 2), f.rem(x, 2), f.shr(x, 1), f.lt(x, 1));
      print('%g %g %g %d', f.div(real, 2), f.rem(real, 2), f.neg(real), f.convert(T.i32, real));
      print('%g %g', f.convert(T.f64, signed), f.convert(T.f64, unsigned));
      print('%x %d %d', f.reinterpret(T.u32, real), f.not(signed), f.convert(T.bool, real));
      print('%lld', f.select(f.not(hide(T.bool, true)), constant(T.i64, 1), -(2n ** 40n)));
      print(
        '%d',
        f.generic(T.u8, [unsigned], (b, [x]) => b.unary(G.CTPOP, b.typeOf(x), x)),
      );
    });
    expectOutput(module, [
      '-3 -1 -4 1',
      '124 1 124 0',
      '-3.75 -1.5 7.5 -7',
      '-7 249',
      'c0f00000 6 1',
      '-1099511627776',
      '6',
    ]);
  });

  test('data is laid out for each target', () => {
    const Row = T.struct({ tag: T.u8, name: T.ptr, weight: T.f64, next: T.ptr });
    const unary = { params: [T.i16], result: T.i16 } as const;
    const module = program((f, module, print) => {
      const twice = module.defineFunction('twïce', unary, (g, x) => g.return(g.add(x, x)));
      const rows = module.defineVariable('rows', T.array(3, Row), [
        { tag: 1, next: constant(T.ptr, 0) },
        { name: module.string('é"'), weight: 0.5, next: twice },
      ]);
      const row = f.element(rows, Row, 1);
      const read = (type, name) => f.load(type, f.field(row, Row, name));
      print('%d %s %g', read(T.u8, 'tag'), read(T.ptr, 'name'), read(T.f64, 'weight'));
      print('%d', f.callPointer(unary, read(T.ptr, 'next'), -300));
      const distance = f.sub(f.convert(T.usize, row), f.convert(T.usize, rows));
      const slot = f.stack(T.array(2, T.i32));
      f.store(constant(T.i32, 9), f.element(slot, T.i32, 1), { volatile: true });
      print('%d %d', f.eq(distance, f.sizeOf(Row)), f.load(T.i32, f.element(slot, T.u8, 4)));
    });
    expectOutput(module, ['0 é" 0.5', '-600', '1 9']);
  });

  test('a variable that is only declared comes from another object', () => {
    const module = program((f, module, print) => print('%d', f.load(T.i32, module.declareVariable('optind', T.i32))));
    expectOutput(module, ['1']);
  });

  test('locals keep their values through any control flow', () => {
    let seed = 1;
    const below = (limit: number) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
    const expected: string[] = [];
    const module = program((f, _, print) => {
      for (let round = 0; round < 6; round++) {
        const count = 2 + below(9);
        const pick = (limit: number, length: number) => Array.from({ length }, () => below(limit));
        const blocks = Array.from({ length: count }, () => ({ uses: pick(4, 3), exits: pick(count, 1 + below(5)) }));
        const values = [1, 2, 3, 4];
        for (let fuel = 40, at = 0; fuel > 0; fuel--) {
          const { uses, exits } = blocks[at];
          values[uses[0]] = (values[uses[1]] * 3 + values[uses[2]] + at) >>> 0;
          at = exits[(values[uses[0]] >>> 1) % exits.length];
        }
        expected.push(values.join(' '));

        const locals = [1, 2, 3, 4].map((value) => f.local(T.u32, value));
        const [fuel, end, labels] = [f.local(T.i32, 40), f.label(), blocks.map(() => f.label())];
        blocks.forEach(({ uses, exits }, at) => {
          f.enter(labels[at]);
          f.if(f.eq(fuel.get(), 0), () => f.jump(end));
          fuel.set(f.sub(fuel.get(), 1));
          locals[uses[0]].set(f.add(f.add(f.mul(locals[uses[1]].get(), 3), locals[uses[2]].get()), at));
          const cases = exits.map((exit, i) => [i, labels[exit]] as const);
          f.switch(f.rem(f.shr(locals[uses[0]].get(), 1), exits.length), cases.slice(1), cases[0][1]);
        });
        f.enter(end);
        print('%u %u %u %u', ...locals.map((local) => local.get()));
      }
    });
    expectOutput(module, expected);
  });
});

test('only a local that changes gets a phi', () => {
  const module = new ModuleBuilder();
  module.defineFunction('f', { params: [T.i32], result: T.i32 }, (f, x) => {
    const [fixed, count] = [f.local(T.i32, x), f.local(T.i32, 0)];
    f.loop((outer) => {
      f.while(
        () => f.lt(x, fixed.get()),
        (inner) => f.if(f.eq(x, 1), inner.break, inner.continue),
      );
      count.set(f.add(count.get(), fixed.get()));
      f.if(f.gt(count.get(), 9), outer.break);
    });
    f.return(count.get());
  });
  expect(formatBody(translate(module).functions[0]).match(/G_PHI/g)).toHaveLength(1);
});

test('a long chain of blocks overflows no stack', () => {
  const module = program((f) => {
    const local = f.local(T.i32, 7);
    for (let i = 0; i < 30_000; i++) f.enter(f.label());
    f.return(local.get());
  });
  expect(translate(module).functions[0].numBlocks).toBe(30_001);
});

const one = constant(T.i32, 1);
const pair = T.struct({ x: T.i32, y: T.i32 });

test.each<[string, (f: FunctionBuilder, module: ModuleBuilder) => unknown]>([
  ['expected a value of type i32, not u32', (f) => f.add(one, constant(T.u32, 1))],
  ['0.5 is no value of type i32', (f) => f.add(one, 0.5)],
  ['4294967296 is no value of type usize', (f) => f.add(f.sizeOf(T.u8), 2 ** 32)],
  ["'and' does not take f64", (f) => f.and(constant(T.f64, 1), 1)],
  ['a struct is not a value', (f) => f.load(pair, f.stack(pair))],
  ['an array is not a value', (f) => f.local(T.array(2, T.i8), 0)],
  ['a struct is not a value', (f) => f.convert(pair, one)],
  ['a struct is not a value', (f) => f.reinterpret(pair, one)],
  ['a struct is not a value', () => constant(pair, 0)],
  ['a struct is not a value', (_, module) => module.declareFunction('g', { params: [pair] })],
  ['a struct is not a value', (f) => f.callPointer({ params: [], result: pair }, f.stack(pair))],
  ['expected a type, such as T.i32, not undefined', (f) => f.stack(T.i33)],
  ['expected a type, such as T.i32, not i8', () => T.struct({ x: 'i8' })],
  ["'field' needs a struct", (f) => f.field(f.stack(pair), T.i32, 'x')],
  ['expected a label', (f) => f.jump('end')],
  ["there is no option 'atomic'", (f) => f.load(T.i32, f.stack(pair), { atomic: true })],
  ["'linkage' must be one of", (_, module) => module.defineVariable('v', T.i8, 1, { linkage: 'static' })],
  ['a common variable starts as zeros', (_, module) => module.defineVariable('v', T.i8, 1, { linkage: 'common' })],
  ['expected a pointer, not i32', (f) => f.load(T.i32, one)],
  ['it must return a value of type i32', (f) => f.return()],
  ['a label is never entered', (f) => f.jump(f.label())],
  [
    'there are two cases for 1',
    (f) =>
      f.switch(
        one,
        [1, 1n].map((n) => [n, f.label()]),
        f.label(),
      ),
  ],
  ["'far' belongs to another module", (f) => f.call(new ModuleBuilder().declareFunction('far', { params: [] }))],
  ["there is already a global named 'printf'", (_, module) => module.defineVariable('printf', T.i32)],
  ["in 'v': there is no field 'y'", (_, module) => module.defineVariable('v', T.struct({ x: T.i8 }), { y: 1 })],
  ['a struct needs an object', (_, module) => module.defineVariable('v', T.struct({ x: T.i8 }), null)],
  ['2.5 is no power of two', (_, module) => module.defineVariable('v', T.i8, 1, { align: 2.5 })],
  ['is no power of two', (_, module) => module.defineVariable('v', T.i8, 1, { align: 3 * 2 ** 32 })],
  ['it can end without returning', (_, module) => module.defineFunction('g', { params: [], result: T.i8 }, () => {})],
  [
    'a value is used where it has not been computed',
    (f) => {
      let inner;
      f.if(false, () => (inner = f.add(one, 1)));
      f.return(inner);
    },
  ],
])('is refused: %s', (message, build) => {
  expect(() => translate(program(build))).toThrow(message);
});

test('a value that only one path computes is refused', () => {
  const module = program((f) => {
    let inner;
    f.if(f.eq(one, 2), () => (inner = f.add(one, 1)));
    f.add(inner, 1);
  });
  expect(() => translate(module)).toThrow('which not every path to here goes through');
});
