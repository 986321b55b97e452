// Peepholes on allocated code: shorter instructions, comparisons that a predecessor has made, and alignment.
import {
  type Block,
  Builder,
  type Instr,
  InstrFlag,
  type MachineFunction,
  NO_REG,
  type Pass,
  RegFlag,
} from '@gisel/core';
import { ControlFlow } from '@gisel/core/target';
import { WIDE, bySize, instructions, op } from '../instructions/index.js';
import { clear } from '../instructions/pseudos.js';
import { Address, Condition } from '../instructions/row.js';
import { EFLAGS, RAX, partOf, wholeOf } from '../registers.js';
import { isWindows } from '../windows/system.js';
import { fuseFlags } from './fuse-flags.js';

/** What is read of the flags at some point. */
enum Need {
  Nothing,
  /** Zero, sign, overflow or parity. */
  AllButCarry,
  Carry,
}

const READ_CARRY: readonly number[] = [Condition.B, Condition.AE, Condition.BE, Condition.A];

function needOf(mi: Instr): Need {
  const condition = mi.opcode.operandIndex('cc');
  return condition < 0 || READ_CARRY.includes(mi.imm(condition)) ? Need.Carry : Need.AllButCarry;
}

const [INC, DEC, ADD_RR, ADD_RI, SUB_RI] = ['INC_r', 'DEC_r', 'ADD_rr', 'ADD_ri', 'SUB_ri'].map(bySize);
const [INC_M, DEC_M] = ['INC_m', 'DEC_m'].map(bySize);

/** Builds what is shorter or quicker than `mi`, if there is such a thing. */
type Shortening = (b: Builder, mi: Instr, bits: number, need: Need) => Instr | false;

const step =
  (sign: number): Shortening =>
  (b, mi, bits, need) => {
    const last = mi.opcode.operands.length - 1;
    if (mi.opcode.operands[last].name !== 'imm' || !mi.isImm(last) || mi.opcode.name.endsWith(WIDE)) return false;
    const by = sign * mi.imm(last);
    const operands = mi.opcode.operands.slice(0, last).map((_, i) => mi.operand(i));
    if (Math.abs(by) === 1 && need !== Need.Carry) {
      const forms = mi.opcode.mayStore ? [DEC_M, INC_M] : [DEC, INC];
      return b.insert(forms[Number(by > 0)](bits), operands);
    }
    // Only -128 fits a byte.
    const isFlipped = mi.imm(last) === 128 && need === Need.Nothing && !mi.opcode.mayStore;
    return isFlipped && b.insert((sign > 0 ? SUB_RI : ADD_RI)(bits), [...operands, -128]);
  };

const leaAsSum: Shortening = (b, mi, bits, need) => {
  const [base, index, disp] = [mi.reg(1 + Address.Base), mi.reg(1 + Address.Index), 1 + Address.Displacement];
  if (need !== Need.Nothing || base === NO_REG || !mi.isImm(disp) || mi.imm(1 + Address.Scale) !== 1) return false;
  const result = partOf(mi.reg(0), bits);
  if (index === NO_REG) {
    const by = mi.imm(disp);
    return base === result && Math.abs(by) === 1 && b.insert((by > 0 ? INC : DEC)(bits), [result, result]);
  }
  const other = base === result ? index : index === result ? base : NO_REG;
  return other !== NO_REG && mi.imm(disp) === 0 && b.insert(ADD_RR(bits), [result, result, other]);
};

const zero: Shortening = (b, mi, _, need) =>
  need === Need.Nothing &&
  mi.opcode.numDefs === 1 &&
  mi.numOperands === 2 &&
  mi.isImm(1) &&
  mi.imm(1) === 0 &&
  clear(b, mi.reg(0));

const signExtension: Shortening = (b, mi) =>
  mi.reg(0) === RAX && mi.reg(1) === partOf(RAX, 32) && !mi.opcode.mayLoad && b.insert(op('CLTQ'), []);

/** Some processors wait for the last value of the register that a bit count writes. */
const bitCount: Shortening = (b, mi) => {
  const result = partOf(mi.reg(0), 32);
  for (let i = 1; i < mi.numOperands; i++) if (wholeOf(mi.reg(i)) === wholeOf(result)) return false;
  if (b.fn.symbol.attributes.has('optsize')) return false;
  clear(b, result);
  return false;
};

const SHORTENINGS = new Map<string, readonly [Shortening, bits: number]>([
  ...[8, 16, 32, 64].flatMap((bits, n) => [
    [`add${'bwlq'[n]}`, [step(1), bits]] as const,
    [`sub${'bwlq'[n]}`, [step(-1), bits]] as const,
  ]),
  ['lea32', [leaAsSum, 32]],
  ['leaq', [leaAsSum, 64]],
  ['movl', [zero, 32]],
  ['movslq', [signExtension, 64]],
  ['popcntl', [bitCount, 32]],
  ['popcntq', [bitCount, 64]],
]);

/** The directives of an epilogue are further operands. Windows' unwinder reads its instructions instead. */
const isPlain = (mi: Instr): boolean =>
  mi.numOperands === mi.opcode.operands.length + mi.opcode.reads.length + mi.opcode.writes.length &&
  !(mi.has(InstrFlag.FrameDestroy) && isWindows(mi.fn.machine));

function shorten(b: Builder, block: Block): void {
  let need = block.successors.some(({ liveIns }) => liveIns.includes(EFLAGS)) ? Need.Carry : Need.Nothing;
  for (let mi = block.last, prev; mi; mi = prev) {
    prev = mi.prev;
    const { opcode } = mi;
    const found = SHORTENINGS.get(instructions.row(opcode)?.line?.stem ?? '');
    const shorter = found && isPlain(mi) && found[0](b.before(mi), mi, found[1], need);
    if (shorter) {
      shorter.flags = mi.flags;
      shorter.memory = mi.memory;
      mi.erase();
    }
    if (opcode.isCall || opcode.writes.includes(EFLAGS)) need = Need.Nothing;
    if (mi.reads(EFLAGS) && needOf(mi) > need) need = needOf(mi);
  }
}

const isComparison = ({ opcode }: Instr): boolean => /^(CMP|TEST)[BWLQ]_r[ri]$/.test(opcode.name);

/** As in a search among the cases of a switch: less, equal or greater. */
function dropRepeatedComparison({ first, predecessors, address }: Block): void {
  if (!first || first.numDefs > 0 || predecessors.length !== 1 || address) return;
  const branch = predecessors[0].firstTerminator;
  const earlier = branch?.opcode.isBranch ? branch.prev : undefined;
  if (earlier?.opcode !== first.opcode || earlier === first || !isComparison(first)) return;
  const isSame = (i: number): boolean =>
    first.reg(i) === earlier.reg(i) && (first.isReg(i) || first.sameOperand(i, earlier, i));
  if (!isSame(0) || !isSame(1)) return;
  earlier.setRegFlag(2, RegFlag.Dead, false);
  first.block.addLiveIn(EFLAGS);
  first.erase();
}

const FETCH_BYTES = 16;
/** Padding that is fallen through must run this much less often than the loop. */
const MIN_TRIP_COUNT = 4;

/** Aligns the function, and the top of each loop that is not cold. */
function align(fn: MachineFunction): void {
  const { attributes } = fn.symbol;
  if (attributes.has('optsize') || attributes.has('minsize')) return;
  fn.align = Math.max(fn.align, FETCH_BYTES);
  if (fn.numBlocks === 1 || attributes.has('cold')) return;
  const { frequencies } = ControlFlow.of(fn);
  for (let block = fn.entry.next; block?.prev; block = block.next) {
    const { prev, id } = block;
    const isTop = frequencies.loops[id] !== undefined && block.predecessors.some((from) => from.id >= id);
    if (!isTop || frequencies.of(block) < 1) continue;
    const edge = prev.successors.indexOf(block);
    const fallsIn = edge < 0 ? 0 : frequencies.of(prev) * frequencies.chance(prev, edge);
    if (MIN_TRIP_COUNT * fallsIn <= frequencies.of(block)) block.align = Math.max(block.align, FETCH_BYTES);
  }
}

export const finishCode: Pass = {
  name: 'x86-finish',
  run(fn) {
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      fuseFlags(b, block);
      shorten(b, block);
    }
    for (let block = fn.entry.next; block; block = block.next) dropRepeatedComparison(block);
    align(fn);
  },
};
