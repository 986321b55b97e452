/** What LLVM IR and MIR ask of their text as a whole. Files that are often mistaken for them get a cause and a cure. */
import {
  type Diagnostic,
  GiselError,
  NO_POSITION,
  type Position,
  type Severity,
  SourceFile,
  fromByteString,
  toByteString,
} from '@gisel/core';
import { checkOptions, wrongArgument } from '@gisel/core/target';
import { MAX_INPUT_SIZE } from './limits.js';
import { codesIfAscii } from './tokens.js';

type Language = 'LLVM IR' | 'MIR';

/** The first that matches the start of a file counts. */
const FORMATS: readonly (readonly [pattern: RegExp, format: string, cure: string])[] = [
  [/^(?:BC\xc0|[^]{1,2}.\v\0)/, 'LLVM bitcode', 'convert it with llvm-dis, or pass -S to clang'],
  [/^.ELF/, 'an ELF file', 'write IR with clang -S -emit-llvm'],
  [/^(?:\x1f[^\0-~]|PK\x03\x04|.7zXZ|BZh\d|!<arch>)/, 'compressed or an archive', 'unpack it first'],
  [/^[^\0]{0,3}\0[^\0]\0/, 'in UTF-16', 'save it as UTF-8'],
  [/^[^\0]{0,2}\0\0/, 'in UTF-32 or not text', 'save it as UTF-8'],
  [/^(?:---\s|name:[ \t]+[^\s;]+[ \t]*$)/m, 'MIR', 'name it .mir, or pass -x mir'],
  [
    /^(?:\xef\xbb\xbf)?(?:(?:define|declare|target|source_filename)\s|; ModuleID|@\S+ = )/m,
    'LLVM IR',
    'name it .ll, or pass -x ir',
  ],
  [
    /^(?:\xef\xbb\xbf)?(?:#[ \t]*(?:include|define|ifn?def|pragma)\b|\/\/|(?:int|void|char|long|float|double|unsigned|struct|static|extern|typedef) )/m,
    'C source',
    'compile it with clang -S -emit-llvm',
  ],
  [/^[ \t]*\.(?:text|file|section|globl)\b/m, 'assembly', 'give it to an assembler'],
];

const HEAD_SIZE = 8192;

/** The byte-order mark and the spaces of typesetting, such as the no-break one, in UTF-8. */
export const WIDE_BLANK =
  /\xc2\xa0|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80|\xef\xbb\xbf/;

/** A message may quote the input, and so hold UTF-8 among its own text. */
const shown = (message: string): string => message.replace(/[\xc2-\xf4][\x80-\xbf]+/g, fromByteString);

/** A file whose text is a byte string, so that its strings keep every byte. Diagnostics show it as UTF-8. */
export class ByteSource extends SourceFile {
  /** `codes` are the text's `asciiCodes`, if they are at hand. */
  constructor(
    file: string,
    text: string,
    readonly codes?: Uint8Array,
  ) {
    super(file, text);
  }

  override diagnostic(position: Position, message: string, notes?: readonly string[], severity?: Severity): Diagnostic {
    const diagnostic = super.diagnostic(position, shown(message), notes?.map(shown), severity);
    const { excerpt, column } = diagnostic;
    if (excerpt === undefined || column === undefined) return diagnostic;
    const before = excerpt.slice(0, column - 1);
    return {
      ...diagnostic,
      excerpt: fromByteString(excerpt),
      column: column - before.length + fromByteString(before).length,
    };
  }
}

function open(language: Language, input: string | Uint8Array, options: { readonly file?: string }): ByteSource {
  if (typeof input !== 'string' && !(input instanceof Uint8Array)) {
    throw wrongArgument(`the ${language} text`, 'a string or a Uint8Array', input);
  }
  checkOptions(options, { file: 'string', lazy: 'boolean' });
  const { file = '<input>' } = options;
  if (input.length > MAX_INPUT_SIZE) {
    throw new SourceFile(file, '').error(
      NO_POSITION,
      `the input is larger than the limit of ${MAX_INPUT_SIZE / 2 ** 20} MiB`,
    );
  }
  if (typeof input === 'string') {
    const codes = codesIfAscii(input);
    if (codes) return new ByteSource(file, input, codes);
    const half = input.search(/\p{Surrogate}/u);
    if (half >= 0) throw new SourceFile(file, input).error(half, 'this is no character: give the file as a Uint8Array');
  }
  return new ByteSource(file, toByteString(input));
}

/** Checks the arguments of a reader, and gives `read` the text. Only if that fails is the text's kind looked into. */
export function readSource<T>(
  language: Language,
  input: string | Uint8Array | ByteSource,
  options: { readonly file?: string },
  read: (source: ByteSource) => T,
): T {
  const source = input instanceof ByteSource ? input : open(language, input, options);
  try {
    return read(source);
  } catch (error) {
    const head = source.text.slice(0, HEAD_SIZE);
    const found = FORMATS.find(([pattern]) => pattern.test(head));
    if (!(error instanceof GiselError) || !found || found[1] === language) throw error;
    throw source.error(NO_POSITION, `the file is ${found[1]}, which cannot be read as ${language} text: ${found[2]}`);
  }
}
