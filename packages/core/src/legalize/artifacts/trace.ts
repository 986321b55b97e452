// Follows a run of bits upwards through artifacts, to the earliest register that holds exactly those bits.
import type { Rewriter } from '../../contracts/rewriter.js';
import { isCast, lastReg, originOf, resultIndex } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';

/** An earlier register with the value and type of `reg`. */
export function findBits(b: Rewriter, reg: Reg): Reg | undefined {
  const found = traceBits(b, reg);
  return found !== undefined && found !== reg && b.typeOf(found) === b.typeOf(reg) ? found : undefined;
}

/** It may be `whole` itself, or have another type of the same size. */
export function traceBits(b: Rewriter, whole: Reg): Reg | undefined {
  const { regs } = b.fn;
  const size = regs.type(whole).bits;
  let reg = whole;
  let start = 0;
  // The result of an unmerge is only a last resort: whatever lies above it may let the unmerge die.
  let operand: Reg | undefined;
  let unmerged: Reg | undefined;
  for (;;) {
    reg = originOf(regs, reg);
    const def = regs.def(reg);
    if (!def) break;
    const { opcode } = def;
    if (opcode === G.UNMERGE_VALUES) {
      const { bits } = regs.type(reg);
      if (start === 0 && size === bits) unmerged = reg;
      start += resultIndex(def, reg) * bits;
      reg = lastReg(def);
      continue;
    }
    if (opcode === G.BUILD_VECTOR) return lanesAt(b, def, start, size) ?? operand ?? unmerged;
    let source = 1;
    if (opcode === G.CONCAT_VECTORS) {
      source += Math.floor(start / def.type(1).bits);
      start %= def.type(1).bits;
    } else if (opcode === G.INSERT) {
      const offset = def.imm(3);
      if (start + size <= offset || start >= offset + def.type(2).bits) {
        reg = def.reg(1);
        continue;
      }
      source = 2;
      start -= offset;
      if (start < 0 || start + size > def.type(2).bits) return unmerged;
    } else if (!isCast(opcode) || !def.type(1).isScalar) break;
    const { bits } = def.type(source);
    if (start + size > bits) break;
    reg = def.reg(source);
    if (start === 0 && size === bits) operand = reg;
  }
  return operand ?? unmerged;
}

/** Whole lanes of a vector: one of them, all of them, or a shorter vector if that is legal. */
function lanesAt(b: Rewriter, vector: Instr, start: number, size: number): Reg | undefined {
  const lane = vector.type(1);
  if (start % lane.bits !== 0 || size % lane.bits !== 0) return undefined;
  const first = 1 + start / lane.bits;
  const count = size / lane.bits;
  if (count === 1) return vector.reg(first);
  if (count === vector.numOperands - 1) return vector.reg(0);
  const type = lane.withLanes(count);
  if (!b.legality.isLegal(G.BUILD_VECTOR, [type, lane])) return undefined;
  return b.before(vector).merge(type, vector.regs(first, first + count));
}
