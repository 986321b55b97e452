import { ModuleBuilder, T } from '@gisel/builder';
import { expect, test } from 'vitest';
import { Toolchain } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';
import { TARGETS, TOOLS, objectsOf, program } from './support.js';

const throwing = program((f, module, print) => {
  const [int, float] = ['_ZTIi', '_ZTIf'].map((name) => module.declareVariable(name, T.ptr));
  const allocate = module.declareFunction('__cxa_allocate_exception', { params: [T.usize], result: T.ptr });
  const raise = module.declareFunction('__cxa_throw', { params: [T.ptr, T.ptr, T.usize] });
  const begin = module.declareFunction('__cxa_begin_catch', { params: [T.ptr], result: T.ptr });
  const end = module.declareFunction('__cxa_end_catch', { params: [] });
  const cleanups = module.defineVariable('cleanups', T.i32);

  const risky = module.defineFunction('risky', { params: [T.i32], results: [T.i32, T.f64] }, (g, n) => {
    g.if(g.ge(n, 2), () => {
      const object = g.call(allocate, 4);
      g.store(n, object);
      g.call(raise, object, g.select(g.eq(n, 2), int, float), 0);
    });
    g.return(n, 0.5);
  });
  const tidy = module.defineFunction('tidy', { params: [T.i32], result: T.i32 }, (g, n) => {
    const count = () => g.store(g.add(g.load(T.i32, cleanups), 1), cleanups);
    g.withCleanup(() => g.return(g.call(risky, n)[0]), count);
  });

  const [n, stage] = [f.local(T.i32, 0), f.local(T.i32, 0)];
  const report = (what: string) => (exception) => {
    print(`${what} %d at stage %d`, f.load(T.i32, f.call(begin, exception)), stage.get());
    f.call(end);
  };
  const attempt = () => {
    stage.set(1);
    const result = f.call(tidy, n.get());
    stage.set(2);
    print('returned %d %g', result, f.call(risky, f.mul(result, 2))[1]);
  };
  f.while(
    () => f.lt(n.get(), 4),
    () => {
      f.tryCatch(
        () =>
          f.withCleanup(
            () => f.tryCatch(attempt, [[int, report('int')]]),
            () => print('cleanup'),
          ),
        [[null, report('other')]],
      );
      n.set(f.add(n.get(), 1));
    },
  );
  print('%d cleanups', f.load(T.i32, cleanups));
});

describeWith(
  [...TOOLS, ...Object.keys(TARGETS).map((arch) => `${arch}-linux-gnu-g++`)],
  'handlers and cleanups',
  () => {
    const tools = new Toolchain();
    test.each(['x86_64', 'mips'])('%s', (arch) => {
      for (const [way, object] of objectsOf(tools, throwing, arch)) {
        expect(tools.execute({ arch }, object, '-lstdc++'), way).toBe(
          'returned 0 0.5\nint 2 at stage 2\nint 2 at stage 1\ncleanup\nother 3 at stage 1\n2 cleanups\n',
        );
      }
    });
  },
);

test.each([
  [(f) => f.tryCatch(() => {}, []), /expected a list of handlers/],
  [(f) => f.tryCatch(() => {}, [[f.stack(T.i8), () => {}]]), /each a global or null/],
  [
    (f, callee) =>
      f.withCleanup(
        () => f.tailCall(callee),
        () => {},
      ),
    /a tail call would leave/,
  ],
])('%s is an error', (build, message) => {
  const module = new ModuleBuilder();
  const callee = module.declareFunction('callee', { params: [] });
  expect(() => module.defineFunction('f', { params: [] }, (f) => build(f, callee))).toThrow(message);
});
