// Processors and features, by LLVM's names. A processor lists only those features that choose instructions here.
import { GiselError, type Subtarget, type Triple } from '@gisel/core';
import { checkFeatures, wordTable } from '@gisel/core/target';
import { isDarwin } from './darwin/system.js';
import { numbers } from './registers.js';

export const cpus = wordTable({
  'generic apple-a7 apple-a8 apple-a9 cyclone': '',
  [`apple-a10 cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m3 falkor kryo thunderx
    thunderxt81 thunderxt83 thunderxt88`]: 'crc',
  [`a64fx ampere1 ampere1a ampere1b ampere1c apple-a11 apple-a12 apple-a13 apple-a14 apple-a15 apple-a16 apple-a17
    apple-a18 apple-a19 apple-m1 apple-m2 apple-m3 apple-m4 apple-m5 apple-s4 apple-s5 apple-s6 apple-s7 apple-s8
    apple-s9 apple-s10 c1-nano c1-premium c1-pro c1-ultra carmel cobalt-100 cortex-a320 cortex-a510 cortex-a520
    cortex-a520ae cortex-a55 cortex-a65 cortex-a65ae cortex-a710 cortex-a715 cortex-a720 cortex-a720ae cortex-a725
    cortex-a75 cortex-a76 cortex-a76ae cortex-a77 cortex-a78 cortex-a78ae cortex-a78c cortex-r82 cortex-r82ae cortex-x1
    cortex-x1c cortex-x2 cortex-x3 cortex-x4 cortex-x925 exynos-m4 exynos-m5 fujitsu-monaka gb10 grace neoverse-512tvb
    neoverse-e1 neoverse-n1 neoverse-n2 neoverse-n3 neoverse-v1 neoverse-v2 neoverse-v3 neoverse-v3ae olympus oryon-1
    saphira thunderx2t99 thunderx3t110 tsv110`]: 'crc lse',
});

/** They change the ABI or the thread pointer, ask for hardening, or take a register that calls and far offsets need. */
const REFUSED = [
  ...[...numbers(8, 15), 18].map((n) => `call-saved-x${n}`),
  ...numbers(1, 7).map((n) => `reserve-x${n}`),
  ...'execute-only harden-sls-blr harden-sls-retbr tagged-globals tpidr-el1 tpidr-el2 tpidr-el3 tpidrro-el0'.split(' '),
];

export const RESERVABLE: readonly number[] = [...numbers(9, 15), 18, ...numbers(20, 28)];

export const features = wordTable({
  neon: 'fp-armv8',
  crypto: 'aes sha2',
  lse128: 'lse',
  [[...numbers(1, 9).map((n) => `v8.${n}a`), 'v9a', ...numbers(1, 7).map((n) => `v9.${n}a`)].join(' ')]: 'crc lse',
  v8r: 'crc',
  [`CONTEXTIDREL2 aes all altnzcv am amvs bf16 brbe bti btie ccdp ccidx ccpp chk clrbhb cmh cmpbr complxnum cpa crc cssc
    d128 dit dotprod ecv el2vmsa el3 ete f16f32dot f16f32mm f16mm f32mm f64mm f8f16mm f8f32mm faminmax fgt
    fix-cortex-a53-835769 flagm fmv fp-armv8 fp16fml fp8 fp8dot2 fp8dot4 fp8fma fpac fprcvt fptoint fullfp16 gcie gcs
    harden-sls-nocomdat hbc hcx i8mm ite jsconv lor ls64 lscp lse lse2 lsfe lsui lut mec mops mops-go mpam mpamv2 mte
    mtetc nmi no-bti-at-return-twice nv occmo outline-atomics pan pan-rwv pauth pauth-lr pcdphint perfmon poe2 pops
    predres prfm-slc-target rand ras rasv2 rcpc rcpc-immo rcpc3 rdm reserve-lr-for-ra rme sb sel2 sha2 sha3 sm4 spe
    spe-eef specres2 specrestrict ssbs strict-align tev the tlb-rmi tlbid tlbiw tme tracev8.4 trbe uaops v8a vh wfxt xs`]:
    '',
  // A processor may have them: it is a scalable type, or an intrinsic on one, that is refused.
  [`sme sme-b16b16 sme-f16f16 sme-f64f64 sme-f8f16 sme-f8f32 sme-fa64 sme-i16i64 sme-lutv2 sme-mop4 sme-tmop sme2 sme2p1
    sme2p2 sme2p3 ssve-aes ssve-bitperm ssve-fexpa ssve-fp8dot2 ssve-fp8dot4 ssve-fp8fma sve sve-aes sve-aes2 sve-b16b16
    sve-b16mm sve-bfscale sve-bitperm sve-f16f32mm sve-sha3 sve-sm4 sve2 sve2-aes sve2-bitperm sve2-sha3 sve2-sm4 sve2p1
    sve2p2 sve2p3`]: '',
  // Advice on speed, and the names under which LLVM keeps that for each processor
  [`addr-lsl-slow-14 aggressive-fma aggressive-interleaving alternate-sextload-cvt-f32-pattern alu-lsl-fast
    arith-bcc-fusion arith-cbz-fusion ascend-store-address avoid-ldapur balance-fp-ops cmp-bcc-fusion disable-fast-inc-vl
    disable-latency-sched-heuristic disable-ldp disable-maximize-scalable-bandwidth disable-stp
    disable-unpredicated-ld-st-lower enable-select-opt exynos-cheap-as-move force-32bit-jump-tables fuse-address
    fuse-addsub-2reg-const1 fuse-adrp-add fuse-aes fuse-arith-logic fuse-crypto-eor fuse-csel fuse-cset fuse-literals
    ldp-aligned-only max-interleave-factor-4 no-neg-immediates no-sve-fp-ld1r no-zcz-fp no-zcz-fpr64
    predictable-select-expensive slow-misaligned-128store slow-paired-128 slow-strqro-store store-pair-suppress
    stp-aligned-only use-experimental-zeroing-pseudos use-fixed-over-scalable-if-equal-cost use-postra-scheduler
    use-reciprocal-square-root use-wzr-to-vec-move zcm zcm-fpr128 zcm-fpr32 zcm-fpr64 zcm-gpr32 zcm-gpr64 zcz
    zcz-fp-workaround zcz-fpr128 zcz-gp zcz-gpr32 zcz-gpr64
    a320 a35 a510 a520 a520ae a53 a55 a57 a64fx a65 a710 a715 a72 a720 a720ae a73 a75 a76 a77 a78 a78ae a78c ampere1
    ampere1a ampere1b ampere1c apple-a10 apple-a11 apple-a12 apple-a13 apple-a14 apple-a15 apple-a16 apple-a17 apple-a7
    apple-m4 apple-m5 c1-nano c1-premium c1-pro c1-ultra carmel cortex-a725 cortex-r82 cortex-r82ae cortex-x1 cortex-x2
    cortex-x3 cortex-x4 cortex-x925 exynosm3 exynosm4 falkor fujitsu-monaka kryo neoverse512tvb neoversee1 neoversen1
    neoversen2 neoversen3 neoversev1 neoversev2 neoversev3 neoversev3AE olympus oryon-1 saphira thunderx thunderx2t99
    thunderx3t110 thunderxt81 thunderxt83 thunderxt88 tsv110`]: '',
  [[...REFUSED, ...RESERVABLE.map((n) => `reserve-x${n}`)].join(' ')]: '',
});

/** Every processor has them, and the code relies on it. */
export const BASELINE: readonly string[] = ['fp-armv8', 'neon'];

function checkTriple(triple: Triple): void {
  const isElf = /^(linux|unknown|none|elf|(free|net)bsd\d*)$/.test(triple.system);
  if (isDarwin(triple) && ['', 'unknown', 'none', 'macho'].includes(triple.environment)) return;
  if (isElf && !/ilp32|msvc|macho|coff|pauthtest|soft/.test(triple.environment)) return;
  const message = `the aarch64 target does not have the ABI of '${triple.text}'`;
  throw new GiselError([
    { severity: 'error', message, notes: ['compile for aarch64-linux-gnu or arm64-apple-macosx'] },
  ]);
}

export function checkSubtarget(subtarget: Subtarget): void {
  checkTriple(subtarget.machine.triple);
  checkFeatures(subtarget, REFUSED, BASELINE);
}
