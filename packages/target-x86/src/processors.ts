// Processors and features, by LLVM's names. A processor lists only those features that choose instructions here.
import { GiselError, type Subtarget, type Triple } from '@gisel/core';
import { checkFeatures, wordTable } from '@gisel/core/target';
import { windowsEnvironment } from './windows/system.js';

const V2 = 'sse4.2 popcnt cx16';
const V3 = `${V2} avx2 bmi bmi2 f16c fma lzcnt movbe`;
const K10 = 'sse4a popcnt cx16 lzcnt prfchw';

export const cpus = wordTable({
  'x86-64': '',
  'x86-64-v2 nehalem westmere corei7 core_i7_sse4_2 core_aes_pclmulqdq': V2,
  'x86-64-v3 haswell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx': V3,
  'x86-64-v4': `${V3} avx512f`,

  nocona: 'sse3 cx16',
  'core2 core_2_duo_ssse3': 'ssse3 cx16',
  'penryn core_2_duo_sse4_1': 'sse4.1 cx16',
  'sandybridge corei7-avx core_2nd_gen_avx': `${V2} avx`,
  'ivybridge core-avx-i core_3rd_gen_avx': `${V2} f16c`,
  [`broadwell core_5th_gen_avx core_5th_gen_avx_tsx skylake alderlake raptorlake meteorlake arrowlake arrowlake-s
    arrowlake_s lunarlake pantherlake wildcatlake gracemont sierraforest grandridge clearwaterforest`]: `${V3} prfchw`,
  [`skylake-avx512 skylake_avx512 skx cascadelake cooperlake cannonlake icelake-client icelake_client icelake-server
    icelake_server tigerlake rocketlake sapphirerapids emeraldrapids graniterapids graniterapids-d graniterapids_d
    diamondrapids novalake knl knm mic_avx512`]: `${V3} prfchw avx512f`,
  'atom bonnell': 'ssse3 cx16 movbe',
  'silvermont slm atom_sse4_2 atom_sse4_2_movbe goldmont goldmont-plus goldmont_plus tremont': `${V2} movbe prfchw`,

  'k8 opteron athlon64 athlon-fx': 'prfchw',
  'k8-sse3 opteron-sse3 athlon64-sse3': 'sse3 prfchw',
  'amdfam10 barcelona': K10,
  btver1: `${K10} ssse3`,
  btver2: `${K10} bmi f16c movbe`,
  bdver1: `${K10} avx`,
  'bdver2 bdver3': `${K10} bmi f16c fma`,
  'bdver4 znver1 znver2 znver3': `${K10} ${V3}`,
  'znver4 znver5': `${K10} ${V3} avx512f`,
});

/** They ask for another kind of code, or for hardening. */
const REFUSED = `16bit-mode 32bit-mode x32 soft-float tagged-globals harden-sls-ijmp harden-sls-ret lvi-cfi
  lvi-load-hardening retpoline retpoline-external-thunk retpoline-indirect-branches retpoline-indirect-calls seses`.split(
  /\s+/,
);

/** Some are from LLVM's earlier releases, whose names Zig and Rust may still write. */
export const features = wordTable({
  sse2: 'sse',
  'sse3 aes gfni kl pclmul sha widekl': 'sse2',
  'ssse3 sse4a': 'sse3',
  'sse4.1': 'ssse3',
  'sse4.2': 'sse4.1',
  avx: 'sse4.2',
  'avx2 f16c fma sm3 vpclmulqdq': 'avx',
  'fma4 xop': 'avx sse4a',
  'avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8 sha512 sm4 vaes': 'avx2',
  avx512f: 'avx2 f16c fma',
  [`avx10.1 avx10.1-256 avx10.1-512 avx10.2 avx10.2-256 avx10.2-512 avx512bf16 avx512bitalg avx512bw avx512cd avx512dq
    avx512er avx512fp16 avx512ifma avx512pf avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vp2intersect
    avx512vpopcntdq`]: 'avx512f',
  [`3dnow 3dnowa 64bit 64bit-mode adx amx-avx512 amx-bf16 amx-complex amx-fp16 amx-fp8 amx-int8 amx-movrs amx-tf32
    amx-tile amx-transpose bmi bmi2 ccmp cf cldemote clflushopt clwb clzero cmov cmpccxadd crc32 cx16 cx8 egpr enqcmd
    evex512 fsgsbase fxsr hreset inline-asm-use-gpr32 invpcid lwp lzcnt mmx movbe movdir64b movdiri movrs mwaitx ndd nf
    nopl pconfig pku popcnt ppx prefetchi prefetchwt1 prfchw ptwrite push2pop2 raoint rdpid rdpru rdrnd rdseed rtm sahf
    serialize sgx shstk sse sse-unaligned-mem tbm tsxldtrk uintr usermsr waitpkg wbnoinvd x87 xsave xsavec xsaveopt xsaves
    zu`]: '',
  // Advice on speed
  [`allow-light-256-bit branch-hint branchfusion ermsb false-deps-getmant false-deps-lzcnt-tzcnt false-deps-mulc
    false-deps-mullq false-deps-perm false-deps-popcnt false-deps-range fast-11bytenop fast-15bytenop fast-7bytenop
    fast-bextr fast-dpwssd fast-gather fast-hops fast-imm16 fast-lzcnt fast-movbe fast-scalar-fsqrt
    fast-scalar-shift-masks fast-shld-rotate fast-variable-crosslane-shuffle fast-variable-perlane-shuffle
    fast-vector-fsqrt fast-vector-shift-masks faster-shift-than-shuffle fsrm idivl-to-divb idivq-to-divl lea-sp
    lea-uses-ag macrofusion no-bypass-delay no-bypass-delay-blend no-bypass-delay-mov no-bypass-delay-shuffle
    pad-short-functions prefer-128-bit prefer-256-bit prefer-legacy-setcc prefer-mask-registers
    prefer-movmsk-over-vtest prefer-no-gather prefer-no-scatter sbb-dep-breaking slow-3ops-lea slow-incdec slow-lea
    slow-pmaddwd slow-pmulld slow-pmullq slow-shld slow-two-mem-ops slow-unaligned-mem-16 slow-unaligned-mem-32
    tuning-fast-imm-vector-shift use-glm-div-sqrt-costs use-slm-arith-costs vzeroupper`]: '',
  [REFUSED.join(' ')]: '',
});

/** Every processor has them, and the code relies on it. */
export const BASELINE: readonly string[] = ['sse2', 'x87', 'cmov'];

export const isLinux = ({ text }: Triple): boolean => text.includes('-linux');

function checkTriple(triple: Triple): void {
  if (windowsEnvironment(triple)) return;
  const isElf = isLinux(triple) || /^(unknown|none|elf|(free|net)bsd\d*)$/.test(triple.system);
  if (isElf && !/x32|msvc|macho|coff/.test(triple.environment)) return;
  const message = `the x86 target has the 64-bit ABIs of System V and of Windows, which '${triple.text}' does not use`;
  throw new GiselError([
    {
      severity: 'error',
      message,
      notes: ['compile for x86_64-linux-gnu, x86_64-w64-mingw32 or x86_64-pc-windows-msvc'],
    },
  ]);
}

export function checkSubtarget(subtarget: Subtarget): void {
  checkTriple(subtarget.machine.triple);
  checkFeatures(subtarget, REFUSED, BASELINE);
}
