// Intrinsics that are more than one instruction, or whose arguments are not the instruction's sources in order.
import { type Builder, G, type Opcode, Pseudo, type Reg, s32, s64 } from '@gisel/core';
import {
  type Emitter,
  type Match,
  type Node,
  type Output,
  type OutputOperand,
  P,
  type SelectionRule,
  out,
  rule,
} from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import { HardwareRegister, hwreg } from '../instructions/immediates.js';
import { Op, hasRow, isAvailable } from '../instructions/index.js';
import { Modifier } from '../instructions/vector-formats.js';
import { RC } from '../register-classes.js';
import { R } from '../registers.js';
import {
  type On,
  constantIn,
  emit,
  forWave,
  gpuFor,
  isSgpr,
  join,
  ofBits,
  same,
  scalarConstant,
  upToBits,
  x,
  y,
  z,
} from './common.js';
import { inActiveLanes } from './conditions.js';
import { floatSource } from './modifiers.js';
import { intrinsicTerm, ruleFor } from './rows.js';

const effect = (name: string, operands: readonly P.TermLike[]): Node => intrinsicTerm(name, operands, { results: 0 });
const field = P.int('field');

/** The instruction scales its first source, which is the numerator or the denominator. */
function divisionScales(): SelectionRule[] {
  return [s32, s64].flatMap((type) => {
    const opcode = type === s32 ? Op.V_DIV_SCALE_F32_e64 : Op.V_DIV_SCALE_F64_e64;
    const scale =
      (which: typeof x): Emitter =>
      (b, m) =>
        b.insert(opcode, [m.root.reg(0), m.root.reg(1), 0, m.reg(which), 0, m.reg(y), 0, m.reg(x), 0, 0]);
    const term = intrinsicTerm('div.scale', [x, y, field], { results: 2, type });
    return [rule(term, scale(x), (m) => m.int(field) !== 0), rule(term, scale(y))];
  });
}

/** The condition that says whether to scale the result is in VCC. */
function scaledMultiplyAdds(gpu: Gpu): SelectionRule[] {
  const condition = P.reg('condition');
  return [s32, s64].map((type) => {
    const sources = ['x', 'y', 'z'].map((name) => floatSource(name, type));
    const opcode = type === s32 ? Op.V_DIV_FMAS_F32_e64 : Op.V_DIV_FMAS_F64_e64;
    const clampAfterCopy = (m: Match, b: Builder): number => {
      b.insert(Pseudo.COPY, [gpu.vcc, m.reg(condition)], m.root.flags);
      return 0;
    };
    const result = out(opcode, ...sources.flatMap(({ modifiers, value }) => [modifiers, value]), clampAfterCopy, 0);
    return same(intrinsicTerm('div.fmas', [...sources.map(({ term }) => term), condition], { type }), result);
  });
}

const DOT_PRODUCTS = {
  fdot2: 'V_DOT2_F32_F16',
  sdot2: 'V_DOT2_I32_I16',
  udot2: 'V_DOT2_U32_U16',
  sdot4: 'V_DOT4_I32_I8',
  udot4: 'V_DOT4_U32_U8',
  sdot8: 'V_DOT8_I32_I4',
  udot8: 'V_DOT8_U32_U4',
  'fdot2.f32.bf16': 'V_DOT2_F32_BF16',
} as const;

function dotProducts(gpu: Gpu): SelectionRule[] {
  return Object.entries(DOT_PRODUCTS)
    .filter(([, opcode]) => hasRow(opcode, gpu))
    .map(([name, opcode]) =>
      ruleFor(Op[opcode], (a, b, c) => intrinsicTerm(name, [a, b, c, field]), gpu, { clamp: field }),
    );
}

/** GFX11 says of each factor whether it is signed, by the bit that would negate it. */
function mixedSignDotProducts(gpu: Gpu): SelectionRule[] {
  if (!isAvailable(Op.V_DOT4_I32_IU8, gpu)) return [];
  const [first, second] = [P.int('first'), P.int('second')];
  const signed = Modifier.OpSelHigh | Modifier.Neg;
  const signedIf =
    (flag: typeof first) =>
    (m: Match): number =>
      m.int(flag) ? signed : Modifier.OpSelHigh;
  const clamp = (m: Match): number => m.int(field) & 1;
  return Object.entries({ dot4: Op.V_DOT4_I32_IU8, dot8: Op.V_DOT8_I32_IU4 }).flatMap(([name, opcode]) => {
    const product = (left: OutputOperand, right: OutputOperand): Output =>
      out(opcode, left, x, right, y, Modifier.OpSelHigh, z, clamp, 0, 0);
    return [
      rule(intrinsicTerm(`su${name}`, [first, x, second, y, z, field]), product(signedIf(first), signedIf(second))),
      rule(intrinsicTerm(`s${name}`, [x, y, z, field]), product(signed, signed)),
    ];
  });
}

/** Which lanes are inactive is filled in when whole-wave code gets its masks. */
const anyLanes = (_: Match, b: Builder): Reg => emit(b, Pseudo.IMPLICIT_DEF, gpuFor(b).laneMaskClass);

const ballot: Emitter = (b, { fn, root }) => {
  const gpu = gpuFor(b);
  const [result, , condition] = root.regs(0);
  const constant = constantIn(fn, condition);
  const fits = root.type(0).bits === gpu.waveSize;
  const mask = fits ? result : fn.regs.createInClass(RC.sreg_32);
  if (constant === 0n) emit(b, forWave(gpu, Op.S_MOV_B32, Op.S_MOV_B64), mask, 0n);
  else b.copy(mask, constant === undefined ? inActiveLanes(b, condition, root.block) : gpu.exec);
  if (!fits) join(b, result, [mask, scalarConstant(b, 0)]);
};

const firstLane: Emitter = (b, { root }) => emit(b, Op.V_READFIRSTLANE_B32, root.reg(0), root.reg(2));

/** Before GFX10 only one of the value and the lane can come over the constant bus: the lane goes through M0. */
const writeLane: Emitter = (b, { root }) => {
  const [result, , value, lane, old] = root.regs(0);
  const throughM0 = gpuFor(b).constantBusLimit < 2;
  emit(b, Op.V_WRITELANE_B32, result, value, throughM0 ? b.copy(R.m0, lane) : lane, old);
};

const withM0 =
  (opcode: Opcode): Emitter =>
  (b, m) => {
    b.copy(R.m0, m.reg(x));
    emit(b, opcode, m.int(field));
  };

function exports(): SelectionRule[] {
  const [target, enabled, validMask, done] = ['target', 'enabled', 'validMask', 'done'].map((name) => P.int(name));
  const w = P.reg('w');
  const nothing = out(Pseudo.IMPLICIT_DEF);
  return [Op.EXP, Op.EXP_DONE].flatMap((opcode) => {
    const when = (m: Match): boolean => (m.int(done) !== 0) === (opcode === Op.EXP_DONE);
    return [
      rule(
        effect('exp', [target, enabled, x, y, z, w, done, validMask]),
        out(opcode, target, x, y, z, w, validMask, 0, enabled),
        when,
      ),
      rule(
        effect('exp.compr', [target, enabled, x, y, done, validMask]),
        out(opcode, target, x, y, nothing, nothing, validMask, 1, enabled),
        when,
      ),
    ];
  });
}

/** From GFX11 on, this message reads the clock. */
const GET_REAL_TIME = 131;

const { ShaderCyclesLow, ShaderCyclesHigh } = HardwareRegister;
const shaderCycles: Emitter = (b, { root }) =>
  join(b, root.reg(0), [emit(b, Op.S_GETREG_B32, RC.sreg_32, hwreg(ShaderCyclesLow, 0, 20)), scalarConstant(b, 0)]);

/** GFX12 has all 64 bits. If the high half changes between two reads, the low one was 0. */
const wideShaderCycles: Emitter = (b, { root }) => {
  const [before, low, high] = [ShaderCyclesHigh, ShaderCyclesLow, ShaderCyclesHigh].map((id) =>
    emit(b, Op.S_GETREG_B32, RC.sreg_32, hwreg(id)),
  );
  b.insert(Op.S_CMP_EQ_U32, [before, high]);
  join(b, root.reg(0), [emit(b, Op.S_CSELECT_B32, RC.sreg_32, low, 0n), high]);
};

/** GFX12 arrives at a barrier and waits there in two steps. */
const splitBarrier: Emitter = (b) => {
  const WORK_GROUP = -1;
  for (const opcode of [Op.S_BARRIER_SIGNAL_IMM, Op.S_BARRIER_WAIT]) b.insert(opcode, [WORK_GROUP]);
};

const reduceWave =
  (isMaximum: boolean): Emitter =>
  (b, m) => {
    const [result, source] = [m.root.reg(0), m.reg(x)];
    if (isSgpr(m.fn, source)) emit(b, Op.S_MOV_B32, result, source);
    else emit(b, Op.SI_WAVE_REDUCE, result, gpuFor(b).laneMaskClass, RC.sgpr_32, source, Number(isMaximum));
  };

const COPIES = {
  wqm: 'WQM',
  softwqm: 'SOFT_WQM',
  wwm: 'STRICT_WWM',
  'strict.wwm': 'STRICT_WWM',
  'strict.wqm': 'STRICT_WQM',
} as const;
const INTRINSICS = [G.INTRINSIC, G.INTRINSIC_CONVERGENT];

export function intrinsicRules(on: On): void {
  on(G.INTRINSIC, (gpu) => [
    ...divisionScales(),
    ...scaledMultiplyAdds(gpu),
    ...dotProducts(gpu),
    ...mixedSignDotProducts(gpu),
    rule(intrinsicTerm('if.break', [x, y]), (b, m) => emit(b, Op.SI_IF_BREAK, m.root.reg(0), m.reg(x), m.reg(y))),
  ]);
  on(INTRINSICS, () =>
    Object.entries(COPIES).map(([name, opcode]) => rule(intrinsicTerm(name, [x]), out(Op[opcode], x))),
  );

  on(G.INTRINSIC_CONVERGENT, (gpu) => [
    rule(intrinsicTerm('ballot', [x], { type: (type) => type.bits >= gpu.waveSize }), ballot),
    rule(intrinsicTerm('inverse.ballot', [x]), out(Pseudo.COPY, x)),
    rule(
      intrinsicTerm('readfirstlane', [P.where(field, { type: s32 })]),
      out(Op.S_MOV_B32, (m) => m.reg(field)),
    ),
    rule(intrinsicTerm('readfirstlane', [x], { type: upToBits(32) }), firstLane),
    rule(intrinsicTerm('readlane', [x, y], { type: upToBits(32) }), out(Op.V_READLANE_B32, x, y)),
    rule(intrinsicTerm('writelane', [x, y, z], { type: upToBits(32) }), writeLane),
    rule(
      intrinsicTerm('set.inactive', [x, y], { type: upToBits(32) }),
      out(Op.V_SET_INACTIVE_B32, 0, x, 0, y, anyLanes),
    ),
    rule(intrinsicTerm('wave.reduce.umax', [x, field], { type: s32 }), reduceWave(true)),
    rule(intrinsicTerm('wave.reduce.umin', [x, field], { type: s32 }), reduceWave(false)),
    rule(intrinsicTerm('ds.swizzle', [x, field]), out(Op.DS_SWIZZLE_B32, x, field, 0)),
    ...(isAvailable(Op.DS_PERMUTE_B32, gpu)
      ? [
          rule(intrinsicTerm('ds.permute', [x, y]), out(Op.DS_PERMUTE_B32, x, y, 0)),
          rule(intrinsicTerm('ds.bpermute', [x, y]), out(Op.DS_BPERMUTE_B32, x, y, 0)),
        ]
      : []),
  ]);

  on(G.INTRINSIC_W_SIDE_EFFECTS, () => [
    ...exports(),
    rule(effect('wqm.demote', [x]), (b, m) => emit(b, Op.SI_DEMOTE_I1, m.reg(x), 0)),
    rule(intrinsicTerm('live.mask', []), (b, m) => emit(b, Op.SI_LIVE_MASK, m.root.reg(0))),
    rule(effect('end.cf', [x]), (b, m) => emit(b, Op.SI_END_CF, m.reg(x))),
    rule(effect('s.sendmsg', [field, x]), withM0(Op.S_SENDMSG)),
    rule(effect('s.sendmsghalt', [field, x]), withM0(Op.S_SENDMSGHALT)),
    rule(intrinsicTerm('s.getreg', [field]), out(Op.S_GETREG_B32, field)),
    rule(effect('s.setreg', [field, x]), out(Op.S_SETREG_B32, x, field)),
  ]);

  on(G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS, (gpu) =>
    isAvailable(Op.S_BARRIER, gpu) ? [] : [rule(effect('s.barrier', []), splitBarrier)],
  );
  on(G.INTRINSIC_W_SIDE_EFFECTS, (gpu) =>
    isAvailable(Op.S_SENDMSG_RTN_B64, gpu)
      ? [rule(intrinsicTerm('s.memrealtime', []), out(Op.S_SENDMSG_RTN_B64, GET_REAL_TIME))]
      : [],
  );
  on(G.READCYCLECOUNTER, (gpu, root) => [
    rule(
      P.op(root, [], { type: ofBits(64) }),
      isAvailable(Op.S_MEMTIME, gpu) ? out(Op.S_MEMTIME) : gpu.gen >= Gen.GFX12 ? wideShaderCycles : shaderCycles,
    ),
  ]);
}
