// A YAML document as a tree whose nodes know their place in the file.
import type { Position } from '@gisel/core';

export interface Scalar {
  readonly kind: 'scalar';
  readonly start: Position;
  /** '' where the value is left out. */
  readonly text: string;
  /** A quoted scalar is never a number or a truth value. */
  readonly quoted: boolean;
}

/** The lines after a `|`. They are read where they stand, indentation and all, so that positions need no mapping. */
export interface Literal {
  readonly kind: 'literal';
  readonly start: Position;
  readonly end: Position;
}

export interface Sequence {
  readonly kind: 'sequence';
  readonly start: Position;
  readonly items: readonly YamlNode[];
}

export interface Entry {
  readonly keyStart: Position;
  readonly value: YamlNode;
}

export interface Mapping {
  readonly kind: 'mapping';
  readonly start: Position;
  readonly entries: ReadonlyMap<string, Entry>;
}

export type YamlNode = Scalar | Literal | Sequence | Mapping;

/** Far above anything in MIR. It keeps the walks over a tree within the stack. */
export const MAX_DEPTH = 32;

export const emptyScalar = (start: Position): Scalar => ({ kind: 'scalar', start, text: '', quoted: false });

export const isEmpty = (node: YamlNode): boolean => node.kind === 'scalar' && node.text === '' && !node.quoted;
