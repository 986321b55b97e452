// A function's body: block labels, the lists that follow them, instructions and bundles.
import { type Block, Builder, CERTAIN, InstrFlag, type Position, type Reg } from '@gisel/core';
import { annotationsOf, guessSuccessors } from '@gisel/core/target';
import { attachFrameEffect } from './cfi.js';
import { readInstr } from './instr.js';
import { readAlignment } from './literals.js';
import { readPhysical } from './registers.js';
import type { Scanner } from './scanner.js';
import type { FunctionScope } from './scope.js';

/** Attributes that are only kept, each with what must follow it. */
const KEPT_ATTRIBUTES: Readonly<Record<string, RegExp | undefined>> = {
  'machine-block-address-taken': undefined,
  'landing-pad': undefined,
  'inlineasm-br-indirect-target': undefined,
  'ehfunclet-entry': undefined,
  'ehscope-entry': undefined,
  bbsections: /\w+/y,
  bb_id: /\d+(?: \d+)?/y,
  'call-frame-size': /\d+/y,
};

interface Edge {
  readonly to: Block;
  readonly weight: number;
}

export function readBody(scope: FunctionScope, scanner: Scanner): void {
  const listed = new Map<Block, Edge[]>();
  let builder: Builder | undefined;
  let openBundle: Position | undefined;
  const requireBundleClosed = (): void => {
    if (openBundle !== undefined) throw scanner.error('this bundle is never closed', openBundle);
  };

  while (scanner.nextLine()) {
    if (scanner.sees('bb.')) {
      requireBundleClosed();
      const block = readLabel(scope, scanner);
      builder = (builder ?? new Builder(scope.fn)).at(block);
    } else if (!builder) throw scanner.expected("the label of a block, as 'bb.0:'");
    else if (!builder.block.first && scanner.acceptWord('liveins')) readLiveIns(scope, scanner, builder.block);
    else if (!builder.block.first && scanner.acceptWord('successors')) {
      const edges = listed.get(builder.block) ?? [];
      listed.set(builder.block, edges);
      readList(scanner, () => edges.push(readEdge(scope, scanner)));
    } else if (openBundle !== undefined && scanner.accept('}')) openBundle = undefined;
    else {
      if (scanner.sees('liveins:') || scanner.sees('successors:')) {
        throw scanner.error('this list must come before the instructions of its block');
      }
      const mi = readInstr(scope, scanner, builder);
      if (openBundle !== undefined) mi.flags |= InstrFlag.Bundled;
      attachFrameEffect(mi);
      if (scanner.next === '{') {
        requireBundleClosed();
        openBundle = scanner.position;
        scanner.expect('{');
      }
      // The next instruction of a bundle, or its end, may be on the same line.
      if (openBundle !== undefined) continue;
    }
    if (!scanner.atLineEnd) throw scanner.expected('the end of the line');
  }
  requireBundleClosed();
  scope.requireBlocksDefined();
  scope.fn.renumberBlocks();
  for (let block = scope.fn.firstBlock; block; block = block.next) addEdges(block, listed.get(block));
}

/** Weights are scaled to add up to certainty. Without any, the edges are equally likely. */
function addEdges(block: Block, edges: readonly Edge[] | undefined): void {
  if (!edges) {
    const guessed = guessSuccessors(block);
    for (const to of guessed) block.addSuccessor(to, Math.floor(CERTAIN / guessed.length));
    return;
  }
  const total = edges.reduce((sum, { weight }) => sum + weight, 0);
  for (const { to, weight } of edges) {
    block.addSuccessor(to, Math.round(total === 0 ? CERTAIN / edges.length : (weight * CERTAIN) / total));
  }
}

function readLabel(scope: FunctionScope, scanner: Scanner): Block {
  const { position } = scanner;
  scanner.acceptPrefix('bb.');
  const block = scope.defineBlock(scanner.unsigned("the block's number"), position);
  if (scanner.acceptPrefix('.')) block.name = scope.outer.readBlockName(scanner, scope.fn.symbol);
  if (scanner.accept('(')) scanner.listUntilClose(() => readAttribute(scope, scanner, block));
  scanner.expect(':');
  return block;
}

function readAttribute({ outer, fn }: FunctionScope, scanner: Scanner, block: Block): void {
  if (scanner.acceptPrefix('%ir-block.')) block.name = outer.readBlockName(scanner, fn.symbol);
  else if (scanner.acceptWord('align')) block.align = readAlignment(scanner);
  else if (scanner.acceptWord('ir-block-address-taken')) block.address = outer.readBlockAddress(scanner, fn.symbol);
  else {
    const word = scanner.peekWord();
    if (!Object.hasOwn(KEPT_ATTRIBUTES, word)) throw scanner.expected('an attribute of a block');
    scanner.accept(word);
    const argument = KEPT_ATTRIBUTES[word];
    const text = argument ? `${word} ${scanner.match(argument, `the value of '${word}'`)[0]}` : word;
    const { blockAttributes } = annotationsOf(fn);
    blockAttributes.set(block, [...(blockAttributes.get(block) ?? []), text]);
  }
}

function readList(scanner: Scanner, readItem: () => void): void {
  scanner.expect(':');
  if (scanner.atLineEnd) return;
  do readItem();
  while (scanner.accept(','));
}

function readEdge(scope: FunctionScope, scanner: Scanner): Edge {
  const to = scope.readBlock(scanner);
  if (!scanner.accept('(')) return { to, weight: 0 };
  const { position } = scanner;
  const weight = Number(scanner.integer());
  if (weight < 0 || weight >= 2 ** 32) throw scanner.error('a weight is an unsigned number of 32 bits', position);
  scanner.expect(')');
  return { to, weight };
}

function readLiveIns(scope: FunctionScope, scanner: Scanner, block: Block): void {
  readList(scanner, () => {
    const reg = readPhysical(scope, scanner);
    block.liveIns.push(reg);
    if (!scanner.accept(':')) return;
    const { liveLanes } = annotationsOf(scope.fn);
    liveLanes.set(block, (liveLanes.get(block) ?? new Map<Reg, bigint>()).set(reg, scanner.integer()));
  });
}
