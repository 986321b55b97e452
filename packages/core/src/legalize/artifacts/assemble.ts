// The last resort for artifacts, which makes every width and shape of value legalizable.
// It requires that all other instructions be legal. Each stuck artifact is then a run of slices of legal values, found
// by cutting and joining lists; only results that a register can hold are computed, with shifts and masks of words.
import type { Rewriter } from '../../contracts/rewriter.js';
import {
  eraseWithDeadSources,
  isArtifact,
  isCast,
  isMerge,
  isTransparent,
  lastReg,
  originOf,
} from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import { NO_REG, type Reg, isVirtual } from '../../ir/register.js';
import { isTriviallyDead } from '../../ir/virtual-registers.js';
import { times } from '../../support/lists.js';
import { alignUp, allOnes } from '../../support/math.js';
import { StackSlot } from '../ops/stack-slot.js';
import { gather, partsOf } from '../parts.js';

/** `bits` bits of a word, from bit `from` up. Without a word, they are zeros. */
interface Slice {
  readonly word: Reg;
  readonly from: number;
  readonly bits: number;
}

/** A cast of a vector works on each lane, and so is no run of slices. */
const movesBits = (mi: Instr): boolean => isArtifact(mi.opcode) && !(isCast(mi.opcode) && mi.type(0).isVector);

const zeros = (bits: number): Slice => ({ word: NO_REG, from: 0, bits });

/** Returns whether it made any progress. */
export function assemble(b: Rewriter, stuck: readonly Instr[], word: LLT): boolean {
  return new Assembler(b, stuck, word).run();
}

class Assembler {
  private readonly pending: Set<Instr>;
  private readonly slices = new Map<Reg, Slice[]>();
  private readonly replacements = new Map<Reg, Reg>();

  constructor(
    private readonly b: Rewriter,
    private readonly stuck: readonly Instr[],
    private readonly word: LLT,
  ) {
    this.pending = new Set(stuck.filter(movesBits));
    const { regs } = b.fn;
    // A legal artifact may still give or take a value that no register holds.
    for (const mi of this.pending) {
      for (const source of mi.regs(mi.numDefs)) {
        const def = regs.def(originOf(regs, source));
        if (def && movesBits(def) && !this.isHeld(def.type(0))) this.pending.add(def);
      }
      if (this.isHeld(mi.type(0))) continue;
      const values = mi.regs(0, mi.numDefs);
      for (const value of values) {
        for (const user of regs.users(value)) {
          if (movesBits(user)) this.pending.add(user);
          else if (isTransparent(user.opcode) && isVirtual(user.reg(0))) values.push(user.reg(0));
        }
      }
    }
  }

  run(): boolean {
    const { regs } = this.b.fn;
    const all = [...this.pending];
    const stack = all.slice();
    for (let mi; (mi = stack.at(-1));) {
      const height = stack.length;
      for (let i = 0; this.pending.has(mi) && i < mi.numOperands; i++) {
        const def = mi.isUse(i) && regs.def(originOf(regs, mi.reg(i)));
        if (def && this.pending.has(def)) stack.push(def);
      }
      if (stack.length > height) continue;
      stack.pop();
      if (this.pending.delete(mi)) this.visit(mi);
    }
    for (const [result, value] of this.replacements) regs.replaceUses(result, value);
    for (const mi of all) eraseIfUnused(mi);
    return this.replacements.size > 0 || this.stuck.some((mi) => mi.erased);
  }

  private isHeld(type: LLT): boolean {
    return type.isPointer || this.b.legality.isLegal(G.IMPLICIT_DEF, [type]);
  }

  private visit(mi: Instr): void {
    const { b } = this;
    const all = this.resultOf(mi);
    const type = mi.type(0);
    const isHeld = this.isHeld(type);
    b.before(mi);
    mi.regs(0, mi.numDefs).forEach((result, i) => {
      const slices = within(all, i * type.bits, type.bits);
      this.slices.set(result, slices);
      if (isHeld && b.fn.regs.useCount(result) > 0) this.replacements.set(result, this.compute(type, slices));
    });
  }

  /** The bits of all results of `mi`. Any beyond those are ignored. */
  private resultOf(mi: Instr): Slice[] {
    const { opcode } = mi;
    if (isMerge(opcode)) return mi.regs(1).flatMap((reg) => this.slicesOf(reg));
    if (opcode === G.UNMERGE_VALUES) return this.slicesOf(lastReg(mi));
    const source = this.slicesOf(mi.reg(1));
    const { bits } = mi.type(0);
    if (opcode === G.TRUNC) return source;
    if (opcode === G.EXTRACT) return within(source, mi.imm(2), bits);
    if (opcode === G.INSERT) {
      const end = mi.imm(3) + mi.type(2).bits;
      return [...within(source, 0, mi.imm(3)), ...this.slicesOf(mi.reg(2)), ...within(source, end, bits - end)];
    }
    const top = source[source.length - 1];
    if (opcode !== G.SEXT || top.word === NO_REG) return [...source, zeros(bits)];
    this.b.before(mi);
    const raised = this.shifted(G.SHL, top.word, this.word.bits - top.from - top.bits);
    const sign = this.whole(this.b.withConstant(G.ASHR, raised, this.word.bits - 1));
    return [...source, ...times(Math.ceil(bits / this.word.bits), () => sign)];
  }

  private slicesOf(reg: Reg): Slice[] {
    const { b } = this;
    const origin = originOf(b.fn.regs, reg);
    let slices = this.slices.get(origin);
    if (!slices) {
      const def = b.fn.regs.def(origin);
      if (def) b.after(def);
      this.slices.set(origin, (slices = this.takeApart(origin)));
    }
    return slices;
  }

  /** The type of the words of a vector, if registers can go between the two. Other vectors go through memory. */
  private wordsOf(vector: LLT): LLT | undefined {
    const { b, word } = this;
    if (!vector.isVector || vector.bits % word.bits !== 0) return undefined;
    const words = word.withLanes(vector.bits / word.bits);
    const areApart = words === word || b.legality.isLegal(G.UNMERGE_VALUES, [word, words]);
    return areApart && !b.isBigEndian && b.legality.isLegal(G.BITCAST, [words, vector]) ? words : undefined;
  }

  /** The words of a legal value. */
  private takeApart(value: Reg): Slice[] {
    const { b, word } = this;
    const type = b.typeOf(value);
    const words = this.wordsOf(type);
    if (words)
      return partsOf(b, type === words ? value : b.reinterpret(words, value), word).map((each) => this.whole(each));
    if (type.isVector) {
      const slot = new StackSlot(b, type).store(value);
      const lane = type.elementBits < word.bits ? word : type.element;
      const lanes = times(type.lanes, (i) => slot.load(lane, i * type.element.bytes, type.element));
      return lanes.flatMap((each) => within(this.takeApart(each), 0, type.elementBits));
    }
    if (type.isPointer) return this.takeApart(b.cast(LLT.scalar(type.bits), value));
    const rounded = LLT.scalar(alignUp(type.bits, word.bits));
    const parts = partsOf(b, rounded === type ? value : b.anyext(rounded, value), word);
    return within(
      parts.map((each) => this.whole(each)),
      0,
      type.bits,
    );
  }

  private compute(type: LLT, slices: readonly Slice[]): Reg {
    const { b, word } = this;
    if (type.isPointer) return b.cast(type, this.compute(LLT.scalar(type.bits), slices));
    const asWords = this.wordsOf(type);
    if (asWords) {
      const parts = times(asWords.lanes, (i) => this.computeWord(within(slices, i * word.bits, word.bits)));
      return b.reinterpret(type, gather(b, asWords, parts));
    }
    if (type.isVector) {
      const slot = new StackSlot(b, type);
      const lane = type.elementBits < word.bits ? word : type.element;
      for (let i = 0; i < type.lanes; i++) {
        const value = this.compute(lane, within(slices, i * type.elementBits, type.elementBits));
        slot.store(value, i * type.element.bytes, type.element);
      }
      return slot.load(type);
    }
    const words = times(Math.ceil(type.bits / word.bits), (i) =>
      this.computeWord(within(slices, i * word.bits, word.bits)),
    );
    const value = words.length === 1 ? words[0] : b.merge(LLT.scalar(words.length * word.bits), words);
    return type.bits % word.bits === 0 ? value : b.trunc(type, value);
  }

  private computeWord(slices: readonly Slice[]): Reg {
    const { b, word } = this;
    let result: Reg | undefined;
    let at = 0;
    for (const { word: source, from, bits } of slices) {
      if (source !== NO_REG) {
        let field = this.shifted(G.LSHR, source, from);
        // Bits above the slice need no mask if either shift pushes them out.
        if (from + bits < word.bits && at + bits < word.bits) field = b.withConstant(G.AND, field, allOnes(bits));
        field = this.shifted(G.SHL, field, at);
        result = result === undefined ? field : b.or(word, result, field);
      }
      at += bits;
    }
    return result ?? b.constant(word, 0);
  }

  private shifted(opcode: typeof G.SHL, value: Reg, amount: number): Reg {
    return amount === 0 ? value : this.b.withConstant(opcode, value, amount);
  }

  private whole(word: Reg): Slice {
    return { word, from: 0, bits: this.word.bits };
  }
}

/** Copies and legal casts are on no worklist, so dead ones may be all that keeps an artifact alive. */
function eraseIfUnused(artifact: Instr): void {
  const { regs } = artifact.fn;
  const family = [artifact];
  for (const mi of family) {
    const results = mi.regs(0, mi.numDefs).filter(isVirtual);
    for (const user of results.flatMap((reg) => regs.users(reg))) {
      if (isTransparent(user.opcode) || isCast(user.opcode)) family.push(user);
    }
  }
  for (const mi of family) if (!mi.erased && isTriviallyDead(mi)) eraseWithDeadSources(mi);
}

/** `count` bits from `start` up, with neighbouring slices of one word made one again. */
function within(slices: readonly Slice[], start: number, count: number): Slice[] {
  const found: Slice[] = [];
  let at = 0;
  for (const { word, from, bits } of slices) {
    const skipped = Math.max(start - at, 0);
    const taken = Math.min(start + count - at, bits) - skipped;
    at += bits;
    if (taken <= 0) continue;
    const last = found.at(-1);
    if (last?.word === word && last.from + last.bits === from + skipped) {
      found[found.length - 1] = { word, from: last.from, bits: last.bits + taken };
    } else found.push({ word, from: from + skipped, bits: taken });
  }
  return found;
}
