import { G, IntPredicate as Is, type Predicate, s32 } from '@gisel/core';
import { Expr, type Field, type McInst, P, type RowPattern } from '@gisel/core/target';
import { Flag } from '../operand-flags.js';
import { AT, RA, ZERO, fcc, fgr32 } from '../registers.js';
import { beforeR6, isR6 } from '../subtarget.js';
import {
  COP1,
  type Extra,
  type MipsRow,
  REGIMM,
  SPECIAL,
  def,
  iWord,
  instructions,
  jWord,
  rWord,
  signed,
  target,
  unsigned,
  use,
} from './formats.js';
import { integer } from './integer.js';

/** A branch that turns out to be too far needs $at. */
const branch: Extra = { traits: ['branch'], writes: [AT], delaySlot: true };
const jump: Extra = { ...branch, traits: ['branch', 'barrier'] };
const call: Extra = { traits: ['call', 'variadic'], writes: [RA], delaySlot: true };
const tailCall: Extra = { traits: ['call', 'return', 'variadic'], delaySlot: true };
const compact: Extra = { delaySlot: false, requires: isR6 };
const near = target('pc16');
const span = ['to', 'from'].map((name) => ({ name, kind: 'imm' }) as const);

/** Each case is a predicate, and the constant that `rs` is compared with, if it is not `rt`. */
function takenIf(...cases: [Predicate, number?][]): RowPattern {
  return (o) =>
    cases.map(([predicate, constant]) =>
      P.op(G.BRCOND, [P.icmp(predicate, P.where(o.rs, { type: s32 }), constant ?? o.rt), o.target]),
    );
}

const compareTwo = (mnemonic: string, major: number, pattern: RowPattern): MipsRow => ({
  ...branch,
  pattern,
  operands: [use('rs'), use('rt'), near],
  syntax: `${mnemonic} {rs}, {rt}, {target}`,
  aliases: [{ when: { rt: ZERO }, syntax: `${mnemonic}z {rs}, {target}` }],
  encoding: iWord(major, 'rs', 'rt', 'target'),
});

const compareWithZero = (mnemonic: string, major: number, minor: number, pattern: RowPattern): MipsRow => ({
  ...branch,
  pattern,
  operands: [use('rs'), near],
  syntax: `${mnemonic} {rs}, {target}`,
  encoding: iWord(major, 'rs', minor, 'target'),
});

const compactWithZero = (mnemonic: string, major: number): MipsRow => ({
  ...branch,
  ...compact,
  forbiddenSlot: true,
  operands: [use('rs'), target('pc21')],
  syntax: `${mnemonic} {rs}, {target}`,
  // prettier-ignore
  encoding: [[6, major], [5, 'rs'], [21, 'target']],
});

const numbers = (inst: McInst): number[] => [inst.number('rs'), inst.number('rt')];

/** The lower register comes first, since the other order encodes another instruction. So does $zero, or one twice. */
const compactCompareTwo = (mnemonic: string, major: number): MipsRow => ({
  ...branch,
  ...compact,
  forbiddenSlot: true,
  operands: [use('rs'), use('rt'), near],
  syntax: `${mnemonic} {rs}, {rt}, {target}`,
  encoding: iWord(
    major,
    (inst) => Math.min(...numbers(inst)),
    (inst) => Math.max(...numbers(inst)),
    'target',
  ),
});

const onConditionCode = (mnemonic: string, wanted: 0 | 1): MipsRow => ({
  ...branch,
  operands: [use('cc', fcc), near],
  syntax: `${mnemonic} {cc}, {target}`,
  // prettier-ignore
  encoding: [[6, COP1], [5, 8], [3, 'cc'], [2, wanted], [16, 'target']],
  requires: beforeR6,
});

const onFloatBit = (mnemonic: string, minor: number): MipsRow => ({
  ...branch,
  operands: [use('ft', fgr32), near],
  syntax: `${mnemonic} {ft}, {target}`,
  encoding: iWord(COP1, minor, 'ft', 'target'),
  requires: isR6,
});

const toLabel = (mnemonic: string, fixup: Parameters<typeof target>[0], encoding: Field[], extra: Extra): MipsRow => ({
  operands: [target(fixup)],
  syntax: `${mnemonic} {target}`,
  encoding,
  ...extra,
});

/** In r6, jr is a jalr that links to $zero. */
const jumpRegister = (extra: Extra): MipsRow => ({
  operands: [use('rs')],
  syntax: 'jr {rs}',
  encoding: rWord(SPECIAL, 'rs', 0, 0, 0, ({ subtarget }) => (isR6(subtarget) ? 0x09 : 0x08)),
  delaySlot: true,
  ...extra,
});

const indexedJump = (mnemonic: string, alias: string, major: number, extra: Extra): MipsRow => ({
  ...extra,
  ...compact,
  operands: [use('rt'), signed('offset', 16)],
  syntax: `${mnemonic} {rt}, {offset}`,
  aliases: [{ when: { offset: 0 }, syntax: `${alias} {rt}` }],
  encoding: iWord(major, 0, 'rt', 'offset'),
});

function distance(inst: McInst, first: number, half: string): Expr {
  const [to, from] = [inst.expr(first), inst.expr(first + 1)];
  if (!to || !from) throw inst.error(`${inst.opcode.name} takes two blocks`);
  return new Expr(to.symbol, to.addend - from.addend, half, from.symbol);
}

export const control = instructions.add({
  BEQ: compareTwo('beq', 0x04, takenIf([Is.eq])),
  BNE: compareTwo('bne', 0x05, takenIf([Is.ne])),
  BLEZ: compareWithZero('blez', 0x06, 0, takenIf([Is.sle, 0], [Is.slt, 1])),
  BGTZ: compareWithZero('bgtz', 0x07, 0, takenIf([Is.sgt, 0])),
  BLTZ: compareWithZero('bltz', REGIMM, 0, takenIf([Is.slt, 0])),
  BGEZ: compareWithZero('bgez', REGIMM, 1, takenIf([Is.sge, 0], [Is.sgt, -1])),
  BC1F: onConditionCode('bc1f', 0),
  BC1T: onConditionCode('bc1t', 1),
  BEQC: compactCompareTwo('beqc', 0x08),
  BNEC: compactCompareTwo('bnec', 0x18),
  BEQZC: compactWithZero('beqzc', 0x36),
  BNEZC: compactWithZero('bnezc', 0x3e),
  BC1EQZ: onFloatBit('bc1eqz', 0x09),
  BC1NEZ: onFloatBit('bc1nez', 0x0d),

  B: toLabel('b', 'pc16', iWord(0x04, 0, 0, 'target'), jump),
  J: toLabel('j', 'jump', jWord(0x02), jump),
  BC: toLabel('bc', 'pc26', jWord(0x32), { ...jump, ...compact }),
  JR: jumpRegister({ traits: ['branch', 'barrier'] }),
  PseudoIndirectBranch: jumpRegister({ traits: ['branch', 'barrier'], pattern: (o) => P.op(G.BRINDIRECT, [o.rs]) }),
  JIC: indexedJump('jic', 'jrc', 0x36, { ...jump, traits: ['branch', 'barrier', 'variadic'] }),

  // The halves of the distance between two blocks.
  LONG_BRANCH_LUi: {
    operands: [def('rt'), ...span],
    traits: ['variadic'],
    syntax: 'lui {rt}, %hi({to}-{from})',
    encoding: (inst, out) => out.instruction(integer.LUi, [inst.reg(0), distance(inst, 1, Flag.high)]),
  },
  LONG_BRANCH_ADDiu: {
    operands: [def('rt'), use('rs'), ...span],
    traits: ['variadic'],
    syntax: 'addiu {rt}, {rs}, %lo({to}-{from})',
    encoding: (inst, out) => out.instruction(integer.ADDiu, [inst.reg(0), inst.reg(1), distance(inst, 2, Flag.low)]),
  },

  JAL: toLabel('jal', 'jump', jWord(0x03), call),
  BAL_BR: toLabel('bal', 'pc16', iWord(REGIMM, 0, 0x11, 'target'), { ...jump, writes: [RA] }),
  JALR: {
    ...call,
    operands: [def('rd'), use('rs')],
    syntax: 'jalr {rd}, {rs}',
    aliases: [{ when: { rd: RA }, syntax: 'jalr {rs}' }],
    encoding: rWord(SPECIAL, 'rs', 0, 'rd', 0, 0x09),
  },
  JALRPseudo: { ...call, operands: [use('rs')], syntax: 'jalr {rs}', encoding: rWord(SPECIAL, 'rs', 0, 31, 0, 0x09) },
  JIALC: indexedJump('jialc', 'jalrc', 0x3e, call),

  RetRA: { operands: [], traits: ['return'], delaySlot: true },
  TAILCALL: toLabel('j', 'jump', jWord(0x02), tailCall),
  TAILCALLREG: jumpRegister(tailCall),
  PseudoReturn: jumpRegister({ traits: ['return'] }),

  TRAP: {
    operands: [],
    traits: ['side-effects'],
    pattern: () => [P.op(G.TRAP), P.op(G.DEBUGTRAP), P.op(G.UBSANTRAP)],
    syntax: 'break',
    encoding: rWord(SPECIAL, 0, 0, 0, 0, 0x0d),
  },
  TEQ: {
    operands: [use('rs'), use('rt'), unsigned('code', 10)],
    traits: ['side-effects'],
    syntax: 'teq {rs}, {rt}, {code}',
    // prettier-ignore
    encoding: [[6, SPECIAL], [5, 'rs'], [5, 'rt'], [10, 'code'], [6, 0x34]],
  },
});
