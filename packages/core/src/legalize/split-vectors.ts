// The legalizer works upwards, so each vector operation that it splits takes its sources apart, only for that to cancel
// once they are split too. Going downwards first, most operations find the lanes of their sources ready.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Legalizer } from '../contracts/legalizer.js';
import { Rewriter } from '../contracts/rewriter.js';
import { eraseWithDeadSources } from '../ir/artifacts.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Operand } from '../ir/instr-builder.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';
import { splitsLanewise } from './ops/index.js';
import { isLanewise } from './ops/uniform.js';
import { needsLegalizing } from './table.js';

export function splitVectors(fn: MachineFunction, legalizer: Legalizer): void {
  const b = new Rewriter(fn, legalizer.legality(fn.subtarget));
  for (const block of ControlFlow.of(fn).reversePostOrder) {
    for (let mi = block.first; mi; mi = mi.next) if (goesToScalars(b, mi)) split(b.before(mi), mi);
  }
}

function goesToScalars(b: Rewriter, mi: Instr): boolean {
  const { opcode } = mi;
  if (opcode.numDefs !== 1 || !b.fn.regs.typeIf(mi.reg(0))?.isVector || !needsLegalizing(opcode)) return false;
  const { action, type } = b.legality.decideFor(mi);
  return action === 'split' && !type?.isVector && splitsLanewise(opcode) && isLanewise(mi);
}

function lanesOf(b: Rewriter, vector: Reg): Reg[] {
  const def = b.fn.regs.def(vector);
  return def?.opcode === G.BUILD_VECTOR ? def.regs(1) : b.unmerge(b.typeOf(vector).element, vector);
}

function split(b: Rewriter, mi: Instr): void {
  const { element, lanes } = mi.type(0);
  const sources = new Array<Reg[] | undefined>(mi.numOperands);
  const operands = new Array<Operand>(mi.numOperands);
  operands[0] = element;
  for (let i = 1; i < mi.numOperands; i++) {
    if (mi.isReg(i) && mi.type(i).isVector) sources[i] = lanesOf(b, mi.reg(i));
    else operands[i] = mi.operand(i);
  }
  const results = new Array<Reg>(lanes);
  for (let lane = 0; lane < lanes; lane++) {
    for (let i = 1; i < operands.length; i++) operands[i] = sources[i]?.[lane] ?? operands[i];
    results[lane] = b.insert(mi.opcode, operands, mi.flags).reg(0);
  }
  b.merge(mi.reg(0), results);
  eraseWithDeadSources(mi);
}
