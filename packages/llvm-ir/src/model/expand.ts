/** Turns records into a graph of objects, which is what the translator's rules read. */
import type { IRModule, MetadataAttachment } from './module.js';
import { type Records, Tag, numberIn, tagOf } from './records.js';
import type { IRType } from './types.js';
import { type Block, type Body, type Constant, Instruction, type Value } from './values.js';

/** The operand in a field that does not name an instruction. */
export function constantIn({ constants }: IRModule, records: Records, field: number, type: IRType): Constant {
  return tagOf(field) === Tag.Integer ? constants.integer(type, numberIn(field)) : records.constants[numberIn(field)];
}

/** Like `pattern`, but with no operands, targets or metadata yet. */
export function instanceOf(pattern: Instruction): Instruction {
  const instruction = new Instruction(pattern.type);
  instruction.opcode = pattern.opcode;
  instruction.flags = pattern.flags;
  instruction.volatile = pattern.volatile;
  instruction.operator = pattern.operator;
  instruction.elementType = pattern.elementType;
  instruction.indices = pattern.indices;
  instruction.align = pattern.align;
  instruction.atomic = pattern.atomic;
  instruction.call = pattern.call;
  return instruction;
}

export function expand(module: IRModule, records: Records): Body {
  const { forms, starts, fields, blocks, order } = records;
  const names = records.names();
  const all = new Array<Instruction>(forms.length);
  for (let id = 0; id < forms.length; id++) {
    const instruction = (all[id] = instanceOf(forms[id].pattern));
    instruction.id = id;
    instruction.name = names[id];
    instruction.position = records.positions[id];
    instruction.useCount = records.useCounts[id];
  }
  for (const block of blocks) {
    block.instructions = all.slice(block.start, block.end);
    for (let id = block.start; id < block.end; id++) {
      const { pattern, firstTarget, firstAttachment } = forms[id];
      const instruction = all[id];
      const start = starts[id];
      const operands = new Array<Value>(firstTarget);
      for (let i = 0; i < firstTarget; i++) {
        const field = fields[start + i];
        operands[i] =
          tagOf(field) === Tag.Local
            ? all[numberIn(field)]
            : constantIn(module, records, field, pattern.operands[i].type);
      }
      instruction.block = block;
      instruction.operands = operands;
      if (firstAttachment > firstTarget)
        instruction.targets = blocksIn(records, start + firstTarget, start + firstAttachment);
      if (pattern.metadata)
        instruction.metadata = attachments(module, pattern.metadata, fields, start + firstAttachment);
    }
  }
  return { parameters: all.slice(0, blocks[0].start), blocks, order, valueCount: all.length };
}

export function blocksIn({ fields, blocks }: Records, start: number, end: number): Block[] {
  const found = new Array<Block>(end - start);
  for (let i = start; i < end; i++) found[i - start] = blocks[fields[i]];
  return found;
}

/** A node that is written in place has -1 in its field, and is part of the form. */
function attachments(
  module: IRModule,
  pattern: MetadataAttachment,
  fields: Int32Array,
  at: number,
): MetadataAttachment {
  const next = pattern.next && attachments(module, pattern.next, fields, at + 1);
  return { name: pattern.name, node: module.metadata.get(fields[at]) ?? pattern.node, next };
}
