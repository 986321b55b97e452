// Every feature name of LLVM 22. Front ends write many of them on each function, and Zig writes them all.
import { GiselError, type Subtarget } from '@gisel/core';
import { cpus, features as modelled, words } from './processors.js';

/** Facts about the processors that we have. They follow from the processor's name, so saying them changes nothing. */
const FACTS = words(`
  southern-islands sea-islands volcanic-islands gfx9 gfx10 gfx11 gcn3-encoding gfx7-gfx8-gfx9-insts gfx10_a-encoding
  gfx10_b-encoding a16 r128-a16 mimg-r128 image-insts extended-image-insts partial-nsa-encoding default-component-zero
  add-no-carry-insts int-clamp-insts inv-2pi-inline-imm fmaf fast-denormal-f32 trig-reduced-range pk-fmac-f16-inst
  cvt-norm-insts cvt-pknorm-vop3-insts vop3-literal vop3p vopd true16 no-sdst-cmpx dpp8 movrel vgpr-index-mode
  sdwa sdwa-mav sdwa-omod sdwa-out-mods-vopc sdwa-scalar sdwa-sdst dot11-insts gds gws ds-src2-insts aperture-regs
  flat-global-insts flat-inst-offsets flat-scratch-insts scalar-flat-scratch-insts scalar-atomics scalar-stores vscnt
  vmem-to-lds-load-insts vmem-write-vgpr-in-order get-wave-id-inst shader-cycles-register ldsbankcount32
  addressablelocalmemorysize32768 addressablelocalmemorysize65536 xnack-support sramecc-support
  max-hard-clause-length-32 max-hard-clause-length-63 back-off-barrier auto-waitcnt-before-barrier requires-cov6
  atomic-fadd-no-rtn-insts atomic-csub-no-rtn-insts atomic-buffer-global-pk-add-f16-no-rtn-insts flat-atomic-fadd-f32-inst
  atomic-fmin-fmax-flat-f32 atomic-fmin-fmax-flat-f64 memory-atomic-fadd-f32-denormal-support d16-write-vgpr32
  flat-segment-offset-bug image-gather4-d16-bug image-store-d16-bug inst-fwd-prefetch-bug mad-intra-fwd-bug
  mfma-inline-literal-bug msaa-load-dst-sel-bug negative-scratch-offset-bug negative-unaligned-scratch-offset-bug
  nsa-clause-bug nsa-to-vmem-bug offset-3f-bug priv-enabled-trap2-nop-bug no-data-dep-hazard lds-branch-vmem-war-hazard
  smem-to-vector-write-hazard valu-trans-use-hazard vcmpx-exec-war-hazard vcmpx-permlane-hazard vmem-to-scalar-write-hazard`);

/** What we make no use of, whether or not one of our processors has it. A library's function may list one. */
const UNUSED = words(`
  gfx12 gfx1250-insts 1024-addressable-vgprs 64-bit-literals
  45-bit-num-records-buffer-resource addressablelocalmemorysize163840 addressablelocalmemorysize327680
  add-min-max-insts add-sub-u64-insts ashr-pk-insts bitop3-insts lshl-add-u64-inst mad-u32-inst pk-add-min-max-insts
  prng-inst tanh-insts dot13-insts fmacf64-inst full-rate-64-ops packed-fp32-ops pseudo-scalar-trans
  ieee-minimum-maximum-insts min3-max3-pkf16 minimum3-maximum3-f16 minimum3-maximum3-f32 minimum3-maximum3-pkf16
  bf16-cvt-insts bf16-pk-insts bf16-trans-insts fma-mix-bf16-insts cvt-pk-f16-f32-inst f32-to-f16bf16-cvt-sr-insts
  bf8-cvt-scale-insts f16bf16-to-fp6bf6-cvt-scale-insts fp4-cvt-scale-insts fp6bf6-cvt-scale-insts fp8-cvt-scale-insts
  fp8-conversion-insts fp8e5m3-insts cvt-fp8-vop1-bug tensor-cvt-lut-insts transpose-load-f4f6-insts
  atomic-buffer-pk-add-bf16-inst flat-buffer-global-fadd-f64-inst agent-scope-fine-grained-remote-memory-atomics
  emulated-system-scope-atomics lds-barrier-arrive-atomic waits-before-system-scope-stores wait-xcnt flat-gvs-mode
  globally-addressable-scratch mcast-load-insts scalar-dwordx3-loads restricted-soffset safe-cu-prefetch safe-smem-prefetch
  vmem-pref-insts kernarg-preload architected-sgprs block-vgpr-csr vgpr-align2 clusters bvh-dual-bvh-8-insts
  default-component-broadcast point-sample-accel dpp-64bit dpp-src1-sgpr permlane16-swap permlane32-swap
  s-wakeup-barrier-inst setprio-inc-wg-inst setreg-vgpr-msb-fixup shader-cycles-hi-lo-registers`);

/** Permissions that we need not use. */
const HINTS = words('si-scheduler relaxed-buffer-oob-mode assembler-permissive-wavesize');

/** Names from earlier releases, which front ends that are built on those still write. */
const FORMER = words('localmemorysize32768 localmemorysize65536 force-store-sc0-sc1 vgpr-singleuse-hint');

/** Modes that may be turned off, but not on. */
const REFUSED = words('wavefrontsize16 tgsplit dumpcode DumpCode dynamic-vgpr dynamic-vgpr-block-size-32');

export const features: Record<string, readonly string[]> = { ...modelled };
for (const names of [FACTS, UNUSED, HINTS, FORMER, REFUSED]) for (const name of names) features[name] ??= [];

const INSTRUCTIONS = /-insts?$|^(dpp|flat-address-space|s-memrealtime|salu-float|atomic-fmin-fmax-global-f\d+)$/;

/** Naming instructions does not give them to a processor. With no processor, the features are all that is known. */
function isMissing({ cpu }: Subtarget, feature: string): boolean {
  return (
    INSTRUCTIONS.test(feature) && feature in modelled && !cpu.startsWith('generic') && !cpus[cpu].includes(feature)
  );
}

/** Device libraries list on a function the features of processors that it is called on, whichever it is compiled for. */
export const hasFeature = (subtarget: Subtarget, feature: string): boolean =>
  subtarget.has(feature) && !isMissing(subtarget, feature);

export function checkFeatures(subtarget: Subtarget): void {
  const refused = REFUSED.find((name) => subtarget.has(name));
  if (refused) throw new GiselError(`the feature '${refused}' is not supported`);
  for (const item of subtarget.machine.options.features.split(',')) {
    const name = item.replace(/^\+/, '');
    if (!subtarget.has(name)) continue;
    if (UNUSED.includes(name)) throw new GiselError(`the feature '${name}' is not supported`);
    if (isMissing(subtarget, name)) throw new GiselError(`${subtarget.cpu} does not have the feature '${name}'`);
  }
}
