import { type FunctionBuilder, ModuleBuilder, T, addressIn, alignOf, constant, offsetOf, sizeOf } from '@gisel/builder';
import { G, createPipeline, formatBody, s1 } from '@gisel/core';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { Toolchain } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';
import { TARGETS, TOOLS, objectsOf, program } from './support.js';

const translate = (module: ModuleBuilder) => createPipeline({ target: mips }).runPasses(module, []);

/** A value that the optimiser cannot see. */
function hidden(f, type, value) {
  const slot = f.stack(type);
  f.store(constant(type, value), slot, { volatile: true });
  return f.load(type, slot, { volatile: true });
}

describeWith(TOOLS, 'built programs, run on every processor', () => {
  const tools = new Toolchain();
  function expectOutput(module: ModuleBuilder, lines: string[]) {
    for (const arch of Object.keys(TARGETS)) {
      for (const [way, object] of objectsOf(tools, module, arch)) {
        expect(tools.execute({ arch }, object).split('\n'), `${arch}, ${way}`).toEqual([...lines, '']);
      }
    }
  }

  test('structs, unions and arrays are values', () => {
    const Pair = T.struct({ tag: T.u8, items: T.array(3, T.i16) });
    const Bits = T.union({ real: T.f32, whole: T.u32 });
    const module = program((f, _, print) => {
      const [a, b] = [f.local(Pair, f.aggregate(Pair, { tag: 1 })), f.local(Pair, f.aggregate(Pair, { tag: 2 }))];
      const i = f.local(T.i32, 0);
      f.while(
        () => f.lt(i.get(), hidden(f, T.i32, 3)),
        () => {
          const old = a.get();
          a.set(b.get());
          b.set(f.insert(old, 'items', f.insert(f.extract(old, 'items'), i.get(), -5)));
          i.set(f.add(i.get(), 1));
        },
      );
      const slot = f.stack(Pair);
      f.store(f.select(hidden(f, T.bool, false), a.get(), b.get()), slot);
      const kept = f.load(Pair, slot);
      f.memset(slot, 9, sizeOf(Pair));
      print('%d %d %d %d', f.extract(kept, 'tag'), ...[0, 1, 2].map((n) => f.extract(f.extract(kept, 'items'), n)));
      print('%d %x', f.load(T.u8, slot), f.extract(f.aggregate(Bits, { real: 1.5 }), 'whole'));
    });
    expectOutput(module, ['1 -5 0 -5', '9 3fc00000']);
  });

  test('checked, saturating and bit-counting arithmetic', () => {
    const module = program((f, _, print) => {
      for (const make of [constant, (type, value) => hidden(f, type, value)]) {
        const [small, byte, wide, word] = [
          make(T.i8, -100),
          make(T.u8, 200),
          make(T.i64, 2n ** 62n),
          make(T.u32, 0x12f000),
        ];
        print('%d %d %d %d %d %d', ...f.addChecked(small, -100), ...f.subChecked(byte, 201), ...f.mulChecked(small, 1));
        print('%lld %d', ...f.mulChecked(wide, 2));
        print(
          '%d %d %d %d %d',
          f.addSaturating(byte, 99),
          f.subSaturating(small, 99),
          f.min(small, 3),
          f.max(byte, 3),
          f.abs(small),
        );
        print(
          '%d %d %d %d',
          f.countOnes(word),
          f.leadingZeros(word),
          f.trailingZeros(word),
          f.leadingZeros(make(T.u8, 0)),
        );
        print(
          '%x %x %x %g',
          f.rotateLeft(word, 48),
          f.rotateRight(word, 4),
          f.swapBytes(word),
          f.sqrt(make(T.f64, 6.25)),
        );
        const results = f.generic([T.u8, T.bool], [byte], (b, [x]) =>
          b.insert(G.UADDO, [b.typeOf(x), s1, x, x]).regs(0, 2),
        );
        print('%d %d', ...results);
      }
    });
    const lines = [
      '56 1 255 1 -100 0',
      '-9223372036854775808 1',
      '255 -128 -100 200 100',
      '6 11 12 8',
      'f0000012 12f00 f01200 2.5',
      '144 1',
    ];
    expectOutput(module, [...lines, ...lines]);
  });

  test('several results, and tail calls that take no stack', () => {
    const module = program((f, module, print) => {
      const signature = { params: [T.i32, T.i32], results: [T.i32, T.f64] };
      const [even, odd] = ['even', 'odd'].map((name) =>
        module.declareFunction(name, signature, { inline: 'never', linkage: 'internal' }),
      );
      for (const [own, other] of [
        [even, odd],
        [odd, even],
      ]) {
        module.define(own, (g, n, steps) => {
          g.if(g.eq(n, 0), () => g.return(steps, own === even ? 0.5 : 1.5));
          g.tailCall(other, g.sub(n, 1), g.add(steps, 2));
        });
      }
      const Wide = T.struct({ items: T.array(5, T.i64) });
      const make = module.defineFunction(
        'make',
        { params: [T.i64], result: Wide },
        (g, n) => {
          g.return(g.aggregate(Wide, { items: g.aggregate(Wide.fields.items, [1, n]) }));
        },
        { linkage: 'internal' },
      );
      const forward = module.defineFunction('forward', make.signature, (g, n) =>
        g.tailCallPointer(make.signature, make, g.neg(n)),
      );
      const many = module.defineFunction('many', { params: [], results: Array(9).fill(T.i32) }, (g) =>
        g.return(1, 2, 3, 4, 5, 6, 7, 8, 9),
      );
      print('%d %g', ...f.call(even, 3_000_001, 0));
      print('%lld %d', f.extract(f.extract(f.call(forward, 7), 'items'), 1), f.call(many)[8]);
    });
    expectOutput(module, ['6000002 1.5', '-7 9']);
  });

  test('a variadic function reads its arguments, and hands the rest on', () => {
    const module = program((f, module) => {
      const vprintf = module.declareFunction('vprintf', { params: [T.ptr, T.ptr], result: T.i32 });
      const report = module.defineFunction('report', { params: [T.i32], result: T.f64, variadic: true }, (g, count) => {
        const [list, sum, left] = [g.variadicArguments(), g.local(T.f64, 0), g.local(T.i32, count)];
        g.while(
          () => g.gt(left.get(), 0),
          () => {
            sum.set(g.add(sum.get(), g.mul(g.convert(T.f64, list.next(T.i64)), list.next(T.f64))));
            left.set(g.sub(left.get(), 1));
          },
        );
        g.call(vprintf, list.next(T.ptr), list.asArgument());
        g.return(sum.get());
      });
      const pairs = Array.from({ length: 10 }, (_, i) => [constant(T.i64, i), constant(T.f32, 0.5)]).flat();
      const sum = f.call(report, 10, ...pairs, module.string('%d\n'), constant(T.i8, -3));
      f.call(report, 0, module.string('%g\n'), sum);
    });
    expectOutput(module, ['-3', '22.5']);
  });

  test('threads share atomics, and each has its own thread-locals', () => {
    const module = program((f, module, print) => {
      const [total, tickets] = [module.defineVariable('total', T.i32), module.defineVariable('tickets', T.u16)];
      const own = module.defineVariable('own', T.i32, 0, { threadLocal: true });
      const work = module.defineFunction('work', { params: [T.ptr], result: T.ptr }, (g, argument) => {
        g.while(
          () => g.lt(g.load(T.i32, own), 20_000),
          () => {
            g.store(g.add(g.load(T.i32, own), 1), own);
            g.atomic('add', total, constant(T.i32, 3), 'relaxed');
            g.loop((retry) => {
              const seen = g.load(T.u16, tickets, { ordering: 'acquire' });
              g.if(g.compareExchange(tickets, seen, g.add(seen, 1), 'acq_rel')[1], retry.break);
            });
          },
        );
        g.return(argument);
      });
      const create = module.declareFunction('pthread_create', { params: [T.ptr, T.ptr, T.ptr, T.ptr], result: T.i32 });
      const join = module.declareFunction('pthread_join', { params: [T.usize, T.ptr], result: T.i32 });
      const threads = [f.stack(T.usize), f.stack(T.usize)];
      for (const thread of threads) f.call(create, thread, 0, work, 0);
      for (const thread of threads) f.call(join, f.load(T.usize, thread), 0);
      f.fence();
      print(
        '%d %d %d',
        f.atomic('max', total, constant(T.i32, -1)),
        f.atomic('exchange', tickets, constant(T.u16, 0)),
        f.load(T.i32, own),
      );
    });
    expectOutput(module, ['120000 40000 0']);
  });

  test('variables hold sizes, offsets and the addresses of each other', () => {
    const Node = T.struct({ next: T.ptr, facts: T.array(3, T.usize) });
    const Row = T.struct({ tag: T.u8, weight: T.f64 });
    const module = program((f, module, print) => {
      const [first, second] = ['first', 'second'].map((name) =>
        module.declareVariable(name, Node, { linkage: 'internal' }),
      );
      module.initialize(first, { next: second });
      module.initialize(second, {
        next: addressIn(first, Node, 'facts', 1),
        facts: [sizeOf(Row), alignOf(Row), offsetOf(Row, 'weight')],
      });
      const reached = f.load(Node, f.load(T.ptr, first));
      f.memcpy(f.extract(reached, 'next'), addressIn(second, Node, 'facts'), sizeOf(T.usize));
      print('%zu %zu %zu', ...[0, 1, 2].map((i) => f.extract(f.extract(reached, 'facts'), i)));
      print('%zu', f.load(T.usize, addressIn(first, Node, 'facts', 1)));
    });
    expectOutput(module, ['16 8 8', '16']);
  });

  test.each(Object.keys(TARGETS))('a trap stops the program on %s', (arch) => {
    for (const [, object] of objectsOf(
      tools,
      program((f) => f.trapIf(hidden(f, T.bool, true))),
      arch,
    )) {
      expect(() => tools.execute({ arch }, object)).toThrow(/ended with SIG(ILL|TRAP)/);
    }
  });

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
  ["the module's string() makes a pointer to one", (f) => f.add(one, 'text')],
  ['0.5 is no value of type i32', (f) => f.add(one, 0.5)],
  ['4294967296 is no value of type usize', (f) => f.add(f.sizeOf(T.u8), 2 ** 32)],
  ["'and' does not take f64", (f) => f.and(constant(T.f64, 1), 1)],
  ['expected a number, a bool or a pointer, not struct { x: i32, y: i32 }', (f) => f.convert(pair, one)],
  ['expected a number, a bool or a pointer', (f) => f.reinterpret(pair, one)],
  ['expected a number, a bool or a pointer', () => constant(pair, 0)],
  ['expected a number, a bool or a pointer', (f) => f.eq(f.aggregate(pair, {}), f.aggregate(pair, {}))],
  [
    'expected a number, a bool or a pointer',
    (_, module) => module.declareFunction('g', { params: [], results: [pair] }),
  ],
  ['expected a value of type i8[2], not 0', (f) => f.local(T.array(2, T.i8), 0)],
  ['not struct { y: i32, x: i32 }', (f) => f.local(pair, f.aggregate(T.struct({ y: T.i32, x: T.i32 }), {}))],
  ["'add' does not take struct", (f) => f.add(f.aggregate(pair, {}), 1)],
  ["there is no field 'z'", (f) => f.extract(f.aggregate(pair, {}), 'z')],
  ['i32 has no fields or elements', (f) => f.extract(one, 'x')],
  ['i8[2] has no element 2', (f) => f.extract(f.aggregate(T.array(2, T.i8), []), 2)],
  ['a union holds one field at a time', (f) => f.aggregate(T.union(pair.fields), { x: 1, y: 2 })],
  ['expected a type, such as T.i32, not this object', (f) => f.stack({ kind: 'signed', name: 'i3' })],
  ["there is no option 'varargs'", (_, module) => module.declareFunction('g', { params: [], varargs: true })],
  ["'inline' must be one of", (_, module) => module.declareFunction('g', { params: [] }, { inline: true })],
  [
    "'attributes' must map names to strings",
    (_, module) => module.declareFunction('g', { params: [] }, { attributes: { cold: true } }),
  ],
  ['expected a function that builds code, not undefined', (f) => f.if(true)],
  ['a case is a value and a label, not 1', (f) => f.switch(one, [1], f.label())],
  ['expected a string, not 5', (_, module) => module.string(5)],
  [
    'the ordering must be one of relaxed, acquire, seq_cst',
    (f) => f.load(T.i32, f.stack(pair), { ordering: 'release' }),
  ],
  ['no access to bool is atomic', (f) => f.load(T.bool, f.stack(pair), { ordering: 'relaxed' })],
  ["an atomic 'add' does not take f64", (f) => f.atomic('add', f.stack(pair), constant(T.f64, 1))],
  ["'swapBytes' does not take u8", (f) => f.swapBytes(constant(T.u8, 1))],
  ['it is not variadic', (f) => f.variadicArguments()],
  [
    'an unnamed f32 arrives as f64',
    (_, module) => module.defineFunction('g', { params: [], variadic: true }, (g) => g.variadicArguments().next(T.f32)),
  ],
  [
    'a tail call needs a callee with the same results',
    (f, module) => f.tailCall(module.declareFunction('g', { params: [] })),
  ],
  [
    'with more arguments on the stack',
    (f, module) =>
      f.tailCall(module.declareFunction('g', { params: Array(5).fill(T.i32), result: T.i32 }), 1, 2, 3, 4, 5),
  ],
  [
    "'generic' must give a value of type i32 and a value of type bool",
    (f) => f.generic([T.i32, T.bool], [one], (_, [x]) => [x]),
  ],
  ["in 'v': it is defined already", (_, module) => module.initialize(module.defineVariable('v', T.i8), 1)],
  [
    "'t' has an address for each thread",
    (_, module) => module.defineVariable('v', T.ptr, module.defineVariable('t', T.i8, 1, { threadLocal: true })),
  ],
  [
    'its body is finished',
    (_, module) => {
      let kept;
      module.defineFunction('g', { params: [] }, (g) => (kept = g));
      kept.trap();
    },
  ],
  ['expected a type, such as T.i32, not undefined', (f) => f.stack(T.i33)],
  ['expected a type, such as T.i32, not i8', () => T.struct({ x: 'i8' })],
  ["'field' needs a struct", (f) => f.field(f.stack(pair), T.i32, 'x')],
  ['expected a label', (f) => f.jump('end')],
  ["there is no option 'atomic'", (f) => f.load(T.i32, f.stack(pair), { atomic: true })],
  ["'linkage' must be one of", (_, module) => module.defineVariable('v', T.i8, 1, { linkage: 'static' })],
  ['so it cannot be defined', (_, module) => module.defineVariable('v', T.i8, 1, { dllStorage: 'import' })],
  [
    'no other DLL can see it',
    (_, module) => module.defineVariable('v', T.i8, 1, { dllStorage: 'export', linkage: 'internal' }),
  ],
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

test('a target that does not say how C passes structs refuses one', () => {
  const module = new ModuleBuilder();
  module.defineFunction('f', { params: [pair] }, () => {});
  expect(() => createPipeline({ target: amdgpu }).emitAssembly(module)).toThrow(
    'cannot pass struct { x: i32, y: i32 } by value',
  );
});

test('-O3 follows hints, and leaves nothing of a struct that is passed through an inlined function', () => {
  const module = new ModuleBuilder();
  const [swap, kept] = (['always', 'never'] as const).map((inline) =>
    module.defineFunction(
      inline,
      { params: [pair], result: pair },
      (f, p) => f.return(f.aggregate(pair, { x: f.extract(p, 'y'), y: f.extract(p, 'x') })),
      { inline, linkage: 'internal' },
    ),
  );
  for (const callee of [swap, kept]) {
    module.defineFunction(`to_${callee.name}`, { params: [T.i32], result: T.i32 }, (f, x) =>
      f.return(f.extract(f.call(callee, f.aggregate(pair, { x })), 'y')),
    );
  }
  const { functions } = createPipeline({ target: mips, optLevel: 3 }).runPasses(module, { stopAfter: 'irtranslator' });
  expect(functions.map(({ name, frame }) => [name, frame.objects.length > 0])).toEqual([
    ['never', false],
    ['to_always', false],
    ['to_never', true],
  ]);
});

test('a global can come from a DLL, or be offered by one', () => {
  const module = new ModuleBuilder();
  const theirs = module.declareVariable('theirs', T.i32, { dllStorage: 'import' });
  module.defineFunction('ours', { params: [], result: T.i32 }, (f) => f.return(f.load(T.i32, theirs)), {
    dllStorage: 'export',
  });
  const pipeline = createPipeline({ target: TARGETS.x86_64, triple: 'x86_64-pc-windows-msvc' });
  expect(pipeline.emitAssembly(module)).toMatch(/__imp_theirs.*\/EXPORT:"?ours/s);
  expect(module.printIR(pipeline)).toMatch(/^(?=.*external dllimport global)(?=.*dllexport .*@ours)/s);
});

test.each([
  [undefined, 'signext'],
  ['zero', 'zeroext'],
])("a u32 is extended as the target's ABI says: %s", (unsignedExtension, attribute) => {
  const module = new ModuleBuilder();
  module.defineFunction('same', { params: [T.u32], result: T.u32 }, (f, x) => f.return(x));
  const target = { ...mips, library: () => ({ unsignedExtension }) };
  expect(module.printIR(createPipeline({ target }))).toContain(`@same(i32 ${attribute} `);
});
