// The passes that every target gets above -O0.
import type { Legalizer } from '../contracts/legalizer.js';
import type { Pass } from '../contracts/pass.js';
import type { MachineFunction } from '../ir/function.js';
import { splitVectors } from '../legalize/split-vectors.js';
import { shareSubexpressions } from '../optimise/common-subexpressions.js';
import { removeDeadCode } from '../optimise/dead-code.js';
import { localizeConstants } from '../optimise/localize.js';
import { hoistInvariants } from '../optimise/loops/hoist.js';
import { reduceLoopStrength } from '../optimise/loops/reduce-strength.js';
import { reuseFlags } from '../optimise/reuse-flags.js';
import { sinkInstructions } from '../optimise/sink.js';
import { widenPhis } from '../optimise/widen-phis.js';

const onSsa = (name: string, run: (fn: MachineFunction) => void): Pass => ({
  name,
  run(fn) {
    // Once selected, a float operation does not say that its exceptions and rounding mode matter.
    const isStrict = fn.properties.selected && fn.isStrictFloat;
    if (fn.properties.isSSA && !isStrict) run(fn);
  },
});

export const phiWidening = (legalizer: Legalizer): Pass => onSsa('widen-phis', (fn) => widenPhis(fn, legalizer));

export const strengthReduction: Pass = onSsa('reduce-strength', reduceLoopStrength);

export const vectorSplitting = (legalizer: Legalizer): Pass =>
  onSsa('split-vectors', (fn) => splitVectors(fn, legalizer));

export const genericCse: Pass = onSsa('generic-cse', shareSubexpressions);

export const localizer: Pass = onSsa('localizer', localizeConstants);

export const onSelectedCode: readonly Pass[] = [
  onSsa('dead-mi-elimination', removeDeadCode),
  onSsa('machine-cse', shareSubexpressions),
  onSsa('early-machinelicm', hoistInvariants),
  onSsa('machine-sink', sinkInstructions),
  onSsa('reuse-flags', reuseFlags),
];
