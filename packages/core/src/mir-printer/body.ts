// Blocks and whole bodies as MIR text, with its rules for the successors that need not be written.
import { type Block, CERTAIN } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import { InstrFlag } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { annotationsOf } from './annotations.js';
import { formatFrameEffects, formatInstr } from './instr.js';
import { formatLocalName, hex, nameSuffix, upperHex } from './literals.js';
import { formatReg } from './operands.js';

export interface BodyFormat {
  /** Leaves out the successors and probabilities that a reader would guess. */
  readonly simplify?: boolean;
  /** Goes before every line. */
  readonly indent?: string;
}

/** Every block, with an empty line between two. Each line ends in a newline. */
export function formatBody(fn: MachineFunction, format: BodyFormat = {}): string {
  let text = '';
  for (let block = fn.firstBlock; block; block = block.next) {
    text += (block.prev ? `${format.indent ?? ''}\n` : '') + formatBlock(block, format);
  }
  return text;
}

function formatBlock(block: Block, { simplify = false, indent = '' }: BodyFormat): string {
  const inner = `${indent}  `;
  let edges = '';
  const successors = formatSuccessors(block, simplify);
  if (successors !== undefined) edges += `${inner}successors:${successors}\n`;
  if (block.liveIns.length > 0) {
    edges += `${inner}liveins: ${block.liveIns.map((reg) => formatLiveIn(block, reg)).join(', ')}\n`;
  }
  let text = `${indent}${formatLabel(block)}:\n${edges}`;
  if (edges !== '' && block.first) text += `${indent}\n`;
  for (let mi = block.first; mi; mi = mi.next) {
    const continues = mi.next?.has(InstrFlag.Bundled) ?? false;
    const isBundled = mi.has(InstrFlag.Bundled);
    text += isBundled ? `${inner}  ${formatInstr(mi)}\n` : `${inner}${formatInstr(mi)}${continues ? ' {\n' : '\n'}`;
    for (const effect of formatFrameEffects(mi)) text += `${inner}${isBundled || continues ? '  ' : ''}${effect}\n`;
    if (isBundled && !continues) text += `${inner}}\n`;
  }
  return text;
}

function formatLabel(block: Block): string {
  const { id, name, address, align } = block;
  const suffix = name === undefined ? '' : nameSuffix(name);
  const kept = annotationsOf(block.fn).blockAttributes.get(block) ?? [];
  const precedesAddress = (word: string): boolean => word === 'machine-block-address-taken';
  const followsAlign = (word: string): boolean => word.includes(' ');
  const attributes = [
    name !== undefined && suffix === '' && `%ir-block.${formatLocalName(name)}`,
    ...kept.filter(precedesAddress),
    address !== undefined && `ir-block-address-taken %ir-block.${formatLocalName(address.name)}`,
    ...kept.filter((word) => !precedesAddress(word) && !followsAlign(word)),
    align > 1 && `align ${align}`,
    ...kept.filter(followsAlign),
  ].filter(Boolean);
  return `bb.${id}${suffix}${attributes.length > 0 ? ` (${attributes.join(', ')})` : ''}`;
}

function formatLiveIn(block: Block, reg: Reg): string {
  const lanes = annotationsOf(block.fn).liveLanes.get(block)?.get(reg);
  return formatReg(block.fn, reg) + (lanes === undefined ? '' : `:0x${upperHex(lanes, 16)}`);
}

/** Undefined if the line is left out. */
function formatSuccessors(block: Block, simplify: boolean): string | undefined {
  const { successors, probabilities } = block;
  const count = successors.length;
  const known = probabilities.filter((probability) => probability !== undefined);
  const rest = Math.max(0, CERTAIN - known.reduce((sum, probability) => sum + probability, 0));
  const share = known.length === 0 ? Math.round(CERTAIN / count) : Math.floor(rest / (count - known.length));
  const showOdds = !simplify || (count > 1 && known.some((probability) => probability !== Math.floor(CERTAIN / count)));
  if (count === 0 || !showOdds) {
    const guessed = guessSuccessors(block);
    if (guessed.length === count && guessed.every((successor, i) => successor === successors[i])) return undefined;
  }
  return successors
    .map(({ id }, i) => (showOdds ? ` %bb.${id}(0x${hex(probabilities[i] ?? share, 8)})` : ` %bb.${id}`))
    .join(',');
}

/** The successors of a block that lists none: the blocks that it names, then the next one if control can reach it. */
export function guessSuccessors(block: Block): Block[] {
  const found = new Set<Block>();
  let fallsThrough = true;
  for (let mi = block.first; mi; mi = mi.next) {
    const { isPhi, isDebug, isBarrier } = mi.opcode;
    if (mi.has(InstrFlag.Bundled)) fallsThrough &&= !isBarrier;
    else if (!isDebug) {
      fallsThrough = !isBarrier;
      for (let i = 0; !isPhi && i < mi.numOperands; i++) {
        const named = mi.objectIf(i, 'block') ?? mi.objectIf(i, 'symbol')?.symbol;
        if (named?.kind === 'block') found.add(named);
      }
    }
  }
  if (fallsThrough && block.next) found.add(block.next);
  return [...found];
}
