import { Service, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const ir = 'define i64 @f(i64 %x) {\n  %y = add i64 %x, %x\n  ret i64 %y\n}';

const idleLegalizer = {
  name: 'idle',
  services: (wiring) =>
    wiring.wrap(Service.Legalizer, (inner) => ({ run() {}, legality: (cpu) => inner.legality(cpu) })),
};

test('the verifier holds the legalizer to its promise', () => {
  const legalize = (plugins) =>
    createPipeline({ target: mips, verify: true, plugins }).runPasses(parseIR(ir, { file: 'f.ll' }), ['legalizer']);
  expect(() => legalize([])).not.toThrow();
  expect(() => legalize([idleLegalizer])).toThrow(/f\.ll:2:3: error: .*G_ADD is not legal/);
});
