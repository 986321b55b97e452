// Enough to colour LLVM IR and MIR alike. The colours are in style.css.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';

const TOKENS: readonly (readonly [RegExp, keyof typeof tags | null])[] = [
  [/^(?:;|# ).*/, 'comment'],
  [/^c?"[^"]*"/, 'string'],
  [/^[%@$!#][\w.$-]*/, 'variableName'],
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

const style = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--faint)' },
  { tag: [tags.string, tags.number], color: 'var(--number)' },
  { tag: tags.variableName, color: 'var(--accent)' },
  { tag: tags.typeName, color: 'var(--type)' },
  { tag: tags.labelName, fontWeight: '600' },
  { tag: tags.keyword, color: 'var(--keyword)' },
]);

export const colouring = [language, syntaxHighlighting(style)];
