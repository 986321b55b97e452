// Encodings that are malformed, and pairs that a processor could not tell apart.
import type { Opcode, Subtarget } from '@gisel/core';
import type { Field, FixedBits } from '@gisel/core/target';
import type { Fault } from './finding.js';

/** Longer instructions are not compared. */
const MASK_BITS = 32;

const hex = (bits: number): string => `0x${(bits >>> 0).toString(16)}`;

const lengthOf = (fields: readonly Field[]): number => fields.reduce((sum, [width]) => sum + width, 0);

function flawOf(opcode: Opcode, fields: readonly Field[]): string | undefined {
  for (const [width, value] of fields) {
    if (typeof value === 'number' && value >= 2 ** width) return `${hex(value)} does not fit in ${width} bits`;
    if (typeof value === 'string' && opcode.operandIndex(value) < 0) return `it has no operand '${value}'`;
  }
  const total = lengthOf(fields);
  return total % 8 === 0 ? undefined : `its fields make ${total} bits, which are no whole bytes`;
}

interface Entry extends FixedBits {
  /** The bits that code works out, or that repeat others. Nothing can be said of an instruction that they might tell this one from. */
  readonly computed?: number;
}

function fixedBitsOf(name: string, fields: readonly Field[]): Entry {
  let [mask, bits, computed] = [0, 0, 0];
  for (const [i, [width, value, lowBit]] of fields.entries()) {
    const repeats =
      typeof value === 'string' && fields.findIndex((field) => field[1] === value && field[2] === lowBit) < i;
    mask = mask * 2 ** width + (typeof value === 'number' ? 2 ** width - 1 : 0);
    bits = bits * 2 ** width + (typeof value === 'number' ? value : 0);
    computed = computed * 2 ** width + (typeof value === 'function' || repeats ? 2 ** width - 1 : 0);
  }
  const length = lengthOf(fields);
  return { name, mask, bits, computed, format: length === MASK_BITS ? undefined : `${length}-bit` };
}

/** One that fixes all the bits of another, and more, is a special case of it, as a move is of an addition. */
function clash(a: Entry, b: Entry): boolean {
  const common = a.mask & b.mask;
  if (((a.bits ^ b.bits) & common) !== 0 || a.name === b.name || a.format !== b.format) return false;
  if ((a.computed ?? 0) !== (b.computed ?? 0)) return false;
  return (common === (a.mask | 0)) === (common === (b.mask | 0));
}

export function checkEncodings(subtarget: Subtarget): Fault[] {
  const { instructions, checking } = subtarget.machine.target;
  const faults: Fault[] = [];
  const all: Entry[] = [...(checking?.encodings?.(subtarget) ?? [])];
  for (const opcode of instructions.opcodes) {
    const row = instructions.row(opcode);
    if (typeof row?.encoding !== 'object' || row.requires?.(subtarget) === false) continue;
    const flaw = flawOf(opcode, row.encoding);
    if (flaw) faults.push({ kind: 'encoding', subject: opcode.name, detail: flaw, advice: "mend its row's encoding" });
    else if (lengthOf(row.encoding) <= MASK_BITS)
      all.push(fixedBitsOf(row.syntax?.split(/\s/)[0] ?? opcode.name, row.encoding));
  }
  all.forEach((entry, i) => {
    const earlier = all.find((other, j) => j < i && clash(entry, other));
    if (!earlier) return;
    const detail = `${earlier.name} also matches ${earlier.format === undefined ? '' : `${earlier.format} `}${hex(entry.bits | earlier.bits)}`;
    const advice = 'correct the bits of one, or say which processors have each';
    faults.push({ kind: 'encoding', subject: entry.name, detail, advice });
  });
  return faults;
}
