// Selects vector operations, ahead of the legalizer.
//
// SSE has one size of register and an irregular set of instructions, and the best code for an operation depends on what
// its sources are: constants, extensions, masks of some width. The legalizer would have taken all that apart. So this
// pass goes down the function, gives each vector a list of registers, and builds machine instructions on those. The
// generic instructions stay until the end, for later ones to look at. What has no lowering is left to the legalizer,
// which goes lane by lane, and scalars cross between the two.
import { Builder, G, type Instr, type MachineFunction, type Opcode, type Pass, type Reg } from '@gisel/core';
import { ControlFlow, hasVectors, isMask, laneBitsOf, lazy, partCount, times } from '@gisel/core/target';
import { arithmeticLowerings } from './arithmetic.js';
import { conversionLowerings } from './conversions.js';
import { fillsRegister, v2s64 } from './legalize.js';
import { conditionLowerings, maskLowerings } from './masks.js';
import { laneLowerings, moveLowerings } from './moves.js';
import { shiftLowerings } from './shifts.js';
import { type Lowering, Vectors, isOpaque, isPackable } from './values.js';

const tables = lazy((): Record<'numbers' | 'masks', Map<Opcode, Lowering>> => {
  const shared = [...laneLowerings, ...conditionLowerings];
  return {
    numbers: new Map([...shared, ...moveLowerings, ...arithmeticLowerings, ...shiftLowerings, ...conversionLowerings]),
    masks: new Map([...shared, ...maskLowerings]),
  };
});

function touchesVector(mi: Instr): boolean {
  const { regs } = mi.fn;
  for (let i = 0; i < mi.numOperands; i++) if (regs.typeIf(mi.reg(i))?.isVector) return !mi.opcode.isDebug;
  return false;
}

class VectorLowering {
  private readonly v: Vectors;
  /** Those whose vectors are in registers now. */
  private readonly replaced: Instr[] = [];
  private readonly phis = new Map<Instr, Instr[]>();

  constructor(private readonly fn: MachineFunction) {
    this.v = new Vectors(new Builder(fn));
  }

  run(): void {
    const all: Instr[] = [];
    for (const block of ControlFlow.of(this.fn).reversePostOrder) {
      for (let mi = block.first; mi; mi = mi.next) if (touchesVector(mi)) all.push(mi);
    }
    for (const mi of all) this.visit(mi);
    for (const [phi, parts] of this.phis) this.finishPhi(phi, parts);
    this.dropOriginals();
  }

  private visit(mi: Instr): void {
    const { v, fn } = this;
    v.b.before(mi);
    const types = mi.regs(0).flatMap((reg) => fn.regs.typeIf(reg) ?? []);
    const vectors = types.filter(({ isVector }) => isVector);
    const isPlainCopy = mi.opcode === G.COPY && types.length === 2 && mi.regs(0).every((reg) => !fn.regs.regClass(reg));
    if (isOpaque(mi) && !isPlainCopy) this.passWhole(mi);
    else if (!vectors.every(isPackable)) return;
    else if (mi.opcode === G.PHI) this.startPhi(mi);
    else {
      const lower = tables()[vectors.some(isMask) ? 'masks' : 'numbers'].get(mi.opcode);
      const result = isPlainCopy ? v.packed(mi.reg(1)) : lower?.(v, mi);
      if (typeof result === 'object') v.values.set(mi.reg(0), result);
      if (result && mi.numDefs > 0 && mi.type(0).isVector) this.replaced.push(mi);
      else if (result) mi.erase();
    }
  }

  private passWhole(mi: Instr): void {
    const { v, fn } = this;
    for (let i = 0; i < mi.numOperands; i++) {
      const type = mi.isUse(i) && !fn.regs.regClass(mi.reg(i)) ? fn.regs.typeIf(mi.reg(i)) : undefined;
      if (type && fillsRegister(type)) mi.setReg(i, v.toWhole(type, v.packed(mi.reg(i)).parts[0]));
    }
  }

  private startPhi(phi: Instr): void {
    const { v } = this;
    const bits = laneBitsOf(phi.type(0));
    const parts = times(partCount(phi.type(0).lanes, bits), () => v.b.insert(G.PHI, [v2s64]));
    v.b.after(phi);
    v.values.set(phi.reg(0), { bits, parts: parts.map((part) => v.fromWhole(part.reg(0))) });
    this.phis.set(phi, parts);
    this.replaced.push(phi);
  }

  private finishPhi(phi: Instr, parts: readonly Instr[]): void {
    const { v } = this;
    // A block that is named twice must bring the same register twice.
    const incoming = new Map<number, Reg[]>();
    for (let i = 1; i < phi.numOperands; i += 2) {
      const block = phi.object(i + 1, 'block');
      v.b.before(phi).at(block, block.firstTerminator);
      const values =
        incoming.get(block.id) ??
        v.plain(phi.reg(i), laneBitsOf(phi.type(0))).parts.map((part) => v.toWhole(v2s64, part));
      incoming.set(block.id, values);
      parts.forEach((part, n) => part.addReg(values[n]).addObject(block));
    }
  }

  /** A vector that something still reads is made again, from its lanes. */
  private dropOriginals(): void {
    const { v, replaced } = this;
    const { regs } = this.fn;
    const going = new Set(replaced);
    for (const mi of replaced) {
      for (const vector of mi.regs(0, mi.numDefs)) {
        if (regs.users(vector).every((user) => going.has(user))) continue;
        const { element, lanes } = regs.type(vector);
        const scalars = times(lanes, () => regs.create(element));
        if (mi.opcode === G.PHI) v.b.after(regs.def(v.packed(vector).parts.at(-1) as Reg) as Instr);
        else v.b.before(mi);
        v.extractLanes(scalars, vector, 0);
        v.b.merge(vector, scalars);
      }
    }
    for (const mi of replaced) mi.erase();
  }
}

export const lowerVectors: Pass = {
  name: 'x86-lower-vectors',
  run(fn) {
    if (hasVectors(fn)) new VectorLowering(fn).run();
  },
};
