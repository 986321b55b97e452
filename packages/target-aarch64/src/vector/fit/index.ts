// Type legalization for vectors: splits, pads and widens them to the native ones. Generic code goes in, and comes out.
//
// The legalizer works upwards and pads by taking a vector apart into scalars. Going downwards, each operation finds its
// sources in registers already, and a mask can keep the width of the comparison that made it. What has no fitting here
// is left to the legalizer, which goes lane by lane, and scalars cross between the two.
import { Builder, G, type Instr, type LLT, type MachineFunction, type Opcode, type Pass, type Reg } from '@gisel/core';
import { ControlFlow, hasVectors, laneBitsOf, lazy, partCount, times } from '@gisel/core/target';
import { isNative } from '../types.js';
import { arithmeticFittings } from './arithmetic.js';
import { conversionFittings } from './conversions.js';
import { defineAs, laneFittings, scalarAt, unmerged } from './lanes.js';
import { memoryFittings } from './memory.js';
import { type Fitting, type Parts, type Selection, Values, canFit, partType } from './values.js';

const fittings = lazy(
  () => new Map<Opcode, Fitting>([...laneFittings, ...memoryFittings, ...arithmeticFittings(), ...conversionFittings]),
);

function vectorsIn(mi: Instr): LLT[] {
  const types = mi.opcode.isDebug ? [] : mi.regs(0).map((reg) => mi.fn.regs.typeIf(reg));
  return types.filter((type): type is LLT => type?.isVector === true);
}

/** Spare lanes may raise exceptions, and so may NEON's comparisons where others do not. */
const raisesExceptions = ({ id }: Opcode): boolean =>
  id >= G.FADD.id ? id <= G.FTANH.id : id >= G.FPEXT.id && id <= G.UITOFP.id;

class VectorFitting {
  private readonly v: Values;
  /** Those whose vectors have parts now. They stay to the end, to mark the place of parts that are built on demand. */
  private readonly replaced: Instr[] = [];
  private readonly phis = new Map<Instr, Instr[]>();

  constructor(private readonly fn: MachineFunction) {
    this.v = new Values(new Builder(fn));
  }

  run(): void {
    const all: Instr[] = [];
    for (const block of ControlFlow.of(this.fn).reversePostOrder)
      for (let mi = block.first; mi; mi = mi.next) if (vectorsIn(mi).length > 0) all.push(mi);
    for (const mi of all) if (vectorsIn(mi).every(canFit)) this.visit(mi);
    for (const [phi, parts] of this.phis) this.finishPhi(phi, parts);
    this.dropOriginals();
  }

  private visit(mi: Instr): void {
    const { v, fn } = this;
    v.b.before(mi);
    if (mi.opcode === G.UNMERGE_VALUES) this.define(mi, unmerged(v, mi));
    else if (mi.opcode === G.PHI) this.startPhi(mi);
    else if (mi.opcode === G.COPY) {
      const isPlain = mi.regs(0).every((reg) => fn.regs.typeIf(reg) && !fn.regs.regClass(reg));
      if (isPlain && mi.type(0) === mi.type(1)) this.define(mi, [v.parts(mi.reg(1))]);
    } else if (!fn.isStrictFloat || !raisesExceptions(mi.opcode)) {
      const result = fittings().get(mi.opcode)?.(v, mi);
      if (result === true) mi.erase();
      else if (result) this.define(mi, [result]);
    }
  }

  private define(mi: Instr, results: readonly (Parts | Selection)[] | undefined): void {
    const { v } = this;
    if (!results) return;
    const type = mi.type(0);
    results.forEach((value, i) => {
      const reg = mi.reg(i);
      if (!type.isVector) {
        if (v.regs.useCount(reg) > 0) defineAs(v, reg, (value as Selection).picks[0]);
      } else if (isNative(type)) this.forward(reg, 'picks' in value ? v.gather(value) : value);
      else v.set(reg, value);
    });
    if (type.isVector && !isNative(type)) this.replaced.push(mi);
    else mi.erase();
  }

  private forward(reg: Reg, parts: Parts): void {
    const [{ v }, [part]] = [this, parts.regs];
    if (v.regs.canReplace(reg, part)) v.regs.replaceUses(reg, part);
    else v.b.copy(reg, part);
    if (parts.extension) v.set(part, parts);
  }

  private startPhi(phi: Instr): void {
    const { v } = this;
    if (isNative(phi.type(0))) return;
    const [{ lanes }, bits] = [phi.type(0), laneBitsOf(phi.type(0))];
    const parts = times(partCount(lanes, bits), () => v.b.insert(G.PHI, [partType(lanes, bits)]));
    this.phis.set(phi, parts);
    this.define(phi, [{ lanes, bits, regs: parts.map((part) => part.reg(0)) }]);
  }

  private finishPhi(phi: Instr, parts: readonly Instr[]): void {
    const { v } = this;
    // A block that is named twice must bring the same register twice.
    const incoming = new Map<number, Parts>();
    for (let i = 1; i < phi.numOperands; i += 2) {
      const block = phi.object(i + 1, 'block');
      v.b.before(phi).at(block, block.firstTerminator);
      const value = incoming.get(block.id) ?? v.parts(phi.reg(i), laneBitsOf(phi.type(0)));
      incoming.set(block.id, value);
      parts.forEach((part, n) => part.addReg(value.regs[n]).addObject(block));
    }
  }

  /** A vector that something still reads is made again, from its lanes. */
  private dropOriginals(): void {
    const { v, replaced } = this;
    const going = new Set(replaced);
    for (const mi of replaced) {
      for (const vector of mi.regs(0, mi.numDefs)) {
        if (v.regs.users(vector).every((user) => going.has(user))) continue;
        v.b.after(mi);
        v.b.merge(
          vector,
          v.picks(vector).map((lane) => scalarAt(v, mi.type(0).element, lane)),
        );
      }
    }
    for (const mi of replaced) mi.erase();
  }
}

export const fitVectors: Pass = {
  name: 'aarch64-fit-vectors',
  run(fn) {
    if (hasVectors(fn)) new VectorFitting(fn).run();
  },
};
