import { join } from 'node:path';
import { build, preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { browserPages } from '../../../test/support/browser.js';
import { describeWith, scratchFolder } from '../../../test/support/tools.js';

describeWith(['chromium'], 'the playground', () => {
  const config = {
    root: join(import.meta.dirname, '..'),
    logLevel: 'error',
    build: { outDir: scratchFolder() },
  } as const;
  const open = browserPages();
  let server;
  beforeAll(async () => {
    await build(config);
    server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  });
  afterAll(() => server?.close());

  const settled = (page, status: string) => page.locator('#status', { hasText: status }).waitFor();
  async function output(page) {
    await settled(page, 'Compiled');
    await page.getByRole('button', { name: 'output' }).click();
    return page.locator('#passes pre').textContent();
  }
  async function type(page, text: string) {
    await page.getByLabel('Program').click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
  }

  test('it compiles for the target, processor and level that are chosen, and a link brings all back', async () => {
    const page = await open(server.resolvedUrls.local[0]);
    expect(await output(page)).toContain('multu');
    await page.getByLabel('Level').selectOption('0');
    expect(await output(page)).toContain('divu');
    await page.getByLabel('Target').selectOption('riscv64-linux-gnu');
    expect(await output(page)).toMatch(/\bret\b/);
    await page.getByLabel('Target').selectOption('amdgcn-amd-amdhsa');
    await page.getByLabel('CPU').selectOption('gfx1030');
    await type(page, 'define float @"é"(float %x) { %y = fmul float %x, %x\n ret float %y }');
    expect(await output(page)).toContain('v_mul_f32');

    await page.getByRole('button', { name: 'Copy link' }).click();
    await settled(page, 'link');
    const other = await open(page.url());
    expect(await output(other)).toContain('gfx1030');
    expect(await other.getByLabel('Function').inputValue()).toBe('é');
    await settled(await open(page.url().slice(0, -9)), 'damaged');
  });

  test('an error is underlined where it is', async () => {
    const page = await open(server.resolvedUrls.local[0]);
    await settled(page, 'Compiled');
    await type(page, 'define i32 @f() {\nret i32 %missing\n}');
    await settled(page, 'Failed');
    expect(await page.locator('.cm-lintRange-error').allTextContents()).toEqual(['%missing']);
    expect(await page.locator('#passes .error').textContent()).toContain('input:2:9: error:');
  });

  test('it takes MIR', async () => {
    const page = await open(server.resolvedUrls.local[0]);
    await settled(page, 'Compiled');
    await page.getByLabel('Input').selectOption('mir');
    const body = ['%0:_(s32) = G_CONSTANT i32 77', '$v0 = COPY %0', 'RetRA implicit $v0'].map(
      (line) => `    ${line}\n`,
    );
    await type(page, `---\nname: f\nbody: |\n  bb.0:\n${body.join('')}...\n`);
    expect(await output(page)).toContain('77');
  });
});
