/** Reads the fields of specialised metadata nodes. One that is missing, or of another kind, has its default. */
import type { DebugOperation } from '@gisel/core';
import { type Metadata, type MetadataNode, asNode } from '../model/module.js';

export type Node = MetadataNode;

export const fieldOf = (node: Node | undefined, name: string): Metadata | undefined =>
  node?.operands[node.fields.indexOf(name)];

export const nodeOf = (node: Node | undefined, name: string): Node | undefined => asNode(fieldOf(node, name));

export const listOf = (node: Node | undefined, name: string): Node[] =>
  nodeOf(node, name)?.operands.flatMap((item) => asNode(item) ?? []) ?? [];

/** DWARF ends a string at its first zero. */
export function textOf(node: Node | undefined, name: string): string {
  const value = fieldOf(node, name);
  return typeof value === 'string' ? value.split('\0', 1)[0] : '';
}

/** A number as it is written in a field, or a typed constant, which is taken as unsigned. */
export function asInteger(value: Metadata | undefined): bigint | undefined {
  if (typeof value === 'string') return /^-?\d+$/.test(value) ? BigInt(value) : undefined;
  return value?.kind === 'integer' ? value.value : undefined;
}

export const numberOf = (node: Node | undefined, name: string): number =>
  Math.max(0, Number(asInteger(fieldOf(node, name)) ?? 0));

export const isTrue = (node: Node, name: string): boolean => textOf(node, name) === 'true';

/** Of both `flags` and `spFlags`, without their prefixes. */
export const flagsOf = (node: Node | undefined): string[] =>
  `${textOf(node, 'flags')} ${textOf(node, 'spFlags')}`.match(/(?<=Flag)\w+/g) ?? [];

/** Of a `DIExpression`. */
export function operationsOf(expression: Node | undefined): DebugOperation[] {
  const operations: [string, ...bigint[]][] = [];
  for (const item of expression?.operands ?? []) {
    const [number, last] = [asInteger(item), operations.at(-1)];
    if (number === undefined || !last) operations.push([typeof item === 'string' ? item.replace('DW_OP_', '') : '']);
    else last.push(last[0] === 'consts' ? BigInt.asIntN(64, number) : BigInt.asUintN(64, number));
  }
  return operations;
}
