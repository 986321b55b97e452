// Intrinsics that move values between lanes, and those that find their place in LDS through M0.
import { G, type Opcode, type Operand, Pseudo } from '@gisel/core';
import { type Emitter, type Match, P, type SelectionRule, out, rule } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { Gen, type Gpu } from '../gpu.js';
import { Op, isAvailable } from '../instructions/index.js';
import { Modifier } from '../instructions/vector-formats.js';
import { RC } from '../register-classes.js';
import { R, vgpr } from '../registers.js';
import { type On, emit, emitIgnoringScc, upToBits, x, y, z } from './common.js';
import { intrinsicTerm } from './rows.js';

const WORD = { type: upToBits(32) };

/** GFX10 has traded the moves across a whole wave for two more within a row. */
function isDppControl(control: number, { gen }: Gpu): boolean {
  if (control < 0x130) return control >= 0 && (control < 0x100 || control % 16 !== 0);
  if (control === 0x140 || control === 0x141) return true;
  return gen >= Gen.GFX10
    ? control >= 0x150 && control < 0x170
    : [0x130, 0x134, 0x138, 0x13c, 0x142, 0x143].includes(control);
}

function dppMoves(gpu: Gpu): SelectionRule[] {
  if (!isAvailable(Op.V_MOV_B32_dpp, gpu)) return [];
  const fields = ['control', 'rowMask', 'bankMask', 'boundControl'].map((name) => P.int(name));
  const exists = (m: Match): boolean => isDppControl(m.int(fields[0]), gpu);
  return [
    rule(intrinsicTerm('mov.dpp', [x, ...fields], WORD), out(Op.V_MOV_B32_dpp, x, x, ...fields), exists),
    rule(intrinsicTerm('update.dpp', [x, y, ...fields], WORD), out(Op.V_MOV_B32_dpp, x, y, ...fields), exists),
  ];
}

function permutations(gpu: Gpu): SelectionRule[] {
  if (!isAvailable(Op.V_PERMLANE16_B32_e64, gpu)) return [];
  const old = P.reg('old');
  const flags = [P.int('fetchInactive'), P.int('boundControl')];
  const [first, second] = flags.map((flag) => (m: Match) => (m.int(flag) ? Modifier.OpSel : 0));
  return Object.entries({ permlane16: Op.V_PERMLANE16_B32_e64, permlanex16: Op.V_PERMLANEX16_B32_e64 }).map(
    ([name, opcode]) =>
      rule(intrinsicTerm(name, [old, x, y, z, ...flags], WORD), out(opcode, first, x, second, y, 0, z, old, 0)),
  );
}

/** A wave of 32 lanes has no other half. */
function exchangeOfHalves(gpu: Gpu): SelectionRule[] {
  if (!isAvailable(Op.V_PERMLANE64_B32, gpu)) return [];
  return [
    rule(intrinsicTerm('permlane64', [x], WORD), out(gpu.waveSize === 64 ? Op.V_PERMLANE64_B32 : Pseudo.COPY, x)),
  ];
}

/** Where LDS has 16 banks, the first step must not overwrite its source, which the row cannot say. */
function interpolations(gpu: Gpu): SelectionRule[] {
  if (!isAvailable(Op.V_INTERP_P1_F32, gpu) || gpu.subtarget.has('ldsbankcount16')) return [];
  const [parameter, channel, attribute] = ['parameter', 'channel', 'attribute'].map((name) => P.int(name));
  const step = (name: string, opcode: Opcode, sources: P.TermLike[], values: (m: Match) => Operand[]): SelectionRule =>
    rule(intrinsicTerm(`interp.${name}`, [...sources, channel, attribute, z]), (b, m) => {
      b.copy(R.m0, m.reg(z));
      emit(b, opcode, m.root.reg(0), ...values(m), m.int(attribute), m.int(channel));
    });
  return [
    step('mov', Op.V_INTERP_MOV_F32, [parameter], (m) => [m.int(parameter)]),
    step('p1', Op.V_INTERP_P1_F32, [x], (m) => [m.reg(x)]),
    step('p2', Op.V_INTERP_P2_F32, [x, y], (m) => [m.reg(x), m.reg(y)]),
  ];
}

const count =
  (opcode: Opcode): Emitter =>
  (b, { root }) => {
    b.copy(R.m0, root.reg(2));
    b.insert(opcode, [root.reg(0), 0, Number(root.type(2).addressSpace === AddressSpace.Region)]).setMemory(
      ...root.memory,
    );
  };

/** The resource's number goes in the high half of M0. From gfx90a on, the count must be in an even VGPR. */
const synchronise =
  (opcode: Opcode): Emitter =>
  (b, { root }) => {
    b.copy(R.m0, emitIgnoringScc(b, Op.S_LSHL_B32, RC.sreg_32, root.reg(2), 16n));
    b.copy(vgpr(0), root.reg(1));
    b.insert(opcode, [vgpr(0), 0]);
  };

const waveSyncs = (gpu: Gpu): SelectionRule[] =>
  isAvailable(Op.DS_GWS_INIT, gpu)
    ? [
        rule(intrinsicTerm('ds.gws.init', [x, y], { results: 0 }), synchronise(Op.DS_GWS_INIT)),
        rule(intrinsicTerm('ds.gws.barrier', [x, y], { results: 0 }), synchronise(Op.DS_GWS_BARRIER)),
      ]
    : [];

export function laneRules(on: On): void {
  on(G.INTRINSIC, interpolations);
  on(G.INTRINSIC_CONVERGENT, (gpu) => [...dppMoves(gpu), ...permutations(gpu), ...exchangeOfHalves(gpu)]);
  on(G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS, waveSyncs);
  on(G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS, () => [
    rule(intrinsicTerm('ds.append', [x, P.int('volatile')]), count(Op.DS_APPEND)),
    rule(intrinsicTerm('ds.consume', [x, P.int('volatile')]), count(Op.DS_CONSUME)),
  ]);
}
