import { LINE_HEIGHT } from './code-pane.js';

/** Light or dark follows the `color-scheme` of the page. */
export const STYLE = `
:host { display: block; min-width: 0; min-height: 0; container-type: inline-size; }
* { box-sizing: border-box; }
[hidden], .caption:empty { display: none !important; }
.view {
  --paper: light-dark(#fff, #14171c); --panel: light-dark(#f5f6f8, #1c2027); --line: light-dark(#d9dde3, #333a45);
  --ink: light-dark(#1c2128, #dde2e9); --faint: light-dark(#646d79, #929ca9); --accent: light-dark(#1d5bd6, #84b1ff);
  --tint: light-dark(#e2ebfc, #223352); --red: light-dark(#b92534, #ff9292); --green: light-dark(#177239, #74d394);
  --mono: 12px/${LINE_HEIGHT}px ui-monospace, 'SF Mono', Menlo, Consolas, monospace;
  display: flex; flex-direction: column; height: 100%; background: var(--paper); color: var(--ink);
  font: 13px/1.4 system-ui, sans-serif;
}
button, select { color: inherit; font: inherit; }
button { padding: 0; border: 0; background: none; text-align: left; cursor: pointer; }
select, .icon { height: 26px; border: 1px solid var(--line); border-radius: 6px; background: var(--paper); }
select { min-width: 0; padding: 0 4px; text-overflow: ellipsis; }
.icon { flex: none; width: 28px; text-align: center; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }

header { display: flex; flex: none; align-items: center; gap: 12px; height: 36px; padding-right: 10px;
  border-bottom: 1px solid var(--line); background: var(--panel); }
header select { max-width: 24rem; }
.tabs { display: flex; align-self: stretch; }
.tabs button { padding: 0 14px; color: var(--faint); }
.tabs button:hover { color: var(--ink); }
.tabs [aria-pressed=true] { box-shadow: inset 0 -2px var(--accent); color: var(--ink); }

.messages { flex: none; max-height: 40%; overflow: auto; }
.message { padding: 8px 12px; border-left: 3px solid #d49a1a; background: #d49a1a1f; font: var(--mono);
  white-space: pre-wrap; overflow-wrap: anywhere; }
.message.error { border-color: var(--red); background: #e5484d1f; }
.message button { display: block; font-weight: 600; user-select: text; }
.located { cursor: pointer; }
.located:hover button { text-decoration: underline; }

.panes { display: flex; flex: 1; min-height: 0; }
nav { position: relative; flex: 0 0 16.5rem; min-width: 0; overflow: auto; background: var(--panel); }
nav button { display: flex; align-items: baseline; justify-content: space-between; gap: 8px; width: 100%;
  padding: 3px 10px; white-space: nowrap; }
nav span { overflow: hidden; text-overflow: ellipsis; }
nav button:hover, .icon:hover { background: #8882; }
nav .idle { color: var(--faint); }
nav button[aria-current] { background: var(--tint); box-shadow: inset 3px 0 var(--accent); color: var(--ink); }
ins, del { color: var(--green); font-size: 11px; text-decoration: none; }
del { color: var(--red); }
.splitter { flex: 0 0 5px; border-left: 1px solid var(--line); cursor: col-resize; }
.splitter:hover, .splitter:focus-visible { background: var(--accent); }

section { display: flex; flex: 1; flex-direction: column; min-width: 0; }
.title, .changes, .pass-menu, label { display: flex; align-items: center; gap: 6px; white-space: nowrap; }
.title { flex: none; gap: 10px; height: 38px; padding: 0 10px; }
h2 { margin: 0; overflow: hidden; font-size: 14px; text-overflow: ellipsis; }
.changes { margin-left: auto; }
label { gap: 2px; margin-right: 6px; }
.count, .caption, label { color: var(--faint); }
.caption { flex: none; max-height: 4.2em; margin: 8px 10px; overflow: auto; font-size: 12px; }
[data-tab=passes]:not(.no-passes) .caption { margin-top: 0; }
[data-tab=passes]:not(.no-passes) .code { border-top: 1px solid var(--line); }
.pass-menu { display: none; padding: 8px 10px 0; }
.pass-menu select { flex: 1; }
.view:is(:not([data-tab=passes]), .no-passes) :is(nav, .splitter, .title, .pass-menu) { display: none; }

.code { --gutter: 3ch; position: relative; flex: 1; overflow: auto; font: var(--mono); white-space: pre; }
.view:not([data-tab=passes]) .code { --gutter: 8ch; }
.undrawn { padding-left: var(--gutter); overflow: hidden; content-visibility: auto; }
.row { display: flex; }
.row > div { position: relative; flex: 1; min-width: 0; min-height: ${LINE_HEIGHT}px; padding: 0 8px 0 var(--gutter); }
.row > div::before { position: absolute; left: 0; width: calc(var(--gutter) * 0.7); color: var(--faint);
  text-align: right; text-indent: 0; content: attr(data-gutter); }
.row > div + div { border-left: 1px solid var(--line); }
[data-language=mir] .row > div { padding-left: calc(var(--gutter) + 6ch); text-indent: -6ch; white-space: pre-wrap;
  overflow-wrap: anywhere; }
.removed { background: light-dark(#ffebec, #3c1f24); }
.added { background: light-dark(#e4f8e9, #173123); }
.gap { background: var(--panel); }
.current { background: var(--tint); }
.current > :first-child { box-shadow: inset 3px 0 var(--accent); }
.fold { display: block; width: 100%; padding: 3px var(--gutter); background: var(--tint); color: var(--accent); }
.fold::before { content: '\\22ef\\a0'; }
.fold:hover { text-decoration: underline; }

.comment, .directive { color: var(--faint); }
.opcode { color: light-dark(#7b35b8, #d2a8ff); }
.number { color: light-dark(#a04a00, #f5b276); }
.name { color: var(--accent); cursor: pointer; }
.same { border-radius: 3px; background: #fad643; color: #000; }

@container (width < 640px) {
  nav, .splitter, h2 { display: none; }
  .pass-menu { display: flex; }
  .view:not([data-tab=passes]) .code { --gutter: 6ch; tab-size: 4; }
}`;
