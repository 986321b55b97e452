// The intrinsics that read what the hardware, or a caller, has left in registers.
import { G, s32 } from '@gisel/core';
import { type Expansion, type RuleBook, ValueTracker } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { type Input, hiddenArgumentAddress, readInput } from '../inputs.js';
import { infoOf } from '../function-info.js';

const READERS: Readonly<Record<string, Input>> = {
  'workgroup.id.x': 'workGroupIDX',
  'workgroup.id.y': 'workGroupIDY',
  'workgroup.id.z': 'workGroupIDZ',
  'dispatch.ptr': 'dispatchPtr',
  'dispatch.id': 'dispatchID',
  'queue.ptr': 'queuePtr',
  'kernarg.segment.ptr': 'kernargSegmentPtr',
  'implicit.buffer.ptr': 'implicitBufferPtr',
  'lds.kernel.id': 'LDSKernelId',
};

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

export function preloadedRules(rules: RuleBook, gpu: Gpu): void {
  const intrinsic = (name: string, expansion: Expansion): void => rules.intrinsic(`llvm.amdgcn.${name}`, expansion);
  for (const [name, input] of Object.entries(READERS)) intrinsic(name, (b, mi) => readInput(b, mi.reg(0), input));
  intrinsic('workitem.id.x', workItemId('workItemIDX'));
  intrinsic('workitem.id.y', workItemId('workItemIDY'));
  intrinsic('workitem.id.z', workItemId('workItemIDZ'));
  intrinsic('implicitarg.ptr', (b, mi) => b.copy(mi.reg(0), hiddenArgumentAddress(b, mi.type(0), 0)));
  intrinsic('wavefrontsize', (b, mi) => b.constant(mi.reg(0), gpu.waveSize));
}
