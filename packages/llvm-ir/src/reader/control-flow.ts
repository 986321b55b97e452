/**
 * Checks what no single instruction shows: that phis match the edges into their blocks, and that definitions dominate
 * their uses. Fills in the edges, the order of the blocks, and which values leave theirs.
 */
import { blocksIn } from '../model/expand.js';
import { type Records, Tag, numberIn, tagOf } from '../model/records.js';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import type { Block } from '../model/values.js';
import type { ReaderContext } from './context.js';
import { Dominance, type Walk, walkDepthFirst } from './dominance.js';
import { checkInvokes } from './invokes.js';

export function checkControlFlow(context: ReaderContext, records: Records, mayInvoke: boolean): void {
  const { blocks, forms, starts } = records;
  let hasPhis = false;
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i];
    const last = block.end - 1;
    const successors = (block.successors = blocksIn(
      records,
      starts[last] + forms[last].firstTarget,
      starts[last] + forms[last].firstAttachment,
    ));
    hasPhis ||= forms[block.start].isPhi;
    for (let edge = 0; edge < successors.length; edge++) {
      if (successors[edge].index === 0)
        throw context.lexer.error('nothing may branch to the entry block', records.positions[last]);
      successors[edge].predecessors.push(block);
    }
  }
  if (hasPhis) checkPhis(context, records);
  const walk = walkDepthFirst(blocks);
  checkUses(context, records, walk);
  if (mayInvoke) checkInvokes(context, records, walk);
  records.order = walk.postorder.reverse();
}

const NO_FIELD = -1;

function checkPhis(context: ReaderContext, records: Records): void {
  const { blocks, forms, starts, fields } = records;
  const edges = new Array<number>(blocks.length).fill(0);
  const incoming = new Array<number>(blocks.length).fill(NO_FIELD);
  for (let b = 0; b < blocks.length; b++) {
    const { start, predecessors } = blocks[b];
    for (let id = start; forms[id].isPhi; id++) {
      const { firstTarget: count, pattern } = forms[id];
      const fault = (text: string, from: number, more = ''): Error =>
        context.lexer.error(
          `the phi has ${text} for ${showName('%', blocks[from].name)}${more}`,
          records.positions[id],
        );
      for (let i = 0; i < predecessors.length; i++) {
        edges[predecessors[i].index]++;
        incoming[predecessors[i].index] = NO_FIELD;
      }
      for (let at = starts[id]; at < starts[id] + count; at++) {
        const from = fields[at + count];
        if (edges[from]-- === 0) throw fault('more entries', from, ' than there are edges from it');
        if (incoming[from] === NO_FIELD) incoming[from] = fields[at];
        else if (!areSame(context, records, incoming[from], fields[at], pattern.type))
          throw fault('different values', from);
      }
      for (let i = 0; i < predecessors.length; i++)
        if (edges[predecessors[i].index] > 0) throw fault('no entry', predecessors[i].index);
    }
  }
}

/** Aggregates are not interned, and pass unseen. */
function areSame({ constants }: ReaderContext, records: Records, a: number, b: number, type: IRType): boolean {
  if (a === b || type.isAggregate) return true;
  const [first, second] = [a, b].map((field) =>
    tagOf(field) === Tag.Local
      ? field
      : tagOf(field) === Tag.Integer
        ? constants.integer(type, numberIn(field))
        : records.constants[numberIn(field)],
  );
  return first === second;
}

function checkUses(context: ReaderContext, records: Records, walk: Walk): void {
  const { blocks, forms, starts, fields, leavesBlock } = records;
  // Unoptimised code seldom uses a value outside its block, the entry block's aside.
  let dominance: Dominance | undefined;
  for (let visited = 0; visited < walk.preorder.length; visited++) {
    const block = walk.preorder[visited];
    for (let user = block.start; user < block.end; user++) {
      const { firstTarget: count, isPhi } = forms[user];
      for (let at = starts[user]; at < starts[user] + count; at++) {
        if (tagOf(fields[at]) !== Tag.Local) continue;
        const used = numberIn(fields[at]);
        const place = isPhi ? blocks[fields[at + count]] : block;
        if (used < place.end && (used >= place.start || place.index === 0)) {
          if (isPhi || used < user) continue;
        } else {
          leavesBlock[used] = 1;
          if (used < blocks[0].end || !place.reachable) continue;
          if ((dominance ??= new Dominance(walk, blocks.length)).dominates(blockOf(blocks, used), place)) continue;
        }
        const name = showName('%', records.names()[used] ?? '');
        throw context.lexer.error(
          `${name} is used here, but is not defined on every path to this point`,
          records.positions[user],
        );
      }
    }
  }
}

function blockOf(blocks: readonly Block[], instruction: number): Block {
  let low = 0;
  for (let high = blocks.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (blocks[middle].end <= instruction) low = middle + 1;
    else high = middle;
  }
  return blocks[low];
}
