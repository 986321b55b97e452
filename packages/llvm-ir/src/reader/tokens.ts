/** The kinds of token, and what each character can begin. */

/** Punctuation has the code of its character. */
export enum Token {
  End,
  Word,
  /** `name:` */
  Label,
  /** `%name` */
  Local,
  /** `@name` */
  Global,
  /** `$name` */
  Comdat,
  /** `!name` or `!7` */
  Metadata,
  /** `#7` or `#name` */
  Hash,
  Integer,
  Float,
  String,
  Ellipsis,
  Bang = 33,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Comma = 44,
  Less = 60,
  Equals = 61,
  Greater = 62,
  OpenBracket = 91,
  CloseBracket = 93,
  Caret = 94,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
}

export enum Char {
  Invalid,
  Punctuation,
  Blank,
  Comment,
  Quote,
  Sigil,
  Plus,
  Slash,
  // The rest may be part of a name.
  Letter,
  Digit,
  Minus,
  Dollar,
}

export const CHARS = new Array<Char>(128).fill(Char.Invalid);
/** The token that a punctuation mark is, or that a sigil begins. */
export const TOKENS = new Array<Token>(128).fill(Token.End);

for (const [kind, characters] of [
  [Char.Blank, ' \t\r\n\f\v'],
  [Char.Comment, ';'],
  [Char.Quote, '"'],
  [Char.Plus, '+'],
  [Char.Slash, '/'],
  [Char.Letter, 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.\\'],
  [Char.Digit, '0123456789'],
  [Char.Minus, '-'],
] as const) {
  for (let i = 0; i < characters.length; i++) CHARS[characters.charCodeAt(i)] = kind;
}
for (const token of Object.values(Token)) {
  if (typeof token === 'string' || token <= Token.Bang) continue;
  CHARS[token] = Char.Punctuation;
  TOKENS[token] = token;
}
for (const [sigil, kind, token] of [
  ['%', Char.Sigil, Token.Local],
  ['@', Char.Sigil, Token.Global],
  ['!', Char.Sigil, Token.Metadata],
  ['#', Char.Sigil, Token.Hash],
  ['$', Char.Dollar, Token.Comdat],
] as const) {
  CHARS[sigil.charCodeAt(0)] = kind;
  TOKENS[sigil.charCodeAt(0)] = token;
}

const NOT_ASCII = 127;

/** One code for each character, and then a zero. V8 reads these several times faster than a string. */
export function codesIfAscii(text: string): Uint8Array | undefined {
  const codes = new Uint8Array(text.length + 1);
  const { read, written } = new TextEncoder().encodeInto(text, codes);
  return read === text.length && written === read ? codes : undefined;
}

export const asciiCodes = (text: string): Uint8Array => codesIfAscii(text) ?? clampedCodes(text);

function clampedCodes(text: string): Uint8Array {
  const codes = new Uint8Array(text.length + 1);
  for (let i = 0; i < text.length; i++) codes[i] = Math.min(text.charCodeAt(i), NOT_ASCII);
  return codes;
}
