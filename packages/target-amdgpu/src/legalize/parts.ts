// Putting values together and taking them apart. What moves whole registers is legal; the rest becomes shifts.
import { G, type Instr, LLT, s16, s32, s64 } from '@gisel/core';
import {
  type Query,
  type Rewriter,
  type RuleBook,
  type RuleChain,
  alignUp,
  ceilPowerOf2,
  isPowerOf2,
} from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import {
  hasTuple,
  DOUBLE_VECTORS,
  WORD_VECTORS,
  isSmallOddVector,
  isRegisterType,
  lacksTuple,
  nextTuple,
  oneMoreLane,
  s1024,
  v2s16,
} from './types.js';

type Role = 'result' | 'source';

export function partRules(rules: RuleBook, gpu: Gpu): void {
  const { on } = rules;
  // A merge of any number of words is legal on the way, but tuples of registers come only in some lengths.
  rules.assembleIn(s32, ({ bits }) => bits > 12 * 32 && !hasTuple(bits));
  mergeRules(on(G.MERGE_VALUES), 'result', 'source');
  mergeRules(on(G.UNMERGE_VALUES), 'source', 'result');
  sliceRules(on(G.EXTRACT), 'source', 'result');
  sliceRules(on(G.INSERT), 'value', 'part');
  buildRules(rules, gpu);
  on(G.CONCAT_VECTORS)
    .legal({ result: isRegisterType, source: isRegisterType })
    .noLongerThan('result', s32.withLanes(32))
    .noLongerThan('source', v2s16)
    .noLongerThan('result', s16.withLanes(64));
}

const hasOddLanes = ({ isVector, elementBits }: LLT): boolean =>
  isVector && (elementBits < 8 || elementBits > 512 || !isPowerOf2(elementBits));

/** The next power of two, or the next multiple of 64 if that is nearer. */
const nextRoundSize = ({ bits }: LLT): LLT => LLT.scalar(Math.min(ceilPowerOf2(bits), alignUp(bits, 64)));

function mergeRules(chain: RuleChain<Role>, whole: Role, part: Role): void {
  const cutsHalves = ({ result, source }: Query<Role>): boolean =>
    result === s16 && source.element === s16 && source.lanes > 2;
  chain
    .legal({ result: isRegisterType, source: isRegisterType })
    .lower((query) => query[whole].bits === 32)
    .atLeast(part, s16)
    .roundToPowerOf2(part, 16)
    .pad(whole, oneMoreLane(whole), (query) => isSmallOddVector(query[whole]))
    .split('source', v2s16, cutsHalves)
    .clamp(part, s32, LLT.scalar(512))
    .scalarize('result', (query) => hasOddLanes(query[part]))
    .scalarize('source', (query) => hasOddLanes(query[whole]))
    .clamp(whole, s32, s1024)
    .widen(
      whole,
      (query) => nextRoundSize(query[whole]),
      (query) => query[whole].bits % 16 !== 0,
    )
    .scalarize('result')
    .scalarize('source');
}

function sliceRules<Role extends string>(chain: RuleChain<Role>, whole: Role, part: Role): void {
  chain
    .lower((query) => query[whole].isVector || (query[part] === s16 && query[whole].bits === 32))
    .legal(
      (query) => query[whole].bits % 32 === 0 && (query[part].bits % 32 === 0 || [16, 48].includes(query[part].bits)),
    )
    .atLeast(whole, s16)
    .atLeast(part, s16, ({ opcode }) => opcode === G.EXTRACT)
    .roundToPowerOf2(whole, 32)
    .lower();
}

function buildRules({ on }: RuleBook, gpu: Gpu): void {
  const build = on(G.BUILD_VECTOR)
    .legal({ result: WORD_VECTORS }, { result: DOUBLE_VECTORS })
    .noShorterThan('result', s32.withLanes(16))
    .noLongerThan('result', s32.withLanes(32))
    .noLongerThan('result', s64.withLanes(16))
    .split('result', v2s16, { result: ({ elementBits, lanes }) => elementBits === 16 && lanes > 2 })
    .pad('result', nextTuple('result'), { result: lacksTuple });
  if (gpu.hasPackedInsts) build.lanesAtLeast('result', s16);
  else build.custom(packByShifting, { result: v2s16 }).lanesAtLeast('result', s32);
  build.legal({ result: isRegisterType });

  const isPair = { result: v2s16, source: s32 };
  on(G.BUILD_VECTOR_TRUNC)
    .legal(gpu.hasPackedInsts && isPair)
    .custom(packByShifting, !gpu.hasPackedInsts && isPair)
    .lower();
}

function packByShifting(b: Rewriter, mi: Instr): void {
  const halves = mi.regs(1).map((lane) => (b.typeOf(lane) === s16 ? lane : b.trunc(s16, lane)));
  b.bitcast(mi.reg(0), b.merge(s32, halves));
}
