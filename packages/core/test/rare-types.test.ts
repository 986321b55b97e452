import { expect, test } from 'vitest';
import { mustRun, root } from '../../../test/support/tools.js';

const PROGRAM = `
  import { LLT, createPipeline } from '@gisel/core';
  import { parseIR } from '@gisel/llvm-ir';
  import { mips } from '@gisel/target-mips';
  const pipeline = (globalThis.kept = createPipeline({ target: mips }));
  const held = LLT.scalar(333);
  const types = [LLT.scalar(131), LLT.vector(3, LLT.scalar(11))].map((type) => new WeakRef(type));
  for (const type of ['i131', '<3 x i11>', 'i333']) {
    pipeline.emitAssembly(parseIR(\`define \${type} @f(\${type} %a) { %b = mul \${type} %a, %a  ret \${type} %b }\`));
  }
  pipeline.emitAssembly(parseIR('define i32 @f(i32 %a) { %b = mul i32 %a, %a  ret i32 %b }'));
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  console.log(types.map((type) => type.deref() ?? 'gone').join(), held === LLT.scalar(333));`;

test('a pipeline does not keep the rare types that it has met', () => {
  const command = [process.execPath, '--expose-gc', '--input-type=module'];
  expect(mustRun(command, { input: PROGRAM, cwd: root })).toBe('gone,gone true\n');
});
