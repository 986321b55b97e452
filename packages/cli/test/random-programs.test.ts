import { G } from '@gisel/core';
import { expect, test } from 'vitest';
import { toolsFor } from '../../../test/support/programs.js';
import { describeWith, scratchFolder } from '../../../test/support/tools.js';
import { executions } from '../scripts/fuzz/executions.mjs';

describeWith(toolsFor('mipsel', 'mips', 'riscv64', 'x86_64', 'aarch64'), 'random programs', () => {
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

  test.each([
    [226, 'a dead copy of a vector that no register holds'],
    [903, 'a load of 158 bits'],
    [1035, 'a product that is longer than any tuple of registers'],
    [2232, 'a hint on a 64-bit value that is split between two registers'],
    [9493, 'an unread sum of 17 lanes, whose overflow is read'],
    [10294, 'a mask whose two halves are one register'],
    [10501, 'two copies of one integer to one float register, under the verifier'],
  ])('seed %i: %s', (seed) => {
    expect(faultsOf(executions(), seed, seed)).toEqual([]);
  });

  test('a pass that extends with signs in place of zeros is noticed on every target, at every level', () => {
    function run(fn) {
      for (let block = fn.firstBlock; block; block = block.next)
        for (let mi = block.first; mi; mi = mi.next) if (mi.opcode === G.ZEXT) mi.setOpcode(G.SEXT);
    }
    const plugin = { name: 'wrong', passes: { beforeLegalize: [{ name: 'add-signs', run }] } };
    const faults = faultsOf(executions([plugin]), 54, 54);
    const builds = faults.map((fault) => /-mtriple=(\w+)\S+ (-O\d).*: lane \d leaves/.exec(fault)?.slice(1).join(' '));
    const expected = ['mipsel', 'mips', 'riscv64', 'x86_64', 'aarch64', 'amdgcn'].flatMap((arch) =>
      [0, 2, 3].map((level) => `${arch} -O${level}`),
    );
    expect(new Set(builds)).toEqual(new Set(expected));
  });
});
