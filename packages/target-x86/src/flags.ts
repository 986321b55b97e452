// What core needs in order to reuse the flags, and to invert the branches that read them.
import type { Instr, Reg } from '@gisel/core';
import type { BranchRules, FlagRules, FlagsReuse } from '@gisel/core/target';
import { WIDE, instructions, op } from './instructions/index.js';
import { ZERO32, ZERO64 } from './instructions/pseudos.js';
import { Condition, invert } from './instructions/row.js';
import { EFLAGS } from './registers.js';
import { asLea } from './two-address.js';

const { E, NE, B, BE, A, AE, L, LE, G, GE, S, NS } = Condition;

/** The mnemonic, without its size. */
const familyOf = ({ opcode }: Instr): string | undefined => instructions.row(opcode)?.line?.stem.slice(0, -1);

/** The condition that `reg` holds as 0 or 1, if one of `readers` put it there. */
function conditionIn(reg: Reg, { compare, readers }: FlagsReuse): Condition | undefined {
  const { regs } = compare.fn;
  let def = regs.def(reg);
  if (def?.opcode.name === 'EXTRACT_SUBREG') def = regs.def(def.reg(1));
  if (def?.opcode.name.startsWith('MOVZBL_rr')) def = regs.def(def.reg(1));
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the operand is a condition
  return def?.opcode.name === 'SET_r' && readers.includes(def) ? def.imm(1) : undefined;
}

/** They leave the flags as a test of their result would. */
const LOGIC = new Set(['and', 'or', 'xor', 'andn']);
/** They leave its zero and sign flags. A shift does so only if it moves something. */
const ARITHMETIC = new Set(['add', 'sub', 'neg', 'adc', 'sbb', 'blsr', 'blsi']);
const SHIFTS = new Set(['shl', 'shr', 'sar']);

function afterTest(condition: Condition, reuse: FlagsReuse): Condition | undefined {
  const { compare, setter } = reuse;
  const reg = compare.reg(0);
  const testsAll = compare.reg(1) === reg;
  if (condition === E || condition === NE) {
    const held = testsAll || (compare.isImm(1) && compare.imm(1) === 1) ? conditionIn(reg, reuse) : undefined;
    if (held !== undefined) return invert(held, condition === E);
  }
  const { operands } = setter.opcode;
  if (!testsAll || operands.at(0)?.kind !== 'def' || setter.reg(0) !== reg) return undefined;
  const family = familyOf(setter) ?? '';
  const asksOfSign = condition !== E && condition !== NE;
  // The sign of a 32-bit instruction is not that of the whole register.
  if (asksOfSign && setter.opcode.name.endsWith(WIDE)) return undefined;
  if (LOGIC.has(family)) return condition;
  const tellsOfResult = ARITHMETIC.has(family) || (SHIFTS.has(family) && setter.isImm(2) && setter.imm(2) !== 0);
  return tellsOfResult && (!asksOfSign || condition === S || condition === NS) ? condition : undefined;
}

// prettier-ignore
const SWAPPED = new Map<Condition, Condition>([
  [E, E], [NE, NE], [B, A], [A, B], [BE, AE], [AE, BE], [L, G], [G, L], [LE, GE], [GE, LE],
]);

/** A subtraction leaves the flags of the comparison of its sources. */
function afterComparison(condition: Condition, { compare, setter }: FlagsReuse): Condition | undefined {
  const family = familyOf(setter);
  if ((family !== 'sub' && family !== 'cmp') || setter.opcode.name.slice(3) !== compare.opcode.name.slice(3))
    return undefined;
  const first = setter.opcode.numDefs;
  const areSources = (i: number, j: number): boolean =>
    compare.sameOperand(i, setter, first) && compare.sameOperand(j, setter, first + 1);
  return areSources(0, 1) ? condition : areSources(1, 0) ? SWAPPED.get(condition) : undefined;
}

export const flags: FlagRules = {
  register: EFLAGS,
  carry: B,
  withoutFlags(mi) {
    if (mi.opcode === ZERO32 || mi.opcode === ZERO64)
      return [op(mi.opcode === ZERO32 ? 'MOVL_ri' : 'MOVL_ri_64'), mi.reg(0), 0];
    return asLea(mi);
  },
  equivalent(condition: Condition, reuse) {
    const { compare } = reuse;
    switch (familyOf(compare)) {
      case 'test':
        return afterTest(condition, reuse);
      case 'cmp':
        return afterComparison(condition, reuse);
      case 'bt':
        return condition === B && compare.isImm(1) && compare.imm(1) === 0
          ? conditionIn(compare.reg(0), reuse)
          : undefined;
      default:
        return undefined;
    }
  },
};

export const branches: BranchRules = {
  jump: () => op('JMP'),
  conditions: { operand: 'cc', opposites: Array.from({ length: 8 }, (_, n) => [2 * n, 2 * n + 1]) },
};
