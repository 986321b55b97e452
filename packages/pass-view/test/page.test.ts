import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { browserPages } from '../../../test/support/browser.js';
import { describeWith, giselCommand, run, scratchFolder } from '../../../test/support/tools.js';
import { TENTH, button, code, linesInSight, manyFunctions, menu, passButton, testTheView } from './view-tests.js';

const NASTY = '</script><script>alert(1)</script><!--';

describeWith(['chromium'], 'gisel llc -html', () => {
  const cwd = scratchFolder();
  const open = browserPages();
  async function view(ir: string, flags: string[] = [], options = {}) {
    writeFileSync(join(cwd, '<b>.ll'), ir);
    const result = run([...giselCommand, 'llc', '<b>.ll', '-html=passes.html', ...flags], { cwd });
    return { ...result, page: await open(pathToFileURL(join(cwd, 'passes.html')).href, options) };
  }

  testTheView(
    async (ir, { triple, cpu = '' }, options) => (await view(ir, [`-mtriple=${triple}`, `-mcpu=${cpu}`], options)).page,
  );

  test('it shows each pass as -print-after-all does, with its changes and its rules', async () => {
    const { page, stderr } = await view(TENTH, ['-print-after-all', '-filetype=obj']);
    expect(readFileSync(join(cwd, 'passes.html'), 'utf8')).not.toMatch(/https?:|src=/);
    await passButton(page, 'prelegalizer-combiner').click();
    expect(await page.locator('.caption').textContent()).toMatch(/div\w*\s×1/);
    expect((await page.locator('.removed').allTextContents()).join()).toContain('G_UDIV');
    expect((await page.locator('.added').allTextContents()).join()).toContain('G_UMULH');

    await page.getByLabel('All lines').check();
    const shown = await page.locator('.view').evaluate((view) =>
      Array.from(view.querySelectorAll<HTMLElement>('nav button'), (pass) => {
        pass.click();
        const lines = Array.from(view.querySelectorAll('.row > :last-child:not(.gap)'), (cell) => cell.textContent);
        return [view.querySelector('h2').textContent, lines];
      }),
    );
    const dumps = [...stderr.matchAll(/^# tenth after (.*)\n([^#]*)/gm)];
    expect(dumps.length).toBeGreaterThan(10);
    expect(shown).toEqual(dumps.map(([, pass, dump]) => [pass, dump.split('\n').filter(Boolean)]));
  });

  test('names stay text', async () => {
    const { page } = await view(`${TENTH}define void @"${NASTY}"() { ret void }`, [`-filter-print-funcs=${NASTY}`]);
    expect(await page.title()).toBe('<b>.ll');
    expect(await menu(page, 'Function').locator('option').allTextContents()).toEqual([NASTY]);
    expect(await code(page).textContent()).toContain(NASTY);
  });

  test('MIR as the output is called so, and follows the function menu', async () => {
    const { page } = await view(manyFunctions(9), ['-stop-after=legalizer']);
    expect(await button(page, 'MIR').getAttribute('aria-pressed')).toBe('true');
    await menu(page, 'Function').selectOption('f5');
    expect((await linesInSight(page)).slice(0, 4).join()).toMatch(/name: +f5/);
  });

  test('clicking an error shows its line of the input', async () => {
    const { page, status } = await view(`${manyFunctions(30)}define i32 @bad() {\n  ret i32 %missing\n}`);
    expect(status).toBe(1);
    await page.locator('.error').click();
    expect(await page.locator('.current').textContent()).toBe('  ret i32 %missing');
    expect(await linesInSight(page)).toContain('  ret i32 %missing');
  });
});
