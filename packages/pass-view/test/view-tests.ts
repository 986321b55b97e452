// What holds of the view wherever it is shown: in the -html page, and in the playground.
import { createPipeline, formatBody } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { commonLines } from './common-lines.js';

export const X86 = 'x86_64-linux-gnu';
export const TENTH = 'define i32 @tenth(i32 %x) {\n  %y = udiv i32 %x, 10\n  %z = add i32 %y, %x\n  ret i32 %z\n}\n';
export const manyFunctions = (count: number) =>
  Array.from({ length: count }, (_, i) => TENTH.replace('tenth', `f${i}`)).join('');

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name });
export const menu = (page: Page, name: string) => page.getByRole('combobox', { name, exact: true });
export const passButton = (page: Page, name: string) => page.locator('nav button', { hasText: name }).first();
export const code = (page: Page) => page.getByRole('region', { name: 'Code' });

/** The lines that the reader can see. */
export const linesInSight = (page: Page) =>
  code(page).evaluate((pane) => {
    const { top, bottom } = pane.getBoundingClientRect();
    const isInSight = (row: Element) =>
      row.getBoundingClientRect().top >= top && row.getBoundingClientRect().top < bottom;
    return [...pane.querySelectorAll('.row')].filter(isInSight).map((row) => row.textContent);
  });

/** Drags a splitter, then moves it by key, and gives the pane's widths. */
export async function widthsOnResizing(page: Page, splitter: string, pane: string) {
  const width = async () => (await page.locator(pane).boundingBox()).width;
  const bar = page.getByRole('separator', { name: splitter });
  const [first, { x, y }] = [await width(), await bar.boundingBox()];
  await page.mouse.move(x + 2, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + 50);
  await page.mouse.up();
  const dragged = await width();
  await bar.press('ArrowLeft');
  return { byDragging: Math.round(dragged - first), byKey: (await width()) - dragged };
}

type Show = (ir: string, target: { triple: string; cpu?: string }, options?: BrowserContextOptions) => Promise<Page>;

export function testTheView(show: Show) {
  test('it opens on the assembly, which follows the function menu, and the passes are one click away', async () => {
    const page = await show(`${manyFunctions(30)}define void @"é"() { ret void }`, { triple: X86 });
    expect(await button(page, 'Assembly').getAttribute('aria-pressed')).toBe('true');
    expect((await linesInSight(page)).join()).toMatch(/f0:.*imul/);
    await menu(page, 'Function').selectOption('f20');
    expect((await linesInSight(page)).slice(0, 4).join()).toContain('Begin function f20');
    await menu(page, 'Function').selectOption('é');
    expect((await linesInSight(page)).join()).toContain('Begin function ??');

    await button(page, 'Passes').click();
    await menu(page, 'Function').selectOption('f7');
    expect(await code(page).textContent()).toContain('G_UDIV');
    await passButton(page, 'irtranslator').press('ArrowDown');
    expect(await page.locator('h2').textContent()).toBe('widen-phis');
    const { byDragging, byKey } = await widthsOnResizing(page, 'Width of the pass list', 'nav');
    expect([byDragging, Math.sign(byKey)]).toEqual([100, -1]);
    await button(page, 'Assembly').click();
    expect((await linesInSight(page)).slice(0, 4).join()).toContain('Begin function f7');
  });

  test('at 390 px the passes are a menu and the code is one wide column, and it follows dark mode', async () => {
    const page = await show(TENTH, { triple: X86 }, { viewport: { width: 390, height: 800 } });
    await button(page, 'Passes').click();
    expect(await page.locator('nav').isVisible()).toBe(false);
    for (let i = 0; i < 3; i++) await button(page, 'Next pass').click();
    expect(await menu(page, 'Pass').inputValue()).toContain('prelegalizer-combiner');
    const [removed, added] = await Promise.all(
      ['.removed', '.added'].map((row) => page.locator(row).first().boundingBox()),
    );
    expect([removed.x, added.x]).toEqual([0, 0]);
    expect(Math.min(removed.width, added.width)).toBeGreaterThan(370);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    const reds = () =>
      page.locator('.view').evaluate((view) => {
        const { backgroundColor, color } = getComputedStyle(view);
        return [backgroundColor, color].map((rgb) => Number(/\d+/.exec(rgb)) > 128);
      });
    expect(await reds()).toEqual([true, false]);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await reds()).toEqual([false, true]);
  });

  test('in thousands of instructions it shows the true difference, folded, and draws only what is near', async () => {
    const steps = Array.from({ length: 4500 }, (_, i) =>
      i % 30 < 15
        ? `%v${i + 1} = ${i % 2 ? 'xor' : 'add'} i32 %v${i}, %x`
        : `%v${i + 1} = ${i % 2 ? `add i32 %v${i}, %x` : `udiv i32 %v${i}, 7`}`,
    );
    const ir = `define i32 @long(i32 %v0, i32 %x) {\n${steps.join('\n')}\nret i32 %v4500\n}`;
    const dumps: string[][] = [];
    const after = (_, fn) => dumps.push(formatBody(fn).split('\n').filter(Boolean));
    createPipeline({ target: x86, listener: { after } }).runPasses(parseIR(ir), {
      stopAfter: 'x86-prelegalizer-combiner',
    });
    const common = commonLines(dumps.at(-2), dumps.at(-1));
    const [removed, added] = dumps.slice(-2).map(({ length }) => length - common);
    expect(Math.min(common, added)).toBeGreaterThan(2000);

    const page = await show(ir, { triple: X86 });
    const rowsDrawn = () => page.locator('.row').count();
    expect(await rowsDrawn()).toBeLessThan(400);
    await code(page).evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
    await page.locator('.row', { hasText: 'End function' }).waitFor();

    await button(page, 'Passes').click();
    await passButton(page, 'prelegalizer-combiner').click();
    expect(await page.locator('nav [aria-current] small').textContent()).toBe(`+${added} −${removed}`);
    expect(await rowsDrawn()).toBeLessThan(400);

    const current = () => page.locator('.current').textContent();
    await button(page, 'Next change').click();
    const first = await current();
    await code(page).press('n');
    expect(await current()).not.toBe(first);
    await code(page).press('p');
    expect(await current()).toBe(first);
    await code(page).press('p');
    expect((await linesInSight(page)).join()).toContain(dumps.at(-2).findLast((line) => line.includes('G_UDIV')));

    await code(page).evaluate((pane) => pane.scrollTo(0, 0));
    const hidden = dumps.at(-1)[8];
    expect(await code(page).textContent()).not.toContain(hidden);
    await button(page, /unchanged lines/)
      .first()
      .click();
    expect((await linesInSight(page)).join()).toContain(hidden);
  });

  test.each([
    {
      triple: 'amdgcn-amd-amdhsa',
      cpu: 'gfx900',
      same: { v1: ['v1', 'v[0:3]'], 'v[4:5]': ['v4', 'v5', 'v[4:5]'], vcc: ['vcc'] },
    },
    { triple: 'aarch64-linux-gnu', same: { sp: ['sp'], x0: ['w0', 'x0'], v0: ['q0', 'v0'] } },
  ])('on $triple, pointing at a register marks all that overlap it', async ({ same, ...target }) => {
    const ir = `
      declare void @other()
      define i32 @f(ptr %p, i64 %n) {
        %q = getelementptr i8, ptr %p, i64 %n
        %v = load <4 x i32>, ptr %q
        %w = add <4 x i32> %v, %v
        store <4 x i32> %w, ptr %q
        ${target.cpu ? '' : 'call void @other()'}
        ret i32 7
      }`;
    const page = await show(ir, target);
    const marked = async () => [...new Set(await page.locator('.same').allTextContents())].sort();
    const named = (name: string) => page.locator('.name').getByText(name, { exact: true }).first();
    for (const [name, others] of Object.entries(same)) {
      await named(name).hover();
      expect(await marked(), name).toEqual(others);
    }
    // A click keeps it, into MIR too.
    await named('v0').click();
    await button(page, 'Passes').click();
    await passButton(page, 'prologepilog').click();
    await page.getByLabel('All lines').evaluate((box: HTMLElement) => box.click());
    expect(await marked()).toContain(target.cpu ? '$vgpr0_vgpr1_vgpr2_vgpr3' : '$q0');
  });

  test("after an error it shows the passes of the function that failed, and no other's", async () => {
    const load = 'define i32 @bad(ptr %p) {\n  %x = load i32, ptr %p\n  ret i32 %x\n}';
    const late = await show(TENTH + load, { triple: 'amdgcn-amd-amdhsa', cpu: 'gfx600' });
    expect(await late.locator('.error').textContent()).toMatch(/:7:3: error: .*gfx600/);
    expect(await menu(late, 'Function').inputValue()).toBe('bad');
    expect(await late.locator('.caption').textContent()).toContain("'bad' stopped in");
    expect(await code(late).textContent()).toContain('G_LOAD');

    const early = await show(`${TENTH}define void @bad() { call void @llvm.nothing() ret void }`, { triple: X86 });
    expect(await early.locator('.error').textContent()).toContain('@llvm.nothing');
    expect([await early.locator('nav button').count(), await code(early).textContent()]).toEqual([0, '']);
  });
}
