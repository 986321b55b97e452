// Enough of MIR and of every target's assembly to colour them, and to find registers and labels.

export type Language = 'mir' | 'assembly' | 'text';

export interface Token {
  /** A `name` is a virtual register, a frame object, a block or a label. A `word` may be a physical register. */
  readonly kind: string;
  readonly text: string;
  readonly index: number;
}

/** The first that matches counts. */
const TOKENS: Record<Language, Record<string, RegExp>> = {
  mir: {
    comment: /; .*/,
    string: /"[^"]*"|(?:@|%ir[.-])[\w.$-]+/,
    name: /(?:%(?:bb|stack|fixed-stack|const|jump-table)|\bbb)\.\d+|%(?!subreg)\w+/,
    word: /\$\w+/,
    opcode: /\b[A-Z]\w+/,
    number: /(?<![\w.])-?\d[\w.]*/,
  },
  assembly: {
    comment: /(?<!\S)(?:#|\/\/|;) .*/,
    string: /"(?:[^"\\]|\\.)*"/,
    name: /(?<![\w.])(?:\.L|\$(?=BB|JTI|CPI)|L(?=BB|JTI|CPI))[\w.]+/,
    directive: /(?<=^\s+)\.[\w.]+/,
    opcode: /(?<=^\s+)[a-z][\w.]*/,
    word: /%st\(\d\)|[%$.@]?[a-z_]\w*(?:\[\d+:\d+\])?|\$\d+\b/,
    number: /[#$]?-?\d\w*/,
  },
  text: { comment: /;.*/ },
};

const scanners = new Map<Language, RegExp>();

export function* tokensOf(line: string, language: Language): Generator<Token> {
  const kinds = Object.keys(TOKENS[language]);
  const choices = (): string[] => Object.values(TOKENS[language]).map(({ source }) => `(${source})`);
  const scanner = scanners.get(language) ?? new RegExp(choices().join('|'), 'g');
  scanners.set(language, scanner);
  for (const match of line.matchAll(scanner)) {
    yield { kind: kinds[match.indexOf(match[0], 1) - 1], text: match[0], index: match.index };
  }
}

export const languageOf = (output: string): Language => (/^body: /m.test(output) ? 'mir' : 'assembly');
