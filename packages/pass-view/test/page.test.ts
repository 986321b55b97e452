import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { browserPages } from '../../../test/support/browser.js';
import { describeWith, giselCommand, run, scratchFolder } from '../../../test/support/tools.js';

const NASTY = '</script><script>alert(1)</script><!--';
const IR = `
define i32 @tenth(i32 %x) {
  %y = udiv i32 %x, 10
  %z = add i32 %y, %x
  ret i32 %z
}
define void @"${NASTY}"() { ret void }
`;

describeWith(['chromium'], 'gisel llc -html', () => {
  const cwd = scratchFolder();
  const open = browserPages();
  async function view(ir: string, ...flags: string[]) {
    writeFileSync(join(cwd, '<b>.ll'), ir);
    const result = run([...giselCommand, 'llc', '<b>.ll', '-html=passes.html', '-filetype=obj', ...flags], { cwd });
    return { ...result, page: await open(pathToFileURL(join(cwd, 'passes.html')).href) };
  }

  test('it shows each pass as -print-after-all does, with its changes and its rules', async () => {
    const { page, stderr } = await view(IR, '-print-after-all');
    expect(readFileSync(join(cwd, 'passes.html'), 'utf8')).not.toMatch(/https?:|src=/);
    const dumps = [...stderr.matchAll(/^# tenth after (.*)\n([^#]*)/gm)];
    expect(await page.getByRole('button').count()).toBe(dumps.length);
    for (const [i, [, pass, dump]] of dumps.entries()) {
      await page.getByRole('button').nth(i).click();
      expect(await page.locator('h2').textContent()).toBe(pass);
      const shown = await page.locator('td:last-child').allTextContents();
      expect(shown.filter(Boolean)).toEqual(dump.split('\n').filter(Boolean));
    }
    await page.getByRole('button', { name: 'prelegalizer-combiner' }).click();
    expect(await page.locator('.rules').textContent()).toMatch(/div\w* ×1/);
    expect((await page.locator('.removed').allTextContents()).join()).toContain('G_UDIV');
    expect((await page.locator('.added').allTextContents()).join()).toContain('G_UMULH');
  });

  test('a register is highlighted wherever it occurs, from pass to pass', async () => {
    const { page } = await view(IR);
    await page.locator('.reg', { hasText: /^%0$/ }).first().click();
    expect(await page.locator('.same').allTextContents()).toEqual(['%0', '%0', '%0']);
    await page.getByRole('button').first().press('ArrowDown');
    expect(await page.locator('h2').textContent()).not.toBe('irtranslator');
    expect(await page.locator('.same').count()).toBeGreaterThanOrEqual(3);
  });

  test('names stay text', async () => {
    const { page } = await view(IR, `-filter-print-funcs=${NASTY}`);
    expect(await page.title()).toBe('<b>.ll');
    expect(await page.locator('option').allTextContents()).toEqual([NASTY]);
  });

  test('after an error, it shows how far the function came', async () => {
    const { page, status } = await view(`${IR}\ndefine void @bad() { call void @llvm.nothing() ret void }`);
    expect(status).toBe(1);
    expect(await page.locator('.error').textContent()).toContain('@llvm.nothing');
    expect(await page.locator('option').count()).toBe(2);
  });
});
