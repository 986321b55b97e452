import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModuleBuilder, type ModuleOptions, T, constant } from '@gisel/builder';
import { createPipeline } from '@gisel/core';
import { build } from '@gisel/link';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { debug } from '../../../test/support/debugger.js';
import { describeNatively, scratchFolder } from '../../../test/support/tools.js';

/** Each character is a line. */
const text = '\n'.repeat(20);

function sample(options: ModuleOptions) {
  const module = new ModuleBuilder({ file: 'sample', text, ...options });
  const Either = T.union({ whole: T.u32, halves: T.array(2, T.u16) }, 'Either');
  const seen = module.defineVariable('lang.seen', T.array(2, T.int(24)), [-5, 6], { sourceName: 'seen' });
  const inner = module.defineFunction(
    'inner',
    { params: [T.i32, T.f64], result: T.i32 },
    (f, a, b) => {
      const [count] = [f.parameter(a, 'count'), f.parameter(b, 'ratio')];
      f.at(1).local(T.bool, true, 'x');
      f.store(constant(T.u32, 0x20001), f.stack(Either, 'either'));
      f.scope(() => {
        f.at(2).local(T.int(13), -3, 'x');
        f.at(3).store(f.convert(T.int(24), count.get()), seen, { volatile: true });
        f.at(6).local(T.u64, 2n ** 63n, 'x');
        f.at(4).store(f.convert(T.int(24), count.get()), seen, { volatile: true });
      });
      f.at(5).return(count.get());
    },
    { linkage: 'internal', position: 0 },
  );
  module.defineFunction('main', { params: [], result: T.i32 }, (f) => f.return(f.at(11).call(inner, 7, 0.5)), {
    position: 10,
  });
  return module;
}

describeNatively(['gdb'], 'gdb', () => {
  const program = join(scratchFolder(), 'program');
  const save = (options: ModuleOptions, optLevel: 0 | 3) =>
    writeFileSync(program, build(createPipeline({ target: x86, optLevel }), sample(options)), { mode: 0o700 });

  test('knows names, types and scopes', () => {
    save({ debugInfo: true }, 0);
    const seen = debug(
      program,
      ['break inner', 'break sample:4', 'break sample:5', 'break sample:6'],
      [['backtrace', 'print seen'], ['print x'], ['print x'], ['print x', 'print either']],
    );
    expect(seen).toEqual([
      ['#0 inner (count=7, ratio=0.5) at sample:2', '#1 main () at sample:12', '{-5, 6}'],
      ['-3'],
      ['9223372036854775808'],
      ['true', '{whole = 131073, halves = {1, 2}}'],
    ]);
  });

  test('knows inlined calls from line tables alone', () => {
    save({ lineTables: true }, 3);
    expect(debug(program, ['break sample:5'], [['backtrace', 'info frame']])[0].join('\n')).toMatch(
      /^#0 inner \(\) at sample:5\n#1 main \(\) at sample:12\n[^]*inlined into frame 1/,
    );
  });
});

test.each([0, 2, 3] as const)('debug information changes no code at -O%i', (optLevel) => {
  const code = (options: ModuleOptions) =>
    createPipeline({ target: mips, optLevel })
      .emitAssembly(sample(options))
      .match(/^\t[a-z].*/gm);
  expect(code({ debugInfo: true })).toEqual(code({}));
});

test('a name must be one', () => {
  const define = (body) => new ModuleBuilder().defineFunction('f', { params: [T.i32] }, body);
  expect(() => define((f) => f.local(T.i32, 0, ''))).toThrow("in 'f': expected a name");
  expect(() => define((f, x) => f.parameter(x))).toThrow("in 'f': expected a name");
  expect(() => T.struct({}, 'a\0b')).toThrow('expected a name');
  expect(() => new ModuleBuilder().declareVariable('v', T.i32, { sourceName: '' })).toThrow('expected a name');
});
