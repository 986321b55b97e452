import { type Builder, G, type Instr, type Opcode, type Subtarget, s32 } from '@gisel/core';
import { type Match, P, type SelectionRule, out, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { ZERO } from '../registers.js';
import { isR2, isR6 } from '../subtarget.js';
import { accumulatorRules } from './accumulator.js';

export function integerRules(subtarget: Subtarget): SelectionRule[] {
  const [a, b] = [P.reg('a'), P.reg('b')];
  const word = (opcode: Opcode): SelectionRule['match'] => P.op(opcode, [a, b], { type: s32 });
  const throughAccumulator = (generic: Opcode, operation: Opcode, half: Opcode): SelectionRule =>
    rule(word(generic), out(half, out(operation, a, b)));
  const beforeR6 = [
    rule(word(G.MUL), out(MIPS.MUL, a, b)),
    ...accumulatorRules(),
    throughAccumulator(G.SMULH, MIPS.PseudoMULT, MIPS.PseudoMFHI),
    throughAccumulator(G.UMULH, MIPS.PseudoMULTu, MIPS.PseudoMFHI),
    throughAccumulator(G.SDIV, MIPS.PseudoSDIV, MIPS.PseudoMFLO),
    throughAccumulator(G.SREM, MIPS.PseudoSDIV, MIPS.PseudoMFHI),
    throughAccumulator(G.UDIV, MIPS.PseudoUDIV, MIPS.PseudoMFLO),
    throughAccumulator(G.UREM, MIPS.PseudoUDIV, MIPS.PseudoMFHI),
  ];
  return [
    ...constantRules(),
    rule(P.not(a, { type: s32 }), out(MIPS.NOR, a, ZERO)),
    rule(P.ptrAdd(a, b), out(MIPS.ADDu, a, b)),
    ...(isR2(subtarget) ? [rule(P.op(G.BSWAP, [a], { type: s32 }), out(MIPS.ROTR, out(MIPS.WSBH, a), 16))] : []),
    ...(isR6(subtarget) ? [] : beforeR6),
  ];
}

function constantRules(): SelectionRule[] {
  const value = P.int('value');
  const constant = P.op(G.CONSTANT, [value]);
  const low = (m: Match): number => m.int(value) & 0xffff;
  const high = (m: Match): number => m.int(value) >>> 16;
  return [
    rule(constant, out(MIPS.ORi, ZERO, low), (m) => high(m) === 0),
    rule(constant, out(MIPS.LUi, high), (m) => low(m) === 0),
    rule(constant, out(MIPS.ADDiu, ZERO, low), (m) => m.int(value) >> 15 === -1),
    rule(constant, out(MIPS.ORi, out(MIPS.LUi, high), low)),
  ];
}

/** The trap code that Linux turns into SIGFPE. */
const DIVISION_BY_ZERO = 7;

/** The processor divides by zero without complaint. */
function trapOnZeroDivisor(b: Builder, division: Instr): void {
  b.after(division).insert(MIPS.TEQ, [division.reg(2), ZERO, DIVISION_BY_ZERO]);
}

export const divisionChecks = new Map(
  [MIPS.PseudoSDIV, MIPS.PseudoUDIV, MIPS.DIV, MIPS.DIVU, MIPS.MOD, MIPS.MODU].map((division) => [
    division,
    trapOnZeroDivisor,
  ]),
);
