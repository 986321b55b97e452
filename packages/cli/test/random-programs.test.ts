import { G } from '@gisel/core';
import { expect, test } from 'vitest';
import { toolsFor } from '../../../test/support/programs.js';
import { describeWith, scratchFolder } from '../../../test/support/tools.js';
import { executions } from '../scripts/fuzz/executions.mjs';

describeWith(toolsFor('mipsel', 'mips', 'riscv64'), 'random programs', () => {
  const folder = scratchFolder();

  function faultsOf(kind, first: number, last: number) {
    const faults: string[] = [];
    for (let seed = first; seed <= last; seed++) {
      try {
        kind.run({ seed }, folder, last);
      } catch (error) {
        faults.push(...error.message.split('\n').map((line) => `seed ${seed}: ${line}`));
      }
    }
    return faults;
  }

  test('every target leaves what the interpreter does', () => {
    expect(faultsOf(executions(), 46, 70)).toEqual([]);
  });

  test('a pass that extends with zeros in place of signs is noticed on every target, at both levels', () => {
    function run(fn) {
      for (let block = fn.firstBlock; block; block = block.next)
        for (let mi = block.first; mi; mi = mi.next) if (mi.opcode === G.SEXT) mi.setOpcode(G.ZEXT);
    }
    const plugin = { name: 'wrong', passes: { beforeLegalize: [{ name: 'lose-signs', run }] } };
    const faults = faultsOf(executions([plugin]), 51, 62);
    const builds = faults.map((fault) => /-mtriple=(\w+)\S+ (-O\d).*: lane \d leaves/.exec(fault)?.slice(1).join(' '));
    const expected = ['mipsel', 'mips', 'riscv64', 'amdgcn'].flatMap((arch) => [`${arch} -O0`, `${arch} -O2`]);
    expect(new Set(builds)).toEqual(new Set(expected));
  });
});
