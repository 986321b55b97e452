import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith, mustRun, root } from '../../../test/support/tools.js';

const SOURCE = join(root, 'test/programs/early-exits.c');
const TABLES = '-fasynchronous-unwind-tables';

const BUILDS: Build[] = [
  { arch: 'mipsel', clang: '-O2 -fno-pic', llc: '-O2' },
  { arch: 'mips', clang: '-O2 -fPIC', llc: '-O2 -relocation-model=pic', assembler: 'clang' },
];

/** By address: the text of each instruction, and the rules that an unwinder has there. */
function listing(unlinked: string) {
  const object = `${unlinked}.so`;
  mustRun(['ld.lld-22', '-shared', unlinked, '-o', object]);
  const code = mustRun(['llvm-objdump-22', '-d', '--no-show-raw-insn', '--no-print-imm-hex', object]);
  const table = mustRun(['llvm-dwarfdump-22', '--eh-frame', object]);
  const starts = new Map([...code.matchAll(/^(\w+) <(\w+)>:/gm)].map(([, at, name]) => [name, parseInt(at, 16)]));
  const texts = new Map([...code.matchAll(/^ +(\w+): +\t(.*)/gm)].map(([, at, text]) => [parseInt(at, 16), text]));
  const rows = [...table.matchAll(/^ +0x(\w+): (CFA=.*)/gm)].map(([, at, rules]) => ({ at: parseInt(at, 16), rules }));
  return { starts, texts, rulesAt: (address: number) => rows.findLast(({ at }) => at <= address).rules };
}

const LLVM = ['clang-22', 'ld.lld-22', 'llvm-objdump-22', 'llvm-dwarfdump-22'];

describeWith([...LLVM, ...toolsFor('mips', 'mipsel')], 'early exits', () => {
  const tools = new Toolchain();

  test.each(BUILDS)('run and unwind: $llc', (build) => {
    const output = tools.execute(build, tools.withGisel(build, SOURCE, TABLES));
    expect(output).toBe(tools.reference(build, SOURCE, [TABLES]));
  });

  test('the call frame information follows the stack pointer along every path', () => {
    const build = { ...BUILDS[1], assembler: undefined };
    const { starts, texts, rulesAt } = listing(tools.withGisel(build, SOURCE, TABLES));
    for (const name of ['guarded', 'rarely', 'mostly', 'checked', 'looping', 'onStack', 'floating']) {
      const end = Math.min(...[...starts.values()].filter((start) => start > starts.get(name)));
      const depths = new Map([[starts.get(name), 0]]);
      let framelessReturns = 0;
      for (const [address, before] of depths) {
        const text = texts.get(address);
        const size = /^[bj]/.test(text) ? 8 : 4;
        let depth = before;
        for (let at = address; at < address + size; at += 4) {
          const rules = depth === 0 ? /^CFA=SP\w*$/ : new RegExp(`^CFA=SP\\w*\\+${depth}\\b`);
          expect(rulesAt(at), `${name} at ${at}`).toMatch(rules);
          depth -= Number(/^addiu\t\$sp, \$sp, (-?\d+)/.exec(texts.get(at))?.[1] ?? 0);
        }
        if (text.startsWith('jal')) expect(rulesAt(address)).toMatch(/RA\w*=\[CFA-\d+]/);
        if (text.startsWith('jr') && before === 0) framelessReturns++;
        const offset = /^b.*<\w+\+0x(\w+)>/.exec(text)?.[1];
        if (offset) depths.set(starts.get(name) + parseInt(offset, 16), depth);
        // A call to `fail` does not come back.
        const goesOn = !/^(b|jr)\t/.test(text) && !(name === 'checked' && text.startsWith('jal'));
        if (goesOn && address + size < end) depths.set(address + size, depth);
      }
      expect(framelessReturns, name).toBeGreaterThan(0);
    }
  });
});
