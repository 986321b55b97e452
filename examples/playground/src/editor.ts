import { lintGutter, setDiagnostics } from '@codemirror/lint';
import type { Diagnostic } from '@gisel/core';
import { EditorView, basicSetup } from 'codemirror';
import { colouring } from './colouring.js';

export class Editor {
  private readonly view: EditorView;

  /** The first text is no edit, so it cannot be undone. */
  constructor(parent: HTMLElement, doc: string, onChange: () => void) {
    const listener = EditorView.updateListener.of(({ docChanged }) => {
      if (docChanged) onChange();
    });
    const label = EditorView.contentAttributes.of({ 'aria-label': 'Program' });
    this.view = new EditorView({ parent, doc, extensions: [basicSetup, colouring, lintGutter(), listener, label] });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: 0 },
      scrollIntoView: true,
      userEvent: 'set',
    });
  }

  goTo(line: number, column: number): void {
    this.view.dispatch({ selection: { anchor: this.offsetOf(line, column) }, scrollIntoView: true });
    this.view.focus();
  }

  /** Underlines the word that each points at. */
  mark(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.view;
    const marks = diagnostics.flatMap(({ line, column = 1, severity, message, notes = [] }) => {
      if (line === undefined || line > state.doc.lines) return [];
      const from = this.offsetOf(line, column);
      const to = from + state.sliceDoc(from, state.doc.line(line).to).search(/[\s,()]|$/);
      return { from, to, severity, message: [message, ...notes].join('\n') };
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  private offsetOf(line: number, column: number): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  }
}
