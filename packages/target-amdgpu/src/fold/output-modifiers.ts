// A long vector instruction can scale its result by 2, 4 or 0.5 and then clamp it to [0, 1], at no cost.
// An instruction that does no more than that is folded into the one before it.
import { FloatConstant, type Instr, InstrFlag, type Opcode, floatFormatOfSize } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { Op, formOf } from '../instructions/index.js';
import { instructions } from '../instructions/set.js';
import { Modifier } from '../instructions/vector-formats.js';
import { operandsOf } from '../operand-legality.js';
import type { Folder } from './folder.js';
import { untie, untiedForm } from './substitute.js';
import { field, modifiersOf } from './values.js';

/** The places of the two sources, each after its modifiers. */
const A = 2;
const B = 4;

/** At the index of their codes. */
const SCALES = [1, 2, 4, 0.5];

const mayRaise = (mi: Instr): boolean =>
  instructions.row(mi.opcode)?.raisesFloatExceptions === true && !mi.has(InstrFlag.NoFloatExceptions);

/** The instruction that computes source `i` for `mi` alone, if its modifiers would act on that very value. */
function producerOf(f: Folder, mi: Instr, i: number): Instr | undefined {
  const def = f.canBypass(mi, i) ? f.regs.def(mi.reg(i)) : undefined;
  if (def?.reg(0) !== mi.reg(i) || mayRaise(def) || mayRaise(mi)) return undefined;
  if (f.regs.useCount(mi.reg(i)) !== (mi.sameOperand(A, mi, B) ? 2 : 1)) return undefined;
  const type = operandsOf(def.opcode)[0].value;
  const form = formOf(def.opcode);
  const isPacked = form?.encoding === 'vop3p';
  const writesOneHalf = isPacked ? form.row.accumulates : field(def, 'mods0') & Modifier.OpSelHigh;
  const canModify = isPacked || (form?.encoding === 'vop3' && type !== 'v2f16');
  return canModify && !writesOneHalf && type === operandsOf(mi.opcode)[0].value ? def : undefined;
}

function absorb(f: Folder, def: Instr, name: 'clamp' | 'omod', code: number, mi: Instr, i: number): void {
  if (def.opcode.operandIndex(name) < 0) return;
  def.setImm(def.opcode.operandIndex(name), code);
  f.bypass(mi, i);
  // With a modifier it can never be short, which is all that a tied addend is good for.
  const untied = untiedForm(f, def);
  if (untied) untie(def, untied);
}

/** max(x, x) with the clamp bit. */
function foldClamp(f: Folder, mi: Instr): void {
  const plain: number = mi.opcode === Op.V_PK_MAX_F16 ? Modifier.OpSelHigh : 0;
  if (!field(mi, 'clamp') || field(mi, 'omod') || !mi.sameOperand(A, mi, B)) return;
  const def = modifiersOf(mi, A) === plain && modifiersOf(mi, B) === plain ? producerOf(f, mi, A) : undefined;
  if (def) absorb(f, def, 'clamp', 1, mi, A);
}

/** The hardware ignores the scale in IEEE mode and where denormals are kept, and it turns -0 into +0. */
function scaleWorks(mi: Instr, bits: number): boolean {
  const { ieee, f32, f64f16 } = infoOf(mi.fn).mode;
  const ignoresSignOfZero =
    mi.has(InstrFlag.NoSignedZeros) || mi.fn.symbol.attributes.get('no-signed-zeros-fp-math') === 'true';
  return !ieee && !(bits === 32 ? f32 : f64f16).output && ignoresSignOfZero;
}

/** `mi` multiplies source `i` by `scale`. */
function foldScale(f: Folder, mi: Instr, i: number, scale: number, bits: number): void {
  const code = SCALES.indexOf(scale);
  if (code <= 0 || modifiersOf(mi, A) || modifiersOf(mi, B) || field(mi, 'clamp') || field(mi, 'omod')) return;
  const def = scaleWorks(mi, bits) ? producerOf(f, mi, i) : undefined;
  if (!def || field(def, 'clamp') || field(def, 'omod')) return;
  f.clearKills(mi.reg(0));
  absorb(f, def, 'omod', code, mi, i);
}

type Fold = (f: Folder, mi: Instr) => void;

const doubling =
  (bits: number): Fold =>
  (f, mi) => {
    if (mi.sameOperand(A, mi, B)) foldScale(f, mi, A, 2, bits);
  };

const product =
  (bits: number): Fold =>
  (f, mi) => {
    const [factor, other] = mi.isImm(A) ? [A, B] : [B, A];
    const format = floatFormatOfSize(bits);
    if (!format || !mi.isImm(factor)) return;
    foldScale(f, mi, other, new FloatConstant(format, BigInt.asUintN(bits, mi.bigImm(factor))).value, bits);
  };

const folds = lazy(
  () =>
    new Map<Opcode, Fold>([
      [Op.V_MAX_F16_e64, foldClamp],
      [Op.V_MAX_F32_e64, foldClamp],
      [Op.V_MAX_F64_e64, foldClamp],
      [Op.V_PK_MAX_F16, foldClamp],
      [Op.V_ADD_F16_e64, doubling(16)],
      [Op.V_ADD_F32_e64, doubling(32)],
      [Op.V_ADD_F64_e64, doubling(64)],
      [Op.V_MUL_F16_e64, product(16)],
      [Op.V_MUL_F32_e64, product(32)],
      [Op.V_MUL_F64_e64, product(64)],
    ]),
);

export function foldOutputModifier(f: Folder, mi: Instr): void {
  folds().get(mi.opcode)?.(f, mi);
}
