// Accesses through descriptors. A descriptor, a sampler and the uniform offset must be in SGPRs, though a program may
// give each lane its own.
import { type Builder, G, type Instr, LLT, MemOperand, type Opcode, type Reg, s32 } from '@gisel/core';
import { type BankRowsFor, type RegBank, assignedBank } from '@gisel/core/target';
import { INVARIANT_LOAD } from '../address-spaces.js';
import { MAX_BUFFER_OFFSET } from '../buffer-resource.js';
import { imageOperation } from '../image-intrinsics.js';
import { AG } from '../instructions/generic.js';
import { constantOf, eachOperand, into, isScalar, sgpr, skipLocalCopies, vgpr } from './common.js';
import { waterfall } from './uniform.js';

/** The descriptor is followed by the index, the offset of each lane, and the uniform offset. */
function scalarsOfBuffer({ opcode }: Instr): number[] {
  const resource = opcode.operandIndex('resource');
  return [resource, resource + 3];
}

function scalarsOfImage(mi: Instr): number[] {
  const image = imageOperation(mi.intrinsic ?? '');
  if (!image) throw mi.fn.error(mi, `${mi.opcode.name} must name an image intrinsic`);
  return [image.resource, image.sampler]
    .filter((argument) => argument >= 0)
    .map((argument) => mi.numDefs + 1 + argument);
}

interface Offsets {
  readonly perLane: Reg;
  readonly uniform: Reg;
  readonly field: number;
}

/** Shares an offset out among the three that a buffer instruction adds. The field gets at most `limit`. */
function splitOffset(b: Builder, offset: Reg, limit: number): Offsets {
  const { regs } = b.fn;
  const isUniform = (reg: Reg): boolean => assignedBank(b.fn, reg) === sgpr;
  const zero = (bank: RegBank): Reg => into(b, bank).constant(s32, 0);
  const fits = (constant: number): boolean => constant >= 0 && constant <= limit;

  const whole = constantOf(b, offset);
  if (whole !== undefined && fits(whole)) return { perLane: zero(vgpr), uniform: zero(sgpr), field: whole };
  const sum = regs.def(skipLocalCopies(b, offset));
  if (sum?.opcode === G.ADD) {
    const [base, field] = [sum.reg(1), constantOf(b, sum.reg(2))];
    if (field !== undefined && fits(field))
      return isUniform(base)
        ? { perLane: zero(vgpr), uniform: base, field }
        : { perLane: base, uniform: zero(sgpr), field };
    // The range check sees the terms one by one, so a negative constant stays in the sum.
    const terms = sum.regs(1).map((term) => skipLocalCopies(b, term));
    const [uniform, perLane] = [terms.find(isUniform), terms.find((term) => !isUniform(term))];
    if ((field ?? 0) >= 0 && uniform !== undefined && perLane !== undefined) return { perLane, uniform, field: 0 };
  }
  return { perLane: isUniform(offset) ? into(b, vgpr).copy(s32, offset) : offset, uniform: zero(sgpr), field: 0 };
}

const WIDEST_LOAD = 16;

/** A scalar buffer load that is not uniform becomes vector ones, which share a waterfall loop if they need one. */
function loadPerLane(b: Builder, mi: Instr): void {
  const type = mi.type(0);
  const count = Math.ceil(type.bytes / WIDEST_LOAD);
  const piece = count === 1 ? type : type.isVector ? type.withLanes(type.lanes / count) : LLT.scalar(type.bits / count);
  const { perLane, uniform, field } = splitOffset(b, mi.reg(2), MAX_BUFFER_OFFSET - WIDEST_LOAD * (count - 1));
  const index = into(b, vgpr).constant(s32, 0);
  const access = new MemOperand({ flags: INVARIANT_LOAD, type: LLT.scalar(piece.bits), baseAlign: 4 });
  const loads = Array.from({ length: count }, (_, i) => {
    const operands = [mi.reg(1), index, perLane, uniform, field + WIDEST_LOAD * i, mi.imm(3), 0];
    return b.insert(AG.BUFFER_LOAD, [count === 1 ? mi.reg(0) : piece, ...operands]).setMemory(access);
  });
  const pieces = loads.map((load) => load.reg(0));
  if (count > 1) b.merge(mi.reg(0), pieces);
  mi.erase();
  waterfall(b, loads[0], [1], loads[0], loads[count - 1]);
  for (const load of loads) load.setReg(1, loads[0].reg(1));
}

export function bufferRows(on: BankRowsFor): void {
  const families: [RegExp, (mi: Instr) => number[]][] = [
    [/^T?BUFFER_/, scalarsOfBuffer],
    [/^INTRIN_IMAGE_/, scalarsOfImage],
  ];
  for (const [pattern, scalarsOf] of families) {
    const opcodes = Object.entries<Opcode>(AG).flatMap(([name, opcode]) => (pattern.test(name) ? opcode : []));
    on(...opcodes).map(
      (mi) => {
        const scalars = scalarsOf(mi);
        return eachOperand(mi, (i) => (scalars.includes(i) ? undefined : vgpr));
      },
      { rewrite: (b, mi) => waterfall(b, mi, scalarsOf(mi)) },
    );
  }
  on(AG.S_BUFFER_LOAD).map([sgpr], { if: isScalar }).map([vgpr, undefined], { rewrite: loadPerLane });
}
