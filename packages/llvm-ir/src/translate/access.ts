/** Describes the memory that an instruction touches. */
import { type LLT, MemFlag, MemOperand, Ordering } from '@gisel/core';
import { MirKeywords } from '@gisel/core/target';
import { type MetadataAttachment, type MetadataNode, findMetadata } from '../model/module.js';
import type { Instruction, Value } from '../model/values.js';
import { pointeeOf } from './pointees.js';
import type { Translator } from './translator.js';

type KeptMetadata = ReadonlyMap<string, string> | undefined;

const typeTags = (): Map<MetadataNode, KeptMetadata> => new Map();

/** `flags` says whether it loads or stores. The instruction adds what it knows. */
export function describeAccess(
  t: Translator,
  instruction: Instruction,
  pointer: Value,
  flags: number,
  type: LLT | undefined,
  align: number,
): MemOperand {
  const { metadata } = instruction;
  if (instruction.volatile) flags |= MemFlag.Volatile;
  if (metadata !== undefined) {
    if (findMetadata(metadata, 'nontemporal')) flags |= MemFlag.NonTemporal;
    if (findMetadata(metadata, 'invariant.load')) flags |= MemFlag.Invariant;
  }
  return new MemOperand({
    flags,
    type,
    baseAlign: align,
    base: pointeeOf(t, pointer).base,
    offset: 0,
    addressSpace: pointer.type.addressSpace,
    ordering: Ordering.NotAtomic,
    metadata: metadata && keptMetadata(t, metadata),
  });
}

function keptMetadata(t: Translator, list: MetadataAttachment): KeptMetadata {
  // Most accesses of optimised C carry a type tag and nothing else.
  if (list.next !== undefined || list.name !== 'tbaa') return collectMetadata(list);
  const known = t.context.get(typeTags);
  let kept = known.get(list.node);
  if (kept === undefined) known.set(list.node, (kept = collectMetadata(list)));
  return kept;
}

function collectMetadata(list: MetadataAttachment): KeptMetadata {
  let kept: Map<string, string> | undefined;
  for (const name of MirKeywords.memoryMetadata) {
    const number = findMetadata(list, name)?.number ?? -1;
    if (number >= 0) (kept ??= new Map()).set(name, `!${number}`);
  }
  return kept;
}
