/** What a `DIExpression` makes of the value that it starts from. */
import type { DebugOperation, VariablePiece } from '@gisel/core';
import { type Node, operationsOf } from './fields.js';

export type Start = Pick<VariablePiece, 'base' | 'operations'>;

function takeLast(operations: DebugOperation[], name: string): DebugOperation | undefined {
  return operations.at(-1)?.[0] === name ? operations.pop() : undefined;
}

/** `describesValue` is for `#dbg_value`. The others start from the variable's address. */
export function pieceOf(
  start: Start,
  expression: Node | undefined,
  describesValue: boolean,
): VariablePiece | undefined {
  const own = operationsOf(expression);
  const part = takeLast(own, 'LLVM_fragment');
  const fragment = part && { offset: Number(part[1]), size: Number(part[2]) };
  const isValue = takeLast(own, 'stack_value') !== undefined || (describesValue && own.length === 0);
  const operations = [...start.operations, ...own];
  if (!start.base && operations.length === 0) return undefined;
  // What is read last is the variable, of whatever size.
  if (describesValue && takeLast(operations, 'deref')) return { ...start, operations, isValue: false, fragment };
  return describesValue && !isValue ? undefined : { ...start, operations, isValue, fragment };
}
