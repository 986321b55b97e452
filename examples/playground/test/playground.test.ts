import { chmodSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { build, preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  TENTH,
  X86,
  button,
  code,
  linesInSight,
  manyFunctions,
  menu,
  passButton,
  testTheView,
  widthsOnResizing,
} from '../../../packages/pass-view/test/view-tests.js';
import { browserPages } from '../../../test/support/browser.js';
import { describeWith, giselCommand, isX86Linux, mustRun, run, scratchFolder } from '../../../test/support/tools.js';

describeWith(['chromium'], 'the playground', () => {
  const [outDir, downloads] = [scratchFolder(), scratchFolder()];
  const config = { root: join(import.meta.dirname, '..'), logLevel: 'error', build: { outDir } } as const;
  const openPage = browserPages();
  let server;
  beforeAll(async () => {
    await build(config);
    server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  });
  afterAll(() => server?.close());

  const status = (page: Page, text: string | RegExp) => page.locator('#status', { hasText: text }).waitFor();
  const settled = (page: Page) => status(page, /Compiled|Failed/);
  const editor = (page: Page) => page.getByRole('textbox', { name: 'Program' });
  const notes = (page: Page) => page.locator('#notes').textContent();
  /** As the first release wrote them. */
  const linkTo = (job: object) =>
    `#${deflateRawSync(JSON.stringify({ language: 'ir', triple: X86, cpu: '', level: '2', ...job })).toString('base64url')}`;

  async function open(fragment = '', options = {}) {
    const page = await openPage(server.resolvedUrls.local[0] + fragment, options);
    await settled(page);
    return page;
  }
  async function output(page: Page) {
    await settled(page);
    expect(await page.locator('.error').allTextContents()).toEqual([]);
    return code(page).textContent();
  }
  async function choose(page: Page, name: string, label: string) {
    await menu(page, name).selectOption({ label });
    return output(page);
  }
  async function paste(page: Page, text: string) {
    await editor(page).press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
    await settled(page);
  }
  async function download(page: Page, what: string) {
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, `Download ${what}`).click()]);
    const path = join(downloads, file.suggestedFilename());
    await file.saveAs(path);
    return path;
  }

  testTheView((text, target, options) => open(linkTo({ text, ...target }), options));

  test('it starts on x86-64, and loads each other target when it is chosen', async () => {
    const page = await openPage('about:blank');
    const fetched = new Set<string>();
    page.context().on('request', (request) => fetched.add(request.url().replace(/.*\//, '')));
    await page.goto(server.resolvedUrls.local[0]);
    const assets = join(outDir, 'assets');
    const hasLoaded = (mnemonic: string) =>
      readdirSync(assets).some(
        (file) => fetched.has(file) && readFileSync(join(assets, file), 'utf8').includes(mnemonic),
      );

    expect(await output(page)).toContain('imulq');
    expect(await choose(page, 'Target', 'x86-64 Windows')).toContain('.seh_');
    for (const [target, mnemonic] of [
      ['AArch64 Linux', 'movk'],
      ['MIPS big-endian', 'multu'],
      ['AMDGPU', 's_waitcnt'],
      ['RISC-V 64', 'addiw'],
    ]) {
      expect(hasLoaded(mnemonic), target).toBe(false);
      expect(await choose(page, 'Target', target)).toContain(mnemonic);
      expect(hasLoaded(mnemonic), target).toBe(true);
    }
    expect(await choose(page, 'Target', 'AArch64 macOS')).toContain('_digit_sum:');
    await choose(page, 'Target', 'MIPS little-endian');
    expect(await choose(page, 'Level', '-O0')).toContain('divu');
  });

  test('the samples compile, with -O3 and on GFX6 too', async () => {
    const page = await open();
    expect(await choose(page, 'Sample', 'Inlining at -O3')).not.toContain('callq');
    expect(await menu(page, 'Level').inputValue()).toBe('3');
    expect(await choose(page, 'Level', '-O2')).toContain('callq');
    expect(await choose(page, 'Sample', 'Machine IR')).toContain('average:');
    expect(await choose(page, 'Sample', 'A GPU kernel')).toContain('global_load_dword');
    expect(await choose(page, 'CPU', 'gfx600')).toContain('buffer_load_dword');
    for (const sample of ['Sum of digits', 'Hello, world', 'Vectors', 'A switch']) {
      expect(await choose(page, 'Sample', sample)).toContain('gfx600');
    }
  });

  test('a download is an executable where one can be linked, and else the object', async () => {
    const page = await open();
    const elfType = (path: string) => readFileSync(path).readUInt16LE(16);
    const program = await download(page, 'executable');
    chmodSync(program, 0o755);
    expect(elfType(program)).toBe(2);
    if (isX86Linux) expect(run([program]).status).toBe(42);
    await choose(page, 'Sample', 'Hello, world');
    chmodSync(await download(page, 'executable'), 0o755);
    if (isX86Linux) expect(mustRun([program])).toBe('Hello, world!\n');

    await paste(page, 'declare i32 @absent()\ndefine i32 @main() { %x = call i32 @absent() ret i32 %x }');
    expect(elfType(await download(page, 'executable'))).toBe(1);
    await status(page, "'absent' is not defined");
    await choose(page, 'Sample', 'Vectors');
    expect(elfType(await download(page, 'object'))).toBe(1);

    await choose(page, 'Sample', 'Hello, world');
    await choose(page, 'Target', 'x86-64 Windows');
    const windows = await download(page, 'executable');
    expect([windows.slice(-4), readFileSync(windows, 'latin1').slice(0, 2)]).toEqual(['.exe', 'MZ']);
    await choose(page, 'Target', 'AMDGPU');
    expect(elfType(await download(page, 'object'))).toBe(1);
    await choose(page, 'CPU', 'gfx600');
    await button(page, 'Download object').click();
    await status(page, /no object file.*gfx600/);
  });

  test('undo takes back edits and samples, but not the loading', async () => {
    const page = await open(linkTo({ text: TENTH }));
    const [url, text] = [page.url(), await editor(page).textContent()];
    await editor(page).press('ControlOrMeta+z');
    expect([page.url(), await editor(page).textContent(), await page.locator('#status').textContent()]).toEqual([
      url,
      text,
      'Compiled',
    ]);
    expect(await choose(page, 'Sample', 'Vectors')).toContain('scale:');
    for (let i = 0; i < 2; i++) await editor(page).press('ControlOrMeta+z');
    expect(await output(page)).toContain('tenth:');
  });

  test('a link brings back the program and the menus, also one of the first release', async () => {
    const page = await open(
      linkTo({ text: TENTH.replace('tenth', '"é"'), triple: 'amdgcn-amd-amdhsa', cpu: 'gfx1030' }),
    );
    expect(await output(page)).toContain('gfx1030');
    await choose(page, 'CPU', 'gfx90a');
    await button(page, 'Copy link').click();
    await status(page, 'link');
    const fragment = new URL(page.url()).hash;
    const other = await open(fragment);
    expect(await output(other)).toContain('gfx90a');
    expect(await menu(other, 'Function').inputValue()).toBe('é');

    const body = '    %0:_(s32) = G_CONSTANT i32 77\n    $v0 = COPY %0\n    RetRA implicit $v0\n';
    const text = `---\nname: f\nbody: |\n  bb.0:\n${body}...\n`;
    await other.goto(server.resolvedUrls.local[0] + linkTo({ text, language: 'mir', triple: 'mips-linux-gnu' }));
    await code(other).getByText('77').waitFor();

    const damaged = await open(fragment.slice(0, -9));
    expect([await notes(damaged), new URL(damaged.url()).hash]).toEqual([
      expect.stringContaining('damaged'),
      fragment.slice(0, -9),
    ]);
  });

  test('typing leaves the output and the pass list where they are, even through an error', async () => {
    const page = await open(linkTo({ text: `${manyFunctions(30)};` }), { viewport: { width: 1400, height: 260 } });
    const place = async () => [await linesInSight(page), await page.locator('nav').evaluate((nav) => nav.scrollTop)];
    async function expectItStays() {
      const before = await place();
      await editor(page).press('ControlOrMeta+End');
      await page.keyboard.type('a');
      await status(page, 'Compiled');
      expect(await place()).toEqual(before);
      await page.keyboard.type('\nx');
      await status(page, 'Failed');
      await page.keyboard.press('Backspace');
      await page.keyboard.type(';');
      await status(page, 'Compiled');
      expect(await place()).toEqual(before);
    }
    await menu(page, 'Function').selectOption('f20');
    await code(page).evaluate((pane) => pane.scrollBy(0, 100));
    await expectItStays();
    expect((await linesInSight(page)).join()).toContain('f20');

    await button(page, 'Passes').click();
    await passButton(page, 'instruction-select').click();
    await code(page).evaluate((pane) => pane.scrollBy(0, 60));
    await expectItStays();
    for (const pane of [code(page), page.locator('nav')])
      expect(await pane.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(50);
  });

  test("the menus follow the input's triple and attributes, and it says so", async () => {
    const page = await open(linkTo({ text: TENTH, cpu: 'skylake' }));
    const state = (name: string) => Promise.all([menu(page, name).inputValue(), menu(page, name).isEnabled()]);
    const forCpu = (cpu: string) => TENTH.replace(') {', `) "target-cpu"="${cpu}" {`);

    await paste(page, `${forCpu('haswell')}define void @other() { ret void }`);
    expect([await state('CPU'), await notes(page)]).toEqual([
      ['skylake', true],
      expect.stringContaining('its own: haswell'),
    ]);

    await paste(page, `target triple = "amdgcn-amd-amdhsa"\n${forCpu('gfx1030')}`);
    expect(await output(page)).toContain('--gfx1030');
    expect([await state('Target'), await state('CPU')]).toEqual([
      ['amdgcn-amd-amdhsa', false],
      ['gfx1030', false],
    ]);
    expect(await notes(page)).toMatch(/target to amdgcn-amd-amdhsa.*CPU to gfx1030/);

    await paste(page, `target triple = "aarch64-unknown-linux-gnu"\n${TENTH}`);
    expect([await state('Target'), await state('CPU')]).toEqual([
      ['aarch64-unknown-linux-gnu', false],
      ['', true],
    ]);
    await paste(page, `\ntarget triple = "sparc-sun-solaris"\n${TENTH}`);
    expect(await page.locator('.error').textContent()).toContain("input:2:1: error: there is no target for 'sparc-sun");
    await paste(page, `; target triple = "mips-linux-gnu"\n${TENTH}`);
    expect([await state('Target'), await notes(page)]).toEqual([['aarch64-linux-gnu', true], '']);
  });

  test('pasted MIR is read as MIR, from whichever stage', async () => {
    const page = await open();
    const mirAfter = (pass: string) =>
      mustRun([...giselCommand, 'llc', '-mtriple=mipsel-linux-gnu', `-stop-after=${pass}`, '-o', '-'], {
        input: TENTH,
      });
    await paste(page, mirAfter('legalizer'));
    expect(await output(page)).toContain('multu');
    expect(await page.locator('#language').textContent()).toBe('MIR');
    await paste(page, mirAfter('prologepilog'));
    expect(await choose(page, '-start-after', 'prologepilog')).toContain('multu');

    await paste(page, 'define i32 @f() {\nname:\n  ret i32 %missing\n}');
    expect(await page.locator('.error').textContent()).toMatch(/^input:3:11: error: .*%missing/);
  });

  test('an error is underlined, and clicking its message goes to its line', async () => {
    const page = await open(linkTo({ text: `${manyFunctions(30)}define i32 @bad() {\nret i32 %missing\n}` }));
    await page.locator('.error').click();
    await page.locator('.cm-activeLine .cm-lintRange-error', { hasText: '%missing' }).waitFor();
    await page.keyboard.type('0 ;');
    expect(await output(page)).toContain('bad:');
  });

  test('the editor can be resized, and follows dark mode', async () => {
    const page = await open('', { colorScheme: 'dark' });
    const { byDragging, byKey } = await widthsOnResizing(page, 'Size of the editor', '#editor');
    expect([byDragging, Math.sign(byKey)]).toEqual([100, -1]);
    const red = (selector: string, property: string) =>
      page
        .locator(selector)
        .first()
        .evaluate((node, name) => Number(/\d+/.exec(getComputedStyle(node)[name])), property);
    expect(await red('.cm-gutters', 'backgroundColor')).toBeLessThan(64);
    expect(await red('.cm-line', 'color')).toBeGreaterThan(192);
  });
});
