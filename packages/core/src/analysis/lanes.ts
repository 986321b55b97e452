// Where the lanes of a result come from, for instructions that only move values.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Reg } from '../ir/register.js';

export const ALL_LANES = -1;

export type Origin = readonly [reg: Reg, lane: number];

/** A phi with more inputs is not worth following. */
const MAX_INCOMING = 8;

const whole = (reg: Reg): Origin => [reg, ALL_LANES];

/** Lane `lane` of `reg`, a result of `mi`, is one of these. None if `mi` computes it, or if it may be undefined. */
export function originsOf(mi: Instr, reg: Reg, lane: number): Origin[] | undefined {
  const { regs } = mi.fn;

  switch (mi.opcode) {
    case G.SELECT:
      return [
        [mi.reg(2), lane],
        [mi.reg(3), lane],
      ];
    case G.PHI: {
      if (mi.numOperands < 3 || mi.numOperands > 1 + 2 * MAX_INCOMING) return undefined;
      const inputs: Origin[] = [];
      for (let i = 1; i < mi.numOperands; i += 2) inputs.push([mi.reg(i), lane]);
      return inputs;
    }
    case G.BUILD_VECTOR:
      return lane === ALL_LANES ? mi.regs(1).map(whole) : [whole(mi.reg(1 + lane))];
    case G.CONCAT_VECTORS: {
      const { lanes } = mi.type(1);
      return lane === ALL_LANES ? mi.regs(1).map(whole) : [[mi.reg(1 + Math.floor(lane / lanes)), lane % lanes]];
    }
    case G.EXTRACT_VECTOR_ELT: {
      const index = regs.constant(mi.reg(2)) ?? -1;
      return [[mi.reg(1), index >= 0 && index < mi.type(1).lanes ? Number(index) : ALL_LANES]];
    }
    case G.SHUFFLE_VECTOR:
      return shuffledFrom(mi, lane);
    case G.UNMERGE_VALUES: {
      const source = mi.reg(mi.numOperands - 1);
      const { element, lanes } = mi.type(0);
      if (regs.type(source).element !== element) return undefined;
      const first = mi.regs(0).indexOf(reg) * lanes;
      if (lane !== ALL_LANES) return [[source, first + lane]];
      const all: Origin[] = [];
      for (let i = 0; i < lanes; i++) all.push([source, first + i]);
      return all;
    }
    default:
      return undefined;
  }
}

function shuffledFrom(mi: Instr, lane: number): Origin[] | undefined {
  const { lanes, isVector } = mi.type(1);
  const mask = mi.object(3, 'shuffle-mask').lanes;
  const chosen = lane === ALL_LANES ? mask : [mask[lane]];
  if (chosen.includes(-1)) return undefined;
  return chosen.map((from) => [mi.reg(from < lanes ? 1 : 2), isVector ? from % lanes : ALL_LANES]);
}
