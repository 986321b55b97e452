/** Recognises files that are often mistaken for LLVM IR text, to name the cause and the cure. */
import { NO_POSITION, type SourceFile } from '@gisel/core';

const MISTAKES: readonly (readonly [RegExp, string, string])[] = [
  [/^BC[^\s\w]/, 'LLVM bitcode', 'convert it with llvm-dis, or pass -S to clang'],
  [/^.ELF/, 'an ELF file', 'write IR with clang -S -emit-llvm'],
  [/^[^\0]{0,3}\0[^\0]\0/, 'in UTF-16', 'save it as UTF-8'],
  [
    /^\s*(?:#\s*(?:include|define|if|pragma)|\/\/|(?:int|void|static|typedef) )/,
    'C source',
    'compile it with clang -S -emit-llvm',
  ],
  [/^(?:#.*\r?\n|\s)*---/, 'machine IR', 'read it as MIR (-x mir)'],
];

export function rejectOtherFormats(source: SourceFile): void {
  const head = source.text.slice(0, 2048);
  for (const [pattern, format, cure] of MISTAKES) {
    if (pattern.test(head))
      throw source.error(NO_POSITION, `the file is ${format}, which cannot be read as LLVM IR text: ${cure}`);
  }
}
