/** Writes names and constants as LLVM IR does, for messages and for the places where MIR quotes IR. */
import { InstrFlag } from '@gisel/core';
import type { Instruction, Value } from './values.js';

export function quote(bytes: string): string {
  const escape = (byte: string): string => `\\${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return `"${bytes.replace(/[^ -~]|["\\]/g, escape)}"`;
}

/** A name with its sigil. */
export function showName(sigil: string, name: string | number): string {
  return `${sigil}${typeof name === 'number' || /^[-A-Za-z$._][-\w$.]*$/.test(name) ? name : quote(name)}`;
}

/** A constant address, with its type. Undefined if it involves a float or an aggregate, which few addresses do. */
export function showAddress(value: Value): string | undefined {
  const text = showUntyped(value);
  return text && `${value.type.name} ${text}`;
}

function showUntyped(value: Value): string | undefined {
  switch (value.kind) {
    case 'integer':
      return String(value.type.bits === 1 ? value.value === 1n : BigInt.asIntN(value.type.bits, value.value));
    case 'zero':
      return value.type.kind === 'pointer' ? 'null' : 'zeroinitializer';
    case 'undef':
    case 'poison':
      return value.kind;
    case 'global':
      return showName('@', value.value.name);
    case 'expression':
      return showExpression(value.value);
    default:
      return undefined;
  }
}

function showExpression({ opcode, operator, flags, operands, elementType, type }: Instruction): string | undefined {
  const parts = operands.map(showAddress);
  if (parts.includes(undefined)) return undefined;
  const list = parts.join(', ');
  const words = [opcode, operator];
  if (flags & InstrFlag.NoUnsignedSignedWrap) words.push(flags & InstrFlag.InBounds ? 'inbounds' : 'nusw');
  if (flags & InstrFlag.NoUnsignedWrap) words.push('nuw');
  if (flags & InstrFlag.NoSignedWrap) words.push('nsw');
  const head = words.filter(Boolean).join(' ');
  if (opcode === 'getelementptr') return `${head} (${elementType.name}, ${list})`;
  return operands.length === 1 ? `${head} (${list} to ${type.name})` : `${head} (${list})`;
}
