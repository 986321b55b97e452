import script from './page-script.ts?script';
import type { Trace } from './trace.js';

const escapeText = (text: string): string => text.replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A whole HTML page, which loads nothing else. */
export function renderPage(trace: Trace, title: string): string {
  // Without a `<`, no name can end the script.
  const data = JSON.stringify(trace).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${escapeText(title)}</title>
<body style="margin: 0">
<main style="height: 100dvh"></main>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="trace">${data}</script>
<script>${script}</script>
</html>
`;
}
