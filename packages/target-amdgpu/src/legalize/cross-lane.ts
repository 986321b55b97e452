// Intrinsics that move values between lanes. The hardware moves a word, so any other type goes a word at a time.
import {
  type Dst,
  FloatPredicate,
  G,
  type Instr,
  IntPredicate,
  LLT,
  type Opcode,
  type Operand,
  type Predicate,
  type Reg,
  s1,
  s32,
  s64,
} from '@gisel/core';
import { type Expansion, type Rewriter, type RuleBook, alignUp, needs } from '@gisel/core/target';
import { type Gpu, gpuOf } from '../gpu.js';
import { callIntrinsic } from '../intrinsics.js';

/** Each with the arguments that are moved. The others say where to. */
const MOVES: Readonly<Record<string, readonly number[]>> = {
  readfirstlane: [0],
  readlane: [0],
  writelane: [0, 2],
  permlane16: [0, 1],
  permlanex16: [0, 1],
  permlane64: [0],
  'set.inactive': [0, 1],
  'mov.dpp': [0],
  'update.dpp': [0, 1],
};

/** After the result and the intrinsic's name. */
const FIRST_ARGUMENT = 2;

function toWords(b: Rewriter, value: Reg): Reg[] {
  const { bits } = b.typeOf(value);
  const whole = b.resize(G.ANYEXT, LLT.scalar(alignUp(bits, 32)), b.reinterpret(LLT.scalar(bits), value));
  return bits <= 32 ? [whole] : b.unmerge(s32, whole);
}

function moveWords(b: Rewriter, mi: Instr, name: string, moved: readonly number[]): void {
  const { bits } = mi.type(0);
  const words = moved.map((argument) => toWords(b, mi.reg(FIRST_ARGUMENT + argument)));
  const results = words[0].map((_, word) => {
    const operands: Operand[] = [];
    for (let i = FIRST_ARGUMENT; i < mi.numOperands; i++) operands.push(mi.isReg(i) ? mi.reg(i) : mi.bigImm(i));
    moved.forEach((argument, i) => (operands[argument] = words[i][word]));
    return b.intrinsic(name, [s32], operands, 0, mi.opcode).reg(0);
  });
  const whole = bits <= 32 ? results[0] : b.merge(LLT.scalar(32 * results.length), results);
  b.reinterpret(mi.reg(0), b.resize(G.ANYEXT, LLT.scalar(bits), whole));
}

const { eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle } = IntPredicate;

/** As many of the wave's bits as `dst` has. */
function ballot(b: Rewriter, dst: Dst, condition: Reg): Reg {
  const mask = LLT.scalar(gpuOf(b.fn.subtarget).waveSize);
  return b.resize(G.ZEXT, dst, callIntrinsic(b, 'ballot', mask, [condition]));
}

/** A comparison in every lane is a ballot. `first` is LLVM's number for the first of the predicates. */
function compareLanes(predicates: readonly Predicate[], first: number): Expansion {
  return (b, mi) => {
    const predicate = predicates[mi.imm(FIRST_ARGUMENT + 2) - first] as Predicate | undefined;
    if (!predicate) return b.undef(mi.reg(0));
    return ballot(b, mi.reg(0), b.compare(predicate, s1, mi.reg(FIRST_ARGUMENT), mi.reg(FIRST_ARGUMENT + 1)));
  };
}

/** An operation, and the value that it starts from for a size. */
type Reduction = readonly [Opcode, start: (b: Rewriter, type: LLT) => Reg];

const integer =
  (value: (bits: bigint) => bigint): Reduction[1] =>
  (b, type) =>
    b.constant(type, value(BigInt(type.bits)));
const float =
  (value: number): Reduction[1] =>
  (b, type) =>
    b.fconstant(type, value);
const [zero, ones] = [integer(() => 0n), integer(() => -1n)];

const REDUCTIONS: Readonly<Record<string, Reduction>> = {
  add: [G.ADD, zero],
  sub: [G.SUB, zero],
  and: [G.AND, ones],
  or: [G.OR, zero],
  xor: [G.XOR, zero],
  umin: [G.UMIN, ones],
  umax: [G.UMAX, zero],
  min: [G.SMIN, integer((bits) => (1n << (bits - 1n)) - 1n)],
  max: [G.SMAX, integer((bits) => -1n << (bits - 1n))],
  fadd: [G.FADD, float(-0)],
  fsub: [G.FSUB, float(0)],
  fmin: [G.FMINNUM, float(NaN)],
  fmax: [G.FMAXNUM, float(NaN)],
};

/** A uniform loop reads the active lanes from the lowest up. SI_WAVE_REDUCE is the same, for what later passes ask for. */
const reduceWave =
  ([opcode, start]: Reduction): Expansion =>
  (b, mi) => {
    const { fn, block: head } = mi;
    const type = mi.type(0);
    needs(!type.isVector, 'a scalar');
    if (type === s32 && (opcode === G.UMIN || opcode === G.UMAX)) {
      b.keep();
      return;
    }

    const mask = LLT.scalar(gpuOf(fn.subtarget).waveSize);
    const [active, first] = [ballot(b, mask, b.constant(s1, -1)), start(b, type)];
    const exit = head.splitAt(mi);
    const loop = fn.createBlock(head);
    head.addSuccessor(loop);
    for (const block of [loop, exit]) loop.addSuccessor(block);
    b.at(head).branch(loop);

    const [rest, next] = [b.regOf(mask), b.regOf(type)];
    const lanes = b.at(loop).insert(G.PHI, [mask, active, head, rest, loop]).reg(0);
    const sofar = b.insert(G.PHI, [type, first, head, next, loop]).reg(0);
    const lane = b.unary(G.CTTZ_ZERO_UNDEF, s32, lanes);
    const each = callIntrinsic(b, 'readlane', type, [mi.reg(FIRST_ARGUMENT), lane]);
    b.insert(opcode, [next, sofar, each]);
    b.insert(G.AND, [rest, lanes, b.withConstant(G.ADD, lanes, -1)]);
    b.branchIf(b.test(ne, rest, b.constant(mask, 0)), loop);
    b.branch(exit);
    return b.before(mi).copy(mi.reg(0), next);
  };

/** The first bit and the length of each part of EXEC. */
const EXEC_PARTS = new Map([
  ['exec', [0, 64]],
  ['exec_lo', [0, 32]],
  ['exec_hi', [32, 32]],
]);

/** Device libraries find the active lanes by name. As a ballot, the read stays where it is. */
const readExec: Expansion = (b, mi) => {
  const [first, bits] = EXEC_PARTS.get(mi.object(1, 'opaque').string ?? '') ?? [0, 0];
  if (mi.type(0).bits !== bits)
    throw b.fn.error(mi, `only exec, exec_lo and exec_hi can be read by name, each at its own size`);
  const active = ballot(b, s64, b.constant(s1, -1));
  b.resize(G.ZEXT, mi.reg(0), first === 0 ? active : b.withConstant(G.LSHR, active, first));
};

export function crossLaneRules({ on, intrinsic }: RuleBook, { waveSize }: Gpu): void {
  on(G.READ_REGISTER).custom(readExec);
  intrinsic('llvm.amdgcn.ballot', (b, mi) => {
    if (mi.type(0).bits >= waveSize) b.keep();
    else ballot(b, mi.reg(0), mi.reg(FIRST_ARGUMENT));
  });
  for (const [name, reduction] of Object.entries(REDUCTIONS))
    intrinsic(`llvm.amdgcn.wave.reduce.${name}`, reduceWave(reduction));
  intrinsic('llvm.amdgcn.icmp', compareLanes([eq, ne, ugt, uge, ult, ule, sgt, sge, slt, sle], 32));
  intrinsic('llvm.amdgcn.fcmp', compareLanes(Object.values(FloatPredicate), 0));
  for (const [short, moved] of Object.entries(MOVES)) {
    const name = `llvm.amdgcn.${short}`;
    intrinsic(name, (b, mi) => {
      if (mi.type(0).bits === 32 && mi.type(0).lanes <= 2) b.keep();
      else moveWords(b, mi, name, moved);
    });
  }
}
