// Follows docs/tutorial.md: runs its `sh` blocks, makes the edits in its `diff` blocks, and requires each line of a
// `text` block to be part of what the block before printed.
import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, giselCommand, mustRun, root, scratchFolder } from '../../../test/support/tools.js';

const page = readFileSync(join(root, 'docs/tutorial.md'), 'utf8');
const squeeze = (text) => text.replace(/[ \t]+/g, ' ');

describeWith(['clang-22', 'ld.lld-22', 'qemu-riscv32'], 'the tutorial', () => {
  const project = scratchFolder();
  test('works as it is written', { timeout: 600_000 }, () => {
    mkdirSync(join(project, 'node_modules/.bin'), { recursive: true });
    symlinkSync(giselCommand[1], join(project, 'node_modules/.bin/gisel'));
    let [cwd, printed] = [project, ''];
    for (const { 1: language, 2: body, index } of page.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
      if (language === 'sh') {
        printed = mustRun(['sh', '-ec', `${body}\npwd`], { cwd });
        cwd = printed.trimEnd().split('\n').at(-1);
      } else if (language === 'text') {
        for (const line of body.trimEnd().split('\n')) expect(squeeze(printed)).toContain(squeeze(line));
      } else {
        const file = join(cwd, /`([^`]+)`:\s*$/.exec(page.slice(0, index))[1]);
        const [before, after] = [/^\+.*\n|^./gm, /^./gm].map((marks) => body.replace(marks, ''));
        expect(readFileSync(file, 'utf8')).toContain(before);
        writeFileSync(file, readFileSync(file, 'utf8').replace(before, after));
      }
    }
    expect(readdirSync(join(project, 'mine/test'))).toContain('count.ll');
  });
});
