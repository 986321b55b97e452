// Finds where a constant goes in selected code, though the rules that put it there are opaque. The operation is compiled
// with two unrelated values of one sign. If the two results differ only in immediates that moved with the constant, then
// the code takes it as it comes, and is right for any value that those operands declare that they can hold. A rule for
// special values, such as powers of two, is merely missed.
import type { FrameObject } from '../ir/frame.js';
import type { Instr } from '../ir/instr.js';
import type { SymbolRef } from '../ir/operand.js';
import { Folds, Mode, type Source, Unstampable } from './operation.js';
import { Filling, type Hole, type Limit } from './stencil.js';
import type { Trial } from './trial.js';

/** They fit in a signed byte. Offsets are aligned for any access, and the two pairs differ by different amounts. */
const INTEGERS = [43, 90];
const OFFSETS = [48, 80];

/** The number of a source in trial 0 or 1. */
export function probedNumber({ folds }: Source, mode: Mode, trial: number): number {
  const sign = mode === Mode.Negative ? -1 : mode === Mode.Positive || mode === Mode.FrameOffset ? 1 : 0;
  return sign * (folds === Folds.Integer ? INTEGERS : OFFSETS)[trial];
}

export class Immediates {
  readonly holes = new Map<Instr, Hole[]>();
  readonly limits: Limit[] = [];

  /** The numbers are by source. */
  compare(first: Trial, second: Trial, numbers: readonly number[], otherNumbers: readonly number[]): void {
    let other = second.body.first;
    for (let mi = first.body.first; mi; mi = mi.next, other = other.next) {
      if (other?.opcode !== mi.opcode || other.numOperands !== mi.numOperands) throw new Unstampable();
      for (let i = 0; i < mi.numOperands; i++) {
        if (isSame(mi, other, i)) continue;
        if (!mi.isImm(i) || !other.isImm(i)) throw new Unstampable();
        const change = other.imm(i) - mi.imm(i);
        const source = numbers.findIndex((number, at) => Math.abs(otherNumbers[at] - number) === Math.abs(change));
        if (source < 0) throw new Unstampable();
        this.add(mi, i, source, numbers[source], change / (otherNumbers[source] - numbers[source]));
      }
    }
    const isMissing = (number: number, source: number): boolean =>
      number !== 0 && !this.limits.some((limit) => limit.source === source);
    if (other ?? numbers.some(isMissing)) throw new Unstampable();
  }

  /** An immediate that changed its sign might be extended in another way. */
  private add(mi: Instr, operand: number, source: number, probed: number, scale: number): void {
    const { range, wraps } = mi.fn.machine.target.instructions.row(mi.opcode)?.operands.at(operand) ?? {};
    if (!range) throw new Unstampable();
    const value = mi.imm(operand) - (wraps && mi.imm(operand) > range.max ? range.max - range.min + 1 : 0);
    if (value < range.min || value > range.max) throw new Unstampable();
    const addend = value - scale * probed;
    const ends = value < 0 ? [range.min, -1] : [Math.max(0, range.min), range.max];
    const [min, max] = ends.map((end) => (end - addend) * scale).sort((a, b) => a - b);
    this.limits.push({ source, min, max, step: range.step ?? 1, phase: addend * scale });
    this.holes.set(mi, [...(this.holes.get(mi) ?? []), { filling: Filling.Immediate, operand, source, scale, addend }]);
  }
}

/** The two trials number their registers, blocks and objects alike. */
function isSame(a: Instr, b: Instr, i: number): boolean {
  if (a.sameOperand(i, b, i)) return true;
  if (a.kind(i) !== b.kind(i)) return false;
  if (a.kind(i) === 'block') return a.object(i, 'block').id === b.object(i, 'block').id;
  if (a.kind(i) === 'frame-object') return isSameObject(a.object(i, 'frame-object'), b.object(i, 'frame-object'));
  return a.kind(i) === 'symbol' && isSameConstant(a.object(i, 'symbol'), b.object(i, 'symbol'));
}

const isSameObject = (a: FrameObject, b: FrameObject): boolean =>
  a.index === b.index && a.isFixed === b.isFixed && a.size === b.size;

const isSameConstant = ({ symbol, offset }: SymbolRef, other: SymbolRef): boolean =>
  symbol.kind === 'pool-constant' &&
  other.symbol.kind === symbol.kind &&
  other.symbol.text === symbol.text &&
  other.offset === offset;
