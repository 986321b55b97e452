// Products of matrices. The intrinsic names the row, and the processor, the bank and the addend choose its form.
import { G, MachineFunction, type Opcode, type Operand, type Reg } from '@gisel/core';
import { type Emitter, type Match, P, alignUp, rule } from '@gisel/core/target';
import { Gen, Gpu, gpuOf } from '../gpu.js';
import { isInlineConstant } from '../inline-constants.js';
import { isAvailable, opcodeNamed } from '../instructions/index.js';
import type { Row } from '../instructions/row.js';
import { Modifier } from '../instructions/vector-formats.js';
import { matrixArguments, matrixRowOf } from '../matrix-intrinsics.js';
import { type On, constantIn, definedBy, gpuFor, isVgpr } from './common.js';

/** After the result and the intrinsic's name. */
const FIRST_ARGUMENT = 2;

/** The inline constant that every element of `reg` is. gfx908 gets those wrong. */
function inlineSplat(fn: MachineFunction, reg: Reg, gpu: Gpu): bigint | undefined {
  const values = (definedBy(fn, reg, G.BUILD_VECTOR)?.regs(1) ?? []).map(
    (element) => constantIn(fn, element) ?? definedBy(fn, element, G.FCONSTANT)?.object(1, 'float').bits,
  );
  const { elementBits } = fn.regs.type(reg);
  const value = values.at(0);
  if (gpu.cdna < 2 || value === undefined || values.some((each) => each !== value)) return undefined;
  return isInlineConstant(value, elementBits === 64 ? 'f64' : 'f32', gpu)
    ? BigInt.asIntN(elementBits, value)
    : undefined;
}

/** What a flag among the arguments sets in a source's modifiers: that it is signed, or that the sum is in high halves. */
const FLAGS: Readonly<Record<string, number | undefined>> = {
  mods0: Modifier.Neg,
  mods1: Modifier.Neg,
  mods2: Modifier.OpSel,
  clamp: 1,
};

function formFor(
  { fn, root }: Match,
  [base, { format }]: readonly [string, Row],
  addend: bigint | undefined,
): Opcode | undefined {
  const gpu = gpuOf(fn.subtarget);
  const file = isVgpr(fn, root.reg(0)) ? '_vgprcd_e64' : '_e64';
  const suffixes = base.startsWith('V_MFMA')
    ? [...(addend === undefined ? [`_mac${file}`] : []), file]
    : Object.keys(format);
  return suffixes.map((suffix) => opcodeNamed(base + suffix)).find((opcode) => isAvailable(opcode, gpu));
}

const product: Emitter = (b, m) => {
  const { fn, root } = m;
  const gpu = gpuFor(b);
  const name = root.intrinsic ?? '';
  const named = matrixRowOf(name) as readonly [string, Row];
  const roles = matrixArguments(named[0]);
  const addend = named[0].startsWith('V_MFMA') ? inlineSplat(fn, root.reg(FIRST_ARGUMENT + 2), gpu) : undefined;
  const opcode = formFor(m, named, addend);
  if (!opcode) throw fn.error(root, `${fn.subtarget.cpu} has no instruction for ${name}`);

  const operands = opcode.operands.map(({ name: role, kind, regClass }): Operand => {
    const at = kind === 'def' ? 0 : roles.includes(role) ? FIRST_ARGUMENT + roles.indexOf(role) : -1;
    if (kind === 'imm') {
      const given = at < 0 ? 0 : root.imm(at);
      if (role === 'mods2' && given !== 0 && gpu.gen >= Gen.GFX12)
        throw fn.error(root, `on GFX12, the last argument of ${name} must be false`);
      return (role.startsWith('mods') ? Modifier.OpSelHigh : 0) | (given && (FLAGS[role] ?? given));
    }
    if (alignUp(root.type(at).bits, 32) !== regClass?.bits) {
      const what = at === 0 ? 'the result' : `argument ${at - FIRST_ARGUMENT + 1}`;
      throw fn.error(
        root,
        `in a wave of ${gpu.waveSize} on ${fn.subtarget.cpu}, ${what} of ${name} must have ${regClass?.bits} bits`,
      );
    }
    return role === 'src2' ? (addend ?? root.reg(at)) : root.reg(at);
  });
  b.insert(opcode, operands);
};

export function matrixRules(on: On): void {
  on(G.INTRINSIC_CONVERGENT, (_, root) => [
    rule(P.op(root), product, (m) => matrixRowOf(m.root.intrinsic ?? '') !== undefined),
  ]);
}
