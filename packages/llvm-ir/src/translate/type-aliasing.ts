/**
 * Type-based alias analysis, from `!tbaa`. A tag is `!{outer type, accessed type, offset}`. A scalar type is
 * `!{name, parent, 0}`, and a struct `!{name, field, offset, field, offset...}`. Tags of any other form say nothing here.
 */
import type { MemOperand } from '@gisel/core';
import { type IRModule, type MetadataNode, asInteger, asNode } from '../model/module.js';

/** Types that nest deeper, or in a cycle, say nothing either. */
const DEEPEST = 64;

interface Tag {
  /** From the outer type in through its fields to the accessed type, and on up to the root: the offset within each. */
  readonly path: ReadonlyMap<MetadataNode, bigint>;
  readonly outer: MetadataNode;
  readonly accessed: MetadataNode;
  readonly root: MetadataNode;
}

function readTag({ operands }: MetadataNode): Tag | undefined {
  const [outer, accessed] = [asNode(operands.at(0)), asNode(operands.at(1))];
  let offset = asInteger(operands.at(2));
  if (!outer || !accessed || offset === undefined || typeof outer.operands.at(0) !== 'string') return undefined;
  const path = new Map<MetadataNode, bigint>();
  for (let type = outer, depth = 0; depth < DEEPEST; depth++) {
    path.set(type, offset);
    const startOf = (field: number): bigint => asInteger(type.operands.at(field + 1)) ?? 0n;
    let field = 1;
    while (field + 2 < type.operands.length && startOf(field + 2) <= offset) field += 2;
    const inner = asNode(type.operands.at(field));
    if (!inner) return path.has(accessed) ? { path, outer, accessed, root: type } : undefined;
    offset -= startOf(field);
    type = inner;
  }
  return undefined;
}

/** Whether `part` may lie within what `whole` names. An access to a type such as `char` is to any part of it. */
function mayContain(whole: Tag, part: Tag): boolean {
  const offset = whole.path.get(part.outer);
  return offset !== undefined && (offset === part.path.get(part.outer) || part.outer === part.accessed);
}

export function typeBasedAliasing(ir: IRModule): (a: MemOperand, b: MemOperand) => boolean {
  const tags = new Map<string, Tag | undefined>();
  const tagOf = ({ metadata }: MemOperand): Tag | undefined => {
    const name = metadata?.get('tbaa');
    if (name === undefined || tags.has(name)) return tags.get(name ?? '');
    const node = ir.metadata.get(Number(name.slice(1)));
    return tags.set(name, node && readTag(node)).get(name);
  };
  return (a, b) => {
    const [one, other] = [tagOf(a), tagOf(b)];
    return !one || one.root !== other?.root || mayContain(one, other) || mayContain(other, one);
  };
}
