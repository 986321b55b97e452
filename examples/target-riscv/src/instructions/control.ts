// Branches, calls and selects.
import { G, IntPredicate as Is, type Opcode, type Predicate } from '@gisel/core';
import {
  type BranchRules,
  P,
  type RegClass,
  type Slot,
  type Term,
  againstZero,
  computes,
  defineBySyntax,
  orZero,
  result,
  source,
} from '@gisel/core/target';
import { RA, T6, ZERO, fpr32, fpr64, gpr } from '../registers.js';
import { OPERANDS, define, instructions } from './operands.js';

const BRANCHES = new Map([
  [Is.eq, 'beq'],
  [Is.ne, 'bne'],
  [Is.slt, 'blt'],
  [Is.sge, 'bge'],
  [Is.ult, 'bltu'],
  [Is.uge, 'bgeu'],
]);

/** Each way to say that `rs1` and `rs2` are so related. A condition that is in a register differs from zero. */
function conditions(predicate: Predicate, o: Readonly<Record<string, Slot>>): Term[] {
  const [left, right] = [orZero(o.rs1, ZERO), orZero(o.rs2, ZERO)];
  const inRegister = predicate === Is.ne ? [againstZero(o.rs1, o.rs2, ZERO)] : [];
  return [P.icmp(predicate, left, right), P.icmp(predicate.swapped, right, left), ...inRegister];
}

/** An assembler lengthens a branch until it reaches as far as `j`. These forms go further still. */
export const longForms = new Map<Opcode, Opcode>();

function branch(predicate: Predicate, mnemonic: string): Opcode {
  const opposite = `${BRANCHES.get(predicate.inverse) ?? ''} {rs1}, {rs2}`;
  const near = define(
    `${mnemonic} {rs1}, {rs2}, {target}`,
    (o) => conditions(predicate, o).map((condition) => P.op(G.BRCOND, [condition, o.target])),
    { traits: ['branch'], longForm: `${opposite}, 8\nj {target}` },
  );
  const far = `${opposite}, 1f\njump {target}, t6\n1:`;
  longForms.set(near, define(far, undefined, { name: `${near.name}_FAR`, traits: ['branch'] }));
  return near;
}

/** There is no conditional move, so a select is a branch over a move. It stays one instruction to the end. */
function select(regClass: RegClass, move: string, predicate: Predicate, mnemonic: string): Opcode {
  const operands = { rd: result(regClass), ifTrue: { ...source(regClass), tiedTo: 'rd' }, ifFalse: source(regClass) };
  return defineBySyntax(instructions, { ...operands, rs1: OPERANDS.rs1, rs2: OPERANDS.rs2 })(
    `${mnemonic} {rs1}, {rs2}, 1f\n${move} {rd}, {ifFalse}\n1:`,
    (o) => conditions(predicate, o).map((condition) => P.select(condition, o.ifTrue, o.ifFalse)),
    { name: `SELECT_${regClass.name}_${predicate.name}`.toUpperCase() },
  );
}

function forEachCondition(make: (predicate: Predicate, mnemonic: string) => Opcode): Opcode[] {
  return Array.from(BRANCHES, ([predicate, mnemonic]) => make(predicate, mnemonic));
}

export const [BEQ, BNE, BLT, BGE, BLTU, BGEU] = forEachCondition(branch);
forEachCondition((...condition) => select(gpr, 'mv', ...condition));
forEachCondition((...condition) => select(fpr32, 'fmv.s', ...condition));
forEachCondition((...condition) => select(fpr64, 'fmv.d', ...condition));

const J = define('j {label}', computes(G.BR), { traits: ['branch', 'barrier'] });
longForms.set(J, define('jump {symbol}, t6', undefined, { traits: ['branch', 'barrier'] }));
define('jr {rs1}', computes(G.BRINDIRECT), { traits: ['branch', 'barrier'] });

// prettier-ignore
export const branches: BranchRules = { jump: () => J, opposites: [[BEQ, BNE], [BLT, BGE], [BLTU, BGEU]] };

export const CALL = define('call {symbol}', undefined, { traits: ['call', 'variadic'], writes: [RA] });
export const JALR = define('jalr {rs1}', undefined, { traits: ['call', 'variadic'], writes: [RA] });
export const TAIL = define('tail {symbol}', undefined, { traits: ['call', 'return', 'variadic'] });
export const TAIL_INDIRECT = define('jr {rs1}', undefined, {
  name: 'TAIL_INDIRECT',
  traits: ['call', 'return', 'variadic'],
});
export const RET = define('ret', undefined, { traits: ['return'] });

const effect = { traits: ['side-effects'] } as const;
define('unimp', () => P.op(G.TRAP), effect);
define('ebreak', () => P.op(G.DEBUGTRAP), effect);
define('rdcycle {rd}', () => P.op(G.READCYCLECOUNTER), effect);
define('rdtime {rd}', () => P.op(G.READSTEADYCOUNTER), effect);
// FLT_ROUNDS exchanges the first two modes, and the next two.
define('frrm {rd}\nslti t6, {rd}, 4\nxor {rd}, {rd}, t6', () => P.op(G.GET_ROUNDING), { ...effect, writes: [T6] });
