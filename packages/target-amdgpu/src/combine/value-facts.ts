// What value tracking can know of the target's own opcodes and intrinsics.
import { G, type Instr } from '@gisel/core';
import { KnownBits, type ValueFacts, type ValueTracker, alignmentAt } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { AG, FROM_BYTE } from '../instructions/generic.js';
import { LARGEST_GROUP, statedGroupSize } from '../occupancy.js';
import { operationOf } from './slots.js';

const atMost = (mi: Instr, limit: number): KnownBits => KnownBits.atMost(mi.type(0).elementBits, limit);

function bitsOfIntrinsic(mi: Instr, tracker: ValueTracker): KnownBits | undefined {
  switch (operationOf(mi)) {
    case 'workitem.id.x':
    case 'workitem.id.y':
    case 'workitem.id.z':
      return atMost(mi, (statedGroupSize(mi.fn.symbol) ?? LARGEST_GROUP) - 1);
    case 'mbcnt.lo':
    case 'mbcnt.hi':
      return atMost(mi, 32).add(tracker.knownBits(mi.reg(3)));
    case 'groupstaticsize':
      return atMost(mi, gpuOf(mi.fn.subtarget).ldsCapacity);
    default:
      return undefined;
  }
}

/** Of one in LDS that has its place already. */
function bitsOfVariable(mi: Instr): KnownBits | undefined {
  const { symbol, offset, flag } = mi.object(1, 'symbol');
  const place = symbol.kind === 'variable' && flag === undefined ? infoOf(mi.fn).sharedOffsets.get(symbol) : undefined;
  return place === undefined ? undefined : KnownBits.aligned(mi.type(0).bits, alignmentAt(16, place + offset));
}

function knownBits(mi: Instr, tracker: ValueTracker): KnownBits | undefined {
  switch (mi.opcode) {
    case G.GLOBAL_VALUE:
      return bitsOfVariable(mi);
    case AG.BUFFER_LOAD_UBYTE:
      return atMost(mi, 0xff);
    case AG.BUFFER_LOAD_USHORT:
      return atMost(mi, 0xffff);
    case AG.SMED3:
    case AG.UMED3:
      return tracker
        .knownBits(mi.reg(1))
        .either(tracker.knownBits(mi.reg(2)))
        .either(tracker.knownBits(mi.reg(3)));
    default:
      return mi.intrinsic === undefined ? undefined : bitsOfIntrinsic(mi, tracker);
  }
}

function signBits(mi: Instr, tracker: ValueTracker): number | undefined {
  switch (mi.opcode) {
    case AG.BUFFER_LOAD_SBYTE:
      return mi.type(0).elementBits - 7;
    case AG.BUFFER_LOAD_SSHORT:
      return mi.type(0).elementBits - 15;
    case AG.SMED3:
    case AG.UMED3:
      return Math.min(...mi.regs(1).map((source) => tracker.signBits(source)));
    default:
      return undefined;
  }
}

function isNeverNaN(mi: Instr): true | undefined {
  return FROM_BYTE.includes(mi.opcode) || undefined;
}

export const valueFacts: ValueFacts = { knownBits, signBits, isNeverNaN };
