/** What LLVM IR and MIR ask of their text as a whole. Files that are often mistaken for them get a cause and a cure. */
import { GiselError, NO_POSITION, SourceFile } from '@gisel/core';
import { checkOptions, wrongArgument } from '@gisel/core/target';
import { MAX_INPUT_SIZE } from './limits.js';

type Language = 'LLVM IR' | 'MIR';

/** The first that matches the start of a file counts. */
const FORMATS: readonly (readonly [pattern: RegExp, format: string, cure: string])[] = [
  [/^(?:BC[^\s\w]|[^]{1,2}.\v\0)/, 'LLVM bitcode', 'convert it with llvm-dis, or pass -S to clang'],
  [/^.ELF/, 'an ELF file', 'write IR with clang -S -emit-llvm'],
  [/^(?:\x1f[^\0-~]|PK\x03\x04|.7zXZ|BZh\d|!<arch>)/, 'compressed or an archive', 'unpack it first'],
  [/^[^\0]{0,3}\0[^\0]\0/, 'in UTF-16', 'save it as UTF-8'],
  [/^[^\0]{0,2}\0\0/, 'in UTF-32 or not text', 'save it as UTF-8'],
  [/^(?:---|name:)\s/m, 'MIR', 'name it .mir, or pass -x mir'],
  [
    /^\ufeff?(?:(?:define|declare|target|source_filename)\s|; ModuleID|@\S+ = )/m,
    'LLVM IR',
    'name it .ll, or pass -x ir',
  ],
  [
    /^\ufeff?(?:#[ \t]*(?:include|define|ifn?def|pragma)\b|\/\/|(?:int|void|char|long|float|double|unsigned|struct|static|extern|typedef) )/m,
    'C source',
    'compile it with clang -S -emit-llvm',
  ],
  [/^[ \t]*\.(?:text|file|section|globl)\b/m, 'assembly', 'give it to an assembler'],
];

const HEAD_SIZE = 8192;

/** Checks the arguments of a reader, and gives `read` the text. Only if that fails is the text's kind looked into. */
export function readSource<T>(
  language: Language,
  text: string,
  options: { readonly file?: string },
  read: (source: SourceFile) => T,
): T {
  if (typeof text !== 'string') throw wrongArgument(`the ${language} text`, 'a string', text);
  checkOptions(options, { file: 'string' });
  const source = new SourceFile(options.file ?? '<input>', text);
  if (text.length > MAX_INPUT_SIZE) {
    throw source.error(NO_POSITION, `the input is larger than the limit of ${MAX_INPUT_SIZE / 2 ** 20} MiB`);
  }
  try {
    return read(source);
  } catch (error) {
    const head = text.slice(0, HEAD_SIZE);
    const found = FORMATS.find(([pattern]) => pattern.test(head));
    if (!(error instanceof GiselError) || !found || found[1] === language) throw error;
    throw source.error(NO_POSITION, `the file is ${found[1]}, which cannot be read as ${language} text: ${found[2]}`);
  }
}
