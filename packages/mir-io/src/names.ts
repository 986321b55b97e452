// Names in YAML fields. YAML holds only text, so a name that is not UTF-8 is written as in LLVM IR: `'"a\FF"'`.
import { type ByteString, fromByteString, toByteString } from '@gisel/core';
import { formatString } from '@gisel/core/target';
import { decodeString } from '@gisel/llvm-ir';

const IN_IR_QUOTES = /^"[^"]*\\[\dA-F]{2}[^"]*"$/;

export function formatNameField(name: ByteString): string {
  if (/^[\w.]*$/.test(name)) return name;
  const text = fromByteString(name);
  return toByteString(text) === name && !IN_IR_QUOTES.test(name) ? text : formatString(name);
}

export const readNameField = (field: ByteString): ByteString =>
  IN_IR_QUOTES.test(field) ? decodeString(field.slice(1, -1)) : field;
