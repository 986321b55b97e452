import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { giselCommand, run } from '../../../test/support/tools.js';

const body = (code: string) => `@calls = external global i32\ndefine i32 @f(i32 %x, i32 %y) {\n${code}\n}`;

test.each([
  ['count-calls', 'ret i32 %x', /%lo\(calls\)/],
  [
    'own-combines',
    '%a = xor i32 %x, %y\n%b = and i32 %y, %x\n%c = add i32 %b, %a\nret i32 %c',
    /\tor\t\$2, \$[45], \$[45]/,
  ],
  ['own-combines', '%a = udiv i32 %x, 10\nret i32 %a', /divu/],
  [
    'refuse-floats',
    '%a = bitcast i32 %x to float\n%b = fmul float %a, %a\n%c = bitcast float %b to i32\nret i32 %c',
    /:4:1: error: floating/,
  ],
  ['fast-allocator', '%c = icmp eq i32 %x, 0\nbr i1 %c, label %a, label %b\na: ret i32 %y\nb: ret i32 1', /\tlw\t/],
])('%s, through -load and through createPipeline', async (name, code, effect) => {
  const file = join(import.meta.dirname, '..', `${name}.js`);
  const compile = (plugins) => {
    try {
      return createPipeline({ target: mips, plugins, verify: true }).emitAssembly(parseIR(body(code)));
    } catch (error) {
      return error.message;
    }
  };
  const { stdout, stderr } = run([...giselCommand, 'llc', `-load=${file}`], { input: body(code) });
  expect(stdout + stderr).toMatch(effect);
  expect(compile([(await import(file)).default])).toMatch(effect);
  expect(compile([])).not.toMatch(effect);
});
