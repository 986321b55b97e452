// The rule for processors that have no conditional move, tried in place of RISC-V's own selects.
import { G, createPipeline } from '@gisel/core';
import { selectByMask } from '@gisel/core/target';
import { parseIR } from '@gisel/llvm-ir';
import { expect, test } from 'vitest';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';
import riscv from '../src/index.js';

const IR = `@format = constant [8 x i8] c"%ld %ld\\00"
declare i32 @printf(ptr, ...)
define i64 @choose(i1 %c, i64 %a, i64 %b) {
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}
define i32 @main() {
  %first = call i64 @choose(i1 true, i64 -5000000000, i64 7)
  %second = call i64 @choose(i1 false, i64 -5000000000, i64 7)
  call i32 (ptr, ...) @printf(ptr @format, i64 %first, i64 %second)
  ret i32 0
}`;

describeWith(toolsFor('riscv64'), 'selectByMask', () => {
  const tools = new Toolchain();
  test('chooses without a branch', () => {
    const rulesAt = (root) => (root === G.SELECT ? [selectByMask()] : []);
    const target = { ...riscv, selection: { ...riscv.selection, rulesAt } };
    const assembly = createPipeline({ target, optLevel: 0, verify: true }).emitAssembly(parseIR(IR));
    expect(assembly).not.toMatch(/^\tb/m);
    expect(tools.execute({ arch: 'riscv64' }, tools.save(assembly))).toBe('-5000000000 7');
  });
});
