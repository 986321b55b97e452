// Functions of finished MIR, but for waits and no-ops, in which a few registers meet in every kind of instruction.
import { randomSource } from './random-kernel.mjs';

/** V, W and X stand for one, two and four VGPRs; S, P and Q for as many SGPRs; A for an AGPR, and M for a lane mask. */
const E = 'implicit $exec';
const F = `implicit $mode, ${E}`;
const FLAT = `${E}, implicit $flat_scr`;
const SAMPLE = 'W, $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15';
const IMAGE = ':: (load (s32), addrspace 8)';

/** Each row: the first and last generation, and an instruction. */
// prettier-ignore
const INSTRUCTIONS = [
  [6, 12, `V = V_MOV_B32_e32 V, ${E}`],
  [6, 12, `V = V_MOV_B32_e32 S, ${E}`],
  [6, 12, `V = V_MOV_B32_e32 0, ${E}`],
  [6, 12, `V = V_AND_B32_e32 V, V, ${E}`],
  [6, 12, `V = V_RCP_F32_e32 V, ${F}`],
  [6, 12, `W = V_SQRT_F64_e32 W, ${F}`],
  [6, 12, `V = V_CNDMASK_B32_e32 V, V, implicit $vcc, ${E}`],
  [6, 12, `V = V_CNDMASK_B32_e64 0, V, 0, V, M, ${E}`],
  [6, 12, `V, M = V_ADDC_U32_e64 V, V, M, 0, ${E}`],
  [6, 12, `V_CMP_EQ_U32_e32 V, V, implicit-def $vcc, ${E}`],
  [6, 12, `M = V_CMP_EQ_U32_e64 V, V, ${E}`],
  [6, 12, `EXEC = V_CMP_EQ_U32_e64 V, V, ${E}`],
  [6, 12, `V = V_DIV_FMAS_F32_e64 0, V, 0, V, 0, V, 0, 0, implicit $mode, implicit $vcc, ${E}`],
  [6, 12, `S = V_READFIRSTLANE_B32 V, ${E}`],
  [6, 12, 'S = V_READLANE_B32 V, S'],
  [6, 12, '$vgpr1 = V_WRITELANE_B32 S, 1, $vgpr1'],
  [8, 12, `$vgpr2 = V_MOV_B32_dpp $vgpr2, V, 1, 15, 15, 0, ${E}`],
  [10, 12, `$vgpr3 = V_PERMLANE16_B32_e64 0, V, 0, S, 0, S, $vgpr3, 0, ${E}`],
  [6, 8, `$vgpr0 = V_MOVRELS_B32_e32 $vgpr2, implicit $m0, ${E}, implicit $vgpr2_vgpr3`],
  [6, 10, `V = V_INTERP_P1_F32 V, 0, 0, implicit $mode, implicit $m0, ${E}`],
  [6, 12, 'S = S_MOV_B32 S'],
  [6, 12, 'P = S_MOV_B64 0'],
  [6, 12, '$m0 = S_MOV_B32 S'],
  [6, 12, '$vcc_lo = S_MOV_B32 S'],
  [6, 12, '$exec = S_MOV_B64 P'],
  [6, 12, 'P = S_MOV_B64 $exec'],
  [6, 12, 'S = S_MOVRELS_B32 S, implicit $m0'],
  [6, 12, 'S = S_GETREG_B32 1, implicit $mode'],
  [6, 12, 'S_SETREG_B32 S, 1, implicit-def $mode, implicit $mode'],
  [10, 12, 'S_DENORM_MODE 3, implicit-def $mode, implicit $mode'],
  [6, 12, `S_SENDMSG 1, ${E}, implicit $m0`],
  [11, 12, 'S = S_SENDMSG_RTN_B32 128'],
  [6, 12, 'S_TTRACEDATA implicit $m0'],
  [6, 11, 'S_BARRIER'],
  [6, 12, 'S_DCACHE_INV'],
  [6, 12, '$vcc = S_LOAD_DWORDX2_IMM P, 0, 0'],
  [6, 12, 'S_NOP 1'],
  [6, 12, 'P = S_GETPC_B64'],
  [6, 12, 'P = S_AND_SAVEEXEC_B64 P, implicit-def $exec, implicit-def $scc, implicit $exec'],
  [6, 9, `V_CMPX_EQ_U32_e32 V, V, implicit-def $vcc, implicit-def $exec, ${E}`],
  [6, 12, `V_NOP_e32 ${E}`],
  [9, 12, `$vgpr4 = GLOBAL_LOAD_SHORT_D16_HI W, 0, 0, $vgpr4, ${E}`],
  [7, 12, `V = FLAT_ATOMIC_ADD_RTN W, V, 0, 1, ${FLAT}`],
  [7, 12, `FLAT_ATOMIC_ADD W, V, 0, 0, ${FLAT}`],
  [6, 11, `TBUFFER_STORE_FORMAT_XYZW_OFFSET X, Q, 0, 0, 1, 0, 0, ${E}`],
  [6, 9, `IMAGE_STORE_V4_V2 X, ${SAMPLE}, 15, 0, 0, 0, 0, 0, 0, 0, ${E} :: (store (s128), addrspace 8)`],
  [6, 10, 'P = S_MEMTIME'],
  [6, 12, 'S = S_LOAD_DWORD_IMM P, 0, 0'],
  [6, 12, 'S = S_BUFFER_LOAD_DWORD_IMM Q, 0, 0'],
  [6, 12, `V = BUFFER_LOAD_DWORD_OFFEN V, Q, S, 0, 0, 0, ${E}`],
  [6, 11, `BUFFER_STORE_DWORD_OFFEN V, V, Q, 0, 0, 0, 0, ${E}`],
  [6, 11, `BUFFER_STORE_DWORDX4_OFFSET X, Q, 0, 0, 0, 0, ${E}`],
  [6, 11, `BUFFER_ATOMIC_ADD_OFFSET V, Q, 0, 0, 0, ${E}`],
  [6, 11, `$vgpr0 = BUFFER_ATOMIC_ADD_OFFSET_RTN $vgpr0, Q, 0, 0, 1, ${E}`],
  [10, 11, `BUFFER_ATOMIC_FMAX_OFFSET V, Q, 0, 0, 0, ${E}`],
  [6, 9, `BUFFER_WBINVL1 ${E}`],
  [10, 11, `BUFFER_GL0_INV ${E}`],
  [10, 11, `BUFFER_GL1_INV ${E}`],
  [7, 12, `V = FLAT_LOAD_DWORD W, 0, 0, ${FLAT}`],
  [7, 12, `V = FLAT_LOAD_DWORD W, 0, 0, ${FLAT} :: (load (s32), addrspace 1)`],
  [7, 12, `FLAT_STORE_DWORDX4 W, X, 0, 0, ${FLAT}`],
  [9, 12, `V = GLOBAL_LOAD_DWORD_SADDR P, V, 0, 0, ${E}`],
  [9, 12, `GLOBAL_STORE_DWORD W, V, 0, 0, ${E}`],
  [9, 12, `V = SCRATCH_LOAD_DWORD V, 0, 0, ${FLAT}`],
  [6, 9, `V = IMAGE_SAMPLE_V1_V2 ${SAMPLE}, Q, 1, 0, 0, 0, 0, 0, 0, 0, ${E} ${IMAGE}`],
  [10, 11, `V = IMAGE_SAMPLE_V1_V2_gfx10 ${SAMPLE}, Q, 1, 1, 0, 0, 0, 0, 0, 0, 0, ${E} ${IMAGE}`],
  [6, 9, `V = IMAGE_GET_RESINFO_V1_V2 ${SAMPLE}, 1, 0, 0, 0, 0, 0, 0, ${E}`],
  [10, 11, `V = IMAGE_GET_LOD_V1_V2_gfx10 ${SAMPLE}, Q, 1, 1, 0, 0, 0, 0, 0, 0, ${E}`],
  [6, 12, `V = DS_READ_B32 V, 0, 0, implicit $m0, ${E}`],
  [6, 12, `DS_WRITE_B32 V, V, 0, 0, implicit $m0, ${E}`],
  [6, 11, `V = DS_ADD_RTN_U32 V, V, 0, 1, implicit $m0, ${E}`],
  [6, 12, `V = DS_APPEND 0, 0, implicit $m0, ${E}`],
  [6, 12, `V = DS_SWIZZLE_B32 V, 0, 0, ${E}`],
  [8, 12, `V = DS_BPERMUTE_B32 V, V, 0, ${E}`],
  [6, 12, `EXP 0, V, V, V, V, 0, 0, 15, ${E}`],
  [8, 10, `V = V_MOV_B32_sdwa 0, V, 0, 4, 0, 6, ${E}`],
  [9, 12, `V = V_PK_ADD_F16 8, V, 8, V, 0, 0, 0, 0, 0, ${F}`],
  [8, 12, `W = V_LSHLREV_B64_e64 V, W, ${E}`],
  [12, 12, `V = BUFFER_LOAD_DWORD_OFFEN V, Q, $sgpr_null, 0, 0, 0, ${E}`],
  [12, 12, `V = IMAGE_SAMPLE_V1_V2_gfx12 V, ${SAMPLE.replace('W', 'V')}, Q, 1, 1, 0, 0, 0, 0, 0, 0, 0, ${E} ${IMAGE}`],
  [12, 12, `V = IMAGE_LOAD_V1_V2_gfx12 V, ${SAMPLE.replace('W', 'V')}, 1, 1, 0, 0, 0, 0, 0, ${E} ${IMAGE}`],
  [12, 12, `GLOBAL_INV 16, ${E}`],
  [12, 12, `GLOBAL_WB 24, ${E}`],
  [12, 12, 'S_BARRIER_SIGNAL_IMM -1'],
  [11, 12, `V = V_PERMLANE64_B32 V, ${E}`],
];

const MATRIX = [
  `$agpr0_agpr1_agpr2_agpr3 = V_MFMA_F32_4X4X1F32_e64 V, V, $agpr0_agpr1_agpr2_agpr3, 0, 0, 0, ${F}`,
  `$agpr4_agpr5_agpr6_agpr7 = V_MFMA_F32_16X16X4F32_e64 V, A, $agpr0_agpr1_agpr2_agpr3, 0, 0, 0, ${F}`,
  `A = V_ACCVGPR_WRITE_B32_e64 V, ${E}`,
  `V = V_ACCVGPR_READ_B32_e64 A, ${E}`,
].map((instruction) => [9, 9, instruction]);

/** Y stands for eight VGPRs, and Z for sixteen. */
const LATER_MATRIX = [
  `X = V_MFMA_F32_4X4X1F32_vgprcd_e64 V, V, X, 0, 0, 0, ${F}`,
  `X = V_MFMA_F32_16X16X16F16_vgprcd_e64 W, W, X, 0, 0, 0, ${F}`,
  `early-clobber Z = V_MFMA_F32_32X32X2F32_vgprcd_e64 V, V, Z, 0, 0, 0, ${F}`,
  `W = V_MFMA_F64_4X4X4F64_vgprcd_e64 W, W, W, 0, 0, 0, ${F}`,
  `early-clobber Y = V_MFMA_F64_16X16X4F64_vgprcd_e64 W, W, Y, 0, 0, 0, ${F}`,
  `W = V_FMA_F64_e64 0, W, 0, W, 0, W, 0, 0, ${F}`,
  `V = V_DOT2_F32_F16 8, V, 8, V, 8, V, 0, 0, 0, 0, 0, ${F}`,
].map((instruction) => [9, 9, instruction]);
/** Each reads what the other writes. */
const wmmaOf = (generation) =>
  [
    [0, 8],
    [8, 0],
  ].map(([to, from]) => {
    const [sum, factor] = [tuple('vgpr', to, 8), tuple('vgpr', from, generation === 11 ? 8 : 4)];
    const opcode = `V_WMMA_F32_16X16X16_F16_${generation === 11 ? 'twoaddr_w32' : 'w32_twoaddr'}`;
    return [11, 12, `early-clobber ${sum} = ${opcode} 8, ${factor}, 8, ${factor}, 8, ${sum}, 0, 0, ${E}`];
  });
const NOT_IN_CDNA2 = /^EXP|IMAGE|INTERP|WBINVL1|DS_ADD_RTN/;
const BRANCHES = ['S_CBRANCH_SCC1 TO, implicit $scc', 'S_CBRANCH_VCCZ TO, implicit $vcc', `S_CBRANCH_EXECZ TO, ${E}`];

const tuple = (file, first, length) => `$${Array.from({ length }, (_, i) => file + (first + i)).join('_')}`;

/** `count` functions for a processor of that generation, the same for each seed. */
export function randomSequences(seed, count, { generation, waveSize, cdna }) {
  const random = randomSource(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const registers = {
    V: () => tuple('vgpr', below(6), 1),
    A: () => tuple('agpr', below(8), 1),
    W: () => tuple('vgpr', cdna >= 2 ? 2 * below(3) : below(5), 2),
    X: () => tuple('vgpr', cdna >= 2 ? 2 * below(2) : below(3), 4),
    Y: () => tuple('vgpr', 2 * below(3), 8),
    Z: () => tuple('vgpr', 2 * below(3), 16),
    S: () => tuple('sgpr', below(8), 1),
    P: () => (below(5) ? tuple('sgpr', 2 * below(4), 2) : '$vcc'),
    Q: () => tuple('sgpr', 4 * below(2), 4),
    M: () => (waveSize === 64 ? registers.P() : registers.S()),
    EXEC: () => (waveSize === 64 ? '$exec' : '$exec_lo'),
  };
  const available = INSTRUCTIONS.filter(
    ([first, last, text]) => generation >= first && generation <= last && !(cdna >= 2 && NOT_IN_CDNA2.test(text)),
  );
  if (cdna >= 2) available.push(...LATER_MATRIX, ...LATER_MATRIX, ...LATER_MATRIX);
  if (generation >= 11 && waveSize === 32) available.push(...wmmaOf(generation));
  if (cdna === 1) available.push(...MATRIX, ...MATRIX, ...MATRIX);
  const write = (_, index) => {
    // A few kinds at a time, so that pairs and triples of them come up.
    const kinds = Array.from({ length: 2 + below(6) }, () => pick(available)[2]);
    const blocks = 1 + below(4);
    const lines = [];
    for (let block = 0; block < blocks; block++) {
      lines.push(`bb.${block}:`);
      for (let left = below(10); left > 0; left--) {
        lines.push(`  ${pick(kinds).replace(/\b(?:[VWXYZSPQMA]|EXEC)\b/g, (name) => registers[name]())}`);
      }
      if (block === blocks - 1) lines.push('  S_ENDPGM 0');
      else if (below(3)) lines.push(`  ${pick(BRANCHES).replace('TO', `%bb.${1 + below(blocks - 1)}`)}`);
    }
    const info = `machineFunctionInfo: { isEntryFunction: ${below(4) > 0 || kinds.some((kind) => kind.startsWith('EXP'))} }`;
    return `---\nname: f${index}\n${info}\nbody: |\n  ${lines.join('\n  ')}\n...\n`;
  };
  return Array.from({ length: count }, write).join('');
}
