// AMD's GCN, CDNA and RDNA processors, from GFX6 to GFX12.
import { type CodegenOptions, Service, type Target } from '@gisel/core';
import { globalAllocator } from '@gisel/core/target';
import { DATA_LAYOUT, nullPointer } from './address-spaces.js';
import { atomicRisks } from './atomic-risks.js';
import { boundIndices } from './banks/bound-indices.js';
import { banks } from './banks/index.js';
import { markUnclobberedLoads } from './banks/unchanged-memory.js';
import { placeEntryInputs } from './calls/entry-inputs.js';
import { fallToEpilog } from './calls/epilog.js';
import { calls } from './calls/index.js';
import { checking } from './checking.js';
import { combineHints } from './combine/hints.js';
import { postLegalizerCombiner, preLegalizerCombiner, regBankCombiner } from './combine/index.js';
import { valueFacts } from './combine/value-facts.js';
import { lowerDivergence } from './divergence/lower.js';
import { markDivergence } from './divergence/mark.js';
import { tidyBranches } from './divergence/tidy.js';
import { assembly } from './emit/assembly.js';
import { codeEnd } from './emit/code-end.js';
import { elf } from './emit/elf.js';
import { machineCode } from './emit/encoder.js';
import { lengthenBranches } from './emit/long-branches.js';
import { features } from './features.js';
import { protectClauses } from './finish/clauses.js';
import { finishingPasses } from './finish/index.js';
import { placeLiterals } from './finish/literals.js';
import { foldConditions } from './fold/conditions.js';
import { foldOperands } from './fold/index.js';
import { adjustAllocations } from './frame/dynamic.js';
import { expansions } from './frame/expansions.js';
import { ownFrame, registerUsage } from './frame/index.js';
import { describeFunction } from './function-info.js';
import { prefersFma } from './fusion.js';
import { checkSubtarget } from './gpu.js';
import { inlineAssembly } from './inline-assembly.js';
import { instructions } from './instructions/set.js';
import { intrinsic } from './intrinsics.js';
import { legality } from './legalize/index.js';
import { splitMisalignedFlat } from './legalize/misaligned-flat.js';
import { mir } from './mir.js';
import { optimizeHints } from './optimize-hints.js';
import { cpus, defaultCpu, defaultFeatures } from './processors.js';
import { registers } from './registers.js';
import { completeModule } from './runtime/complete-module.js';
import { describeModule } from './runtime/index.js';
import { selection } from './select/index.js';
import { semantics } from './semantics/index.js';
import { support } from './support.js';
import { verifyInstr } from './verify.js';
import { lowerWholeWave } from './whole-wave/index.js';
import './instructions/index.js';
import * as latency from './latency/index.js';

/** @internal For the prover's report. */
export { amdgpuCombines } from './combine/index.js';

const hidesLatency = ({ optLevel, matchLLVM }: CodegenOptions): boolean => optLevel > 0 && !matchLLVM;

export const amdgpu: Target = {
  name: 'amdgpu',
  architectures: ['amdgcn'],
  defaultTriple: 'amdgcn-amd-amdhsa',
  dataLayout: () => DATA_LAYOUT,
  codeAlign: 1,

  cpus,
  features,
  defaultCpu,
  defaultFeatures,
  checkSubtarget,

  registers,
  instructions,
  intrinsic,

  calls,
  banks,
  selection,

  registerUsage,
  ownFrame,
  get expansions() {
    return expansions();
  },

  completeModule,
  assembly,
  machineCode,
  elf,
  emitterHooks: (module, output) => [codeEnd(module, output.out), describeModule(module, output)],
  inlineAssembly,

  mir,
  emissionData: [describeFunction],
  verifyInstr,
  translation: {
    costlyBranches: true,
    laneIndexBits: 32,
    atomicFlags: atomicRisks,
    describesFunctions: true,
    nullPointer,
    prefersFma,
  },
  support,
  legality,
  combineHints,
  valueFacts,
  optimizeHints,
  semantics,
  checking,

  // The fast allocator knows nothing of lanes.
  services(wiring) {
    wiring.provide(Service.RegisterAllocator, { useValue: globalAllocator });
  },

  formerPasses: {
    'amdgpu-sign-powers': adjustAllocations.name,
    'amdgpu-dissolve-long-values': 'legalizer',
    'amdgpu-bound-indices': 'regbankselect',
  },
  passes: (options) => ({
    beforeLegalize: [
      ...(hidesLatency(options) ? latency.beforeCombining : []),
      preLegalizerCombiner,
      ...(hidesLatency(options) ? latency.onGenericCode : []),
      placeEntryInputs,
      adjustAllocations,
    ],
    afterLegalize: [postLegalizerCombiner],
    beforeBanks: [splitMisalignedFlat, markUnclobberedLoads, markDivergence],
    afterBanks: options.matchLLVM ? [boundIndices, regBankCombiner] : [regBankCombiner],
    afterSelect: options.optLevel > 0 ? [foldConditions, foldOperands, placeLiterals] : [],
    schedule: [
      ...(hidesLatency(options) ? latency.onSelectedCode : []),
      ...(options.optLevel > 0 ? [protectClauses] : []),
      lowerWholeWave,
    ],
    afterPhis: [lowerDivergence],
    beforeEmit: [
      tidyBranches,
      fallToEpilog,
      ...finishingPasses,
      ...(hidesLatency(options) ? latency.onFinishedCode : []),
      lengthenBranches,
    ],
    onRequest: [foldOperands],
  }),
};

export default amdgpu;
