/** Constants as the immediate operands of machine instructions. */
import { FloatConstant, FloatFormats, type OpaqueOperand } from '@gisel/core';
import { quote } from '../model/spelling.js';
import type { ConstantOf, Value } from '../model/values.js';
import type { Translator } from './translator.js';

export function floatOf(t: Translator, { type, value }: ConstantOf<'float'>): FloatConstant {
  const format = Object.values(FloatFormats).find(({ name }) => name === type.name);
  if (format === undefined) throw t.error(`the type ${type.name} is not supported`);
  return new FloatConstant(format, value);
}

/** The text of `metadata !"text"`, or of a node that holds just that. */
export function metadataString(arg: Value): string | undefined {
  if (arg.kind !== 'metadata' || arg.value === null) return undefined;
  const text = typeof arg.value !== 'string' && arg.value.kind === 'node' ? arg.value.operands.at(0) : arg.value;
  return typeof text === 'string' ? text : undefined;
}

/** A node that holds a string is spelled out. */
export function metadataOperand(t: Translator, arg: Value): OpaqueOperand {
  const text = metadataString(arg);
  if (text !== undefined) return { kind: 'opaque', text: `!{!${quote(text)}}`, string: text };
  const node = arg.kind === 'metadata' && typeof arg.value === 'object' ? arg.value : null;
  if (node?.kind !== 'node' || node.number < 0)
    throw t.error('a metadata argument must be a string or a numbered node');
  return { kind: 'opaque', text: `!${node.number}` };
}
