// Targets that users have started from the template must keep working. released/src is what commit 2aa495c wrote, and
// is never changed.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { scaffoldTarget } from '@gisel/target-kit';
import { beforeAll, expect, test } from 'vitest';
import { describeWith, giselCommand, mustRun, root, scratchFolder } from '../../../test/support/tools.js';

const cwd = join(scratchFolder(), 'mine');

beforeAll(() => {
  scaffoldTarget(cwd, { link: ['core', 'cli'].map((name) => join(root, 'packages', name)) });
  cpSync(join(import.meta.dirname, 'released'), cwd, { recursive: true });
});

test('it passes `gisel target check`', () => {
  expect(mustRun([...giselCommand, 'target', 'check', '.'], { cwd })).toContain('0 findings');
});

describeWith(['clang-22', 'ld.lld-22', 'qemu-riscv32'], 'its example', () => {
  test('runs', () => {
    expect(mustRun(['sh', '-c', 'PATH=node_modules/.bin:$PATH sh example/run.sh'], { cwd })).toContain(
      'Hello from gisel\n7 has 3 bits set',
    );
  });
});
