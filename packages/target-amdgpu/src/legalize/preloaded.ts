// The intrinsics that read what the hardware, or a caller, has left in registers.
import { G, s32 } from '@gisel/core';
import { type Expansion, type RuleBook, ValueTracker } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { hiddenArgumentAddress, type Input, INPUT_INTRINSICS, readInput } from '../inputs.js';
import { infoOf } from '../function-info.js';

/** What was known of the intrinsic's range stays known: from the mask that cuts the id out, or else from a hint. */
function workItemId(input: Input): Expansion {
  return (b, mi) => {
    const place = infoOf(b.fn).inputs.get(input);
    const bits = 32 - ValueTracker.of(b.fn).knownBits(mi.reg(0)).leadingZeros;
    if (bits === 0) b.constant(mi.reg(0), 0);
    else if (!place || place.mask !== undefined) readInput(b, mi.reg(0), input);
    else b.insert(G.ASSERT_ZEXT, [mi.reg(0), readInput(b, s32, input), bits]);
  };
}

function reader(input: Input): Expansion {
  if (input === 'implicitArgPtr') return (b, mi) => b.copy(mi.reg(0), hiddenArgumentAddress(b, mi.type(0), 0));
  return input.startsWith('workItem') ? workItemId(input) : (b, mi) => readInput(b, mi.reg(0), input);
}

export function preloadedRules(rules: RuleBook, gpu: Gpu): void {
  const intrinsic = (name: string, expansion: Expansion): void => rules.intrinsic(`llvm.amdgcn.${name}`, expansion);
  for (const [name, input] of Object.entries(INPUT_INTRINSICS)) intrinsic(name, reader(input));
  intrinsic('wavefrontsize', (b, mi) => b.constant(mi.reg(0), gpu.waveSize));
}
