import { StreamLanguage } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import type { Diagnostic } from '@gisel/core';
import { EditorView, basicSetup } from 'codemirror';

/** Enough to colour LLVM IR and MIR alike. */
const TOKENS: readonly (readonly [RegExp, string | null])[] = [
  [/^;.*/, 'comment'],
  [/^"[^"]*"/, 'string'],
  [/^[%@$!#][\w.$-]*/, 'variableName.definition'],
  [/^(?:[isp]\d+|ptr|void|half|float|double|label)\b/, 'typeName'],
  [/^-?\d[\w.]*/, 'number'],
  [/^[\w.]+:/, 'labelName'],
  [/^[\w.]+/, 'keyword'],
  [/^./, null],
];

const language = StreamLanguage.define({
  token: (stream) => TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
  languageData: { commentTokens: { line: ';' } },
});

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, onChange: () => void) {
    const listener = EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged) onChange();
    });
    const label = EditorView.contentAttributes.of({ 'aria-label': 'Program' });
    this.view = new EditorView({ parent, extensions: [basicSetup, language, lintGutter(), listener, label] });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** Underlines the word that each points at. */
  mark(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.view;
    const marks = diagnostics.flatMap(({ line, column = 1, severity, message, notes = [] }) => {
      if (line === undefined || line > state.doc.lines) return [];
      const { from: start, to: end } = state.doc.line(line);
      const from = Math.min(start + column - 1, end);
      const to = from + state.sliceDoc(from, end).search(/[\s,()]|$/);
      return { from, to, severity, message: [message, ...notes].join('\n') };
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }
}
