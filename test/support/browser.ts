import { type BrowserContextOptions, type Page, chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { findTool } from './tools.js';

const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

/** Gives a function that opens a page in headless Chromium. An uncaught error or a dialog in one fails the test. */
export function browserPages() {
  let browser;
  const pages: Page[] = [];
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findTool('chromium'), args: OFFLINE });
  });
  afterEach(async () => {
    await Promise.all(pages.splice(0).map((page) => page.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());
  return async (url: string, options: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 640 }, ...options });
    pages.push(page);
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    await page.goto(url);
    return page;
  };
}
