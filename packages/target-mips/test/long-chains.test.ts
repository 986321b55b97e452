import { G, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';

const LENGTH = 20_000;

test.each([
  ['fadd float %v, 1.0', 'fprb'],
  ['bitcast float %v to i32', 'gprb'],
])('a chain too long for recursion is settled by the %s at its far end', { timeout: 60_000 }, (last, bank) => {
  const links = Array.from(
    { length: LENGTH },
    (_, i) => `%l${i} = load float, ptr %p\n%s${i + 1} = select i1 %c, float %s${i}, float %l${i}`,
  );
  const type = bank === 'fprb' ? 'float' : 'i32';
  const ir = `define ${type} @f(ptr %p, i1 %c) {
    %s0 = load float, ptr %p
    ${links.join('\n')}
    %r = ${last.replace('%v', `%s${LENGTH}`)}
    ret ${type} %r
  }`;
  const [fn] = createPipeline({ target: mips, optLevel: 0 }).runPasses(parseIR(ir), {
    stopAfter: 'regbankselect',
  }).functions;
  const loads = fn.entry.instructions().filter((mi) => mi.opcode === G.LOAD);
  expect(loads).toHaveLength(LENGTH + 1);
  expect(new Set(loads.map((mi) => fn.regs.bank(mi.reg(0))?.name))).toEqual(new Set([bank]));
});
