import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';
import { assemble, assembleWithLLVM, codeOf } from '../../../test/support/rows.js';
import { describeWith } from '../../../test/support/tools.js';

const PROCESSORS = { 8: 'gfx803', 9: 'gfx908', 10: 'gfx1030', 11: 'gfx1100' };

/** By the generations that have them: spellings that the printer does not use. `VCC` is as wide as a wave. */
const SPELLINGS = {
  '8 9 10 11': `
    v_add_f32 v0, v1, v2
    V_ADD_F32 v0, s1, v2
    v_add_f32 v0, v1, s2
    v_add_f32 v[3], v[1+1], v[4:4]
    v_add_f32_e64 v0, v1, v2
    v_add_f32 v0, 3.14159, v2
    v_add_f32 v0, -.5, v2
    v_add_f32 v0, 1e3, v2
    v_add_f32 v0, -0.0, v2
    v_add_f32 v0, 0x3f800000, v2
    v_add_f32 v0, 0.15915494, v2
    v_add_f32 v0, neg(1.0), v1
    v_add_f32 v0, -|2.5|, v1
    v_add_f32 v0, neg(5), v1
    v_add_f32 v0, abs(-4.0), v1
    v_add_f32 v0, -v1, abs(v2)
    v_add_f32 v0, neg(abs(s1)), -|v2| clamp mul:2
    v_fma_f32 v0, |1|, -|-2.0|, - v3 div:2
    v_fma_f32 v0, v1, v2, |1| clamp
    v_mul_lo_u32_e64 v0, s1, s1
    v_mov_b32 v0, (1 << 20) | 5
    v_mov_b32 v0, 0xffffffff
    v_mov_b32 v0, -17
    v_mov_b32 v0, 2.0
    v_mov_b32 v0, lit(100)
    v_mov_b32 v0, ttmp3
    v_mov_b32 v0, exec_hi
    v_mov_b32 v0, scc
    v_rcp_f64 v[0:1], 2.5
    v_rcp_f64 v[0:1], 0x3ff00000
    v_rcp_f64 v[0:1], 0x3ff0000000000000
    v_rcp_f64 v[0:1], 65
    v_rcp_f64 v[0:1], -100
    v_rcp_f64 v[0:1], neg(2.5)
    v_rcp_f64 v[0:1], neg(5)
    v_rcp_f64 v[0:1], 0.15915494309189532
    v_cndmask_b32 v0, v1, v2
    v_cndmask_b32 v0, -1.0, v2, VCC
    v_cndmask_b32 v0, -v1, |v2|, VCC
    v_cmp_lt_f32 v1, v2
    v_cmp_lt_f32 VCC, v1, v2
    v_cmp_eq_u32 VCC, v1, 7
    v_readfirstlane_b32 s0, v1
    v_readlane_b32 s0, v1, 63
    v_writelane_b32 v0, s1, m0
    v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0
    v_mov_b32_dpp v0, v1 quad_perm:[1,0,3,2] bank_mask:3
    v_add_f32 v0, -v1, |v2| row_half_mirror row_mask:0xa
    s_mov_b64 s[0:1], 0xffffffff
    s_mov_b64 s[0:1], -100
    s_mov_b64 exec, -1
    s_mov_b64 vcc, 1.0
    s_add_u32 s0, 1000, 1000
    s_movk_i32 s0, -2
    s_getreg_b32 s0, hwreg(HW_REG_MODE)
    s_getreg_b32 s0, hwreg(HW_REG_LDS_ALLOC, 12, 9)
    s_setreg_imm32_b32 hwreg(1, 0, 4), 3
    s_setreg_b32 0x1801, s2
    s_waitcnt 0
    s_waitcnt vmcnt(0)
    s_waitcnt lgkmcnt(1) & vmcnt(2)
    s_waitcnt expcnt(3), lgkmcnt(0) vmcnt(15)
    s_sendmsg sendmsg(MSG_INTERRUPT)
    s_endpgm
    s_wakeup
    s_load_dword s0, s[0:1]
    s_load_dwordx4 s[4:7], s[0:1], 4 * 4 glc
    s_buffer_load_dword s0, s[4:7], m0
    flat_load_dword v0, v[0:1] glc slc
    flat_atomic_add v0, v[0:1], v2 glc
    flat_atomic_cmpswap_x2 v[0:1], v[2:5]
    buffer_load_dword v0, off, s[0:3], 0
    buffer_store_dwordx2 v[0:1], v[2:3], s[0:3], s4 idxen offen offset:16 glc
    buffer_atomic_add v0, v1, s[0:3], 0 offen glc
    tbuffer_load_format_x v0, off, s[0:3], 0
    ds_read2_b32 v[0:1], v2 offset1:4
    ds_write_b64 v0, v[2:3] offset:65535
    ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 0, 2, 1, 3)
    ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pip")
    ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)
    ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 16)
    ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 4)
    exp pos0 v0, off, v2, off done
    s_mov_b32 s0, far@abs32@lo
    v_mov_b32 v0, far@abs32@hi
    s_add_u32 s0, s0, far@rel32@lo+4
    s_addc_u32 s1, s1, far@gotpcrel32@hi+12
    1: s_cbranch_execz 1b
    s_branch 1f\\n s_nop 0\\n 1:
    s_branch 3
    1: s_mov_b32 s0, 2f - 1b\\n 2:
    lanes = 4\\n v_mov_b32 v[lanes + 1], lanes`,
  '8 9 10': `
    v_add_f16 v0, 0.1, v1
    v_add_f16 v0, 2049.0, v1
    v_add_f16 v0, 65504.0, v1
    v_add_f16 v0, 0xffff, v1
    v_add_f16 v0, -0.5, v1
    v_mov_b32 v0, v1 src0_sel:WORD_1
    v_and_b32 v0, sext(v1), v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD
    v_mov_b32_sdwa v0, v1
    v_cmp_lt_f32 VCC, -v1, v2 src1_sel:BYTE_2
    v_interp_p1_f32 v0, v1, attr31.w
    s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 2)
    s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
    exp mrt0 v0, v0, v1, v1 done compr vm`,
  '8 9': `
    v_add_u16 v0, 1.0, v1
    v_add_u16 v0, 0xffff, v1
    v_madak_f32 v0, v1, v2, 1.0
    v_madmk_f16 v0, v1, 2.5, v2
    v_mov_b32 v0, v1 row_bcast:31 row_mask:0xc
    v_mov_b32 v0, v1 wave_shr:1
    v_cmpx_le_u32 exec, 1, v4
    s_mov_b64 flat_scratch, s[0:1]
    s_getreg_b32 s0, hwreg(HW_REG_HW_ID)
    s_set_gpr_idx_on s0, gpr_idx(DST, SRC0)
    image_sample v[0:2], v[4:5], s[0:7], s[8:11] dmask:0xb unorm`,
  8: `
    v_add_u32 v0, vcc, v1, v2
    v_addc_u32 v0, s[0:1], v1, v2, vcc`,
  9: `
    v_add_co_u32 v0, vcc, v1, v2
    v_accvgpr_write_b32 acc3, 1.0
    v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3] blgp:2`,
  '9 10 11': `
    v_pk_add_f16 v0, 1.0, v1
    v_pk_fma_f16 v0, v1, v1, v2 op_sel_hi:[0,1] neg_lo:[1,0,0]
    v_fma_mix_f32 v0, -v1, |v2|, v3 op_sel_hi:[1,0,1]
    v_mad_u16 v0, v1, v2, v3 op_sel:[1,0,0,1]
    v_swap_b32 v0, v1
    v_dot2c_f32_f16 v0, v1, v2
    s_mov_b64 s[0:1], src_shared_base
    s_mov_b32 s0, private_base
    s_load_dword s0, s[0:1], -4
    s_load_dword s0, s[0:1], s2 offset:0
    s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES, 16, 16)
    s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
    global_load_dword v0, v[0:1], off offset:-8
    global_store_dwordx4 v0, v[4:7], s[2:3] offset:2047 slc
    scratch_load_ubyte v0, off, s2`,
  '10 11': `
    v_fma_f32 v0, 2.5, s0, 2.5
    v_pk_add_f16 v0, 2.5, v1
    v_pk_add_u16 v0, 0x10001, v1
    v_add_co_u32 v0, null, s1, s2
    v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo
    v_cmpx_le_u32 1, v4
    v_cmpx_lt_f32 v4, -s0
    v_mov_b32 v0, v1 row_xmask:3
    v_permlanex16_b32 v0, v1, s0, s1 op_sel:[1,0]
    s_mov_b32 s105, null
    s_waitcnt_vscnt null, 0
    s_waitcnt_depctr depctr_va_vdst(0)
    s_waitcnt_depctr depctr_sa_sdst(0) depctr_hold_cnt(0) depctr_va_vcc(0)
    s_waitcnt_depctr depctr_va_sdst(5) & depctr_va_ssrc(0) & depctr_vm_vsrc(2)
    s_getreg_b32 s0, hwreg(HW_REG_SHADER_CYCLES)
    s_getreg_b32 s0, hwreg(HW_REG_HW_ID1)
    image_load v[0:2], v[4:5], s[0:7] dmask:3 dim:2D tfe`,
  11: `
    global_load_b64 v[0:1], v2, s[0:1] dlc
    s_andn2_b32 s0, s1, s2
    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
    s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
    s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)`,
};

const ours = (cpu: string, text: string) => assemble(createPipeline({ target: amdgpu, cpu }), text);

describeWith(['llvm-mc-22'], 'written text gives the bytes and relocations that llvm-mc gives', () => {
  test.each(Object.entries(PROCESSORS))('on GFX%s', (generation, cpu) => {
    const text = Object.entries(SPELLINGS)
      .flatMap(([generations, lines]) =>
        generations.split(' ').includes(generation) ? lines.trim().split(/\n\s*/) : [],
      )
      .map((line) => line.replace(/\bVCC\b/, Number(generation) < 10 ? 'vcc' : 'vcc_lo'))
      .map(
        (line) =>
          `.section .text.${line.replace(/\W/g, (char) => `_${char.charCodeAt(0)}`)},"ax"\n${line.replaceAll('\\n', '\n')}`,
      )
      .join('\n');
    const theirs = codeOf(assembleWithLLVM(text, ['-triple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`]));
    expect(Object.keys(theirs.code).length).toBeGreaterThan(100);
    expect(codeOf(ours(cpu, text))).toEqual(theirs);
  });
});

test('modifiers come in any order', () => {
  const code = (text: string) => codeOf(ours('gfx900', `.section .text.a,"ax"\n${text}`));
  expect(code('buffer_load_dword v0, v1, s[0:3], 0 slc offset:4 glc offen')).toEqual(
    code('buffer_load_dword v0, v1, s[0:3], 0 offen offset:4 glc slc'),
  );
});

describe('what cannot be encoded as written is an error, at the ^', () => {
  test.each([
    ['gfx900', '^v_frobnicate v0', 'unknown instruction'],
    ['gfx900', '^v_xor3_b32 v0, v1, v2, v3', 'not supported on gfx900'],
    ['gfx1100', '^v_mov_b32_sdwa v0, v1', 'not supported on gfx1100'],
    ['gfx1100', '^ds_cmpst_b32 v0, v1, v2', 'unknown instruction'],
    ['gfx900', 'v_add_f32 v0, v1^', 'expected an operand'],
    ['gfx900', 'v_add_f32 v0, v1, v2 ^glc', 'expected the end'],
    ['gfx900', 'v_add_f32 v0, v1, v2 clamp ^clamp', 'expected the end'],
    ['gfx900', 'v_add_f32_e32 v0, v1, ^s2', 'expected a vector register of 32 bits'],
    ['gfx900', 'v_add_f32 ^v256, v1, v2', 'has no register v256'],
    ['gfx900', 's_mov_b32 ^s102, 0', 'has no register s102'],
    ['gfx900', 's_mov_b32 s0, ^null', 'has no register null'],
    ['gfx1030', 's_mov_b32 ^flat_scratch_lo, 0', 'has no register'],
    ['gfx900', 's_mov_b32 ^src_scc, 0', 'cannot be that register'],
    ['gfx900', 's_mov_b64 ^s[1:2], 0', 'multiple of 2'],
    ['gfx900', 's_mov_b32 s0, ^v1', 'expected a scalar register'],
    ['gfx1030', 'v_cmp_eq_u32_e64 ^s[0:1], v0, v1', 'of 32 bits'],
    ['gfx900', 'v_add_f32 v0, s1, ^s2', 'constant bus'],
    ['gfx900', 'v_cndmask_b32 v0, ^s1, v2, vcc', 'constant bus'],
    ['gfx900', 'v_madak_f32 v0, s1, v2, ^1.0', 'constant bus'],
    ['gfx1030', 'v_fma_f32 v0, s1, s2, ^100', 'constant bus'],
    ['gfx1030', 'v_lshlrev_b64 v[0:1], s0, ^s[2:3]', 'constant bus'],
    ['gfx900', 'v_fma_f32 v0, v1, v2, ^2.5', 'only inline constants'],
    ['gfx900', 'buffer_load_dword v0, off, s[0:3], ^100', 'only inline constants'],
    ['gfx900', 's_add_u32 s0, 100, ^200', 'one literal'],
    ['gfx900', 'v_mov_b32 v0, ^0x100000000', 'does not fit in 32 bits'],
    ['gfx900', 'v_add_u16 v0, ^65536, v1', 'does not fit in 16 bits'],
    ['gfx900', 'v_add_f16 v0, ^65520.0, v1', 'out of the range'],
    ['gfx900', 'v_rcp_f64 v[0:1], ^0.1', "a literal's 32 bits"],
    ['gfx900', 'v_mov_b32 v0, ^lit(1)', 'cannot be made a literal'],
    ['gfx900', 's_mov_b32 s0, ^far', 'needs a form'],
    ['gfx900', 'v_and_b32 v0, ^-v1, v2', 'cannot have that modifier'],
    ['gfx900', 'v_div_scale_f32 v0, vcc, ^|v1|, v2, v3', 'no bit for that modifier'],
    ['gfx900', 'v_cmp_lt_f32_sdwa vcc, v1, v2 ^clamp', 'no bit for that modifier'],
    ['gfx803', 'v_mov_b32_sdwa v0, ^s1', 'expected a vector register'],
    ['gfx1030', 'v_mov_b32 v0, v1 ^row_bcast:15', 'has no row_bcast:15'],
    ['gfx900', 'v_mov_b32 v0, v1 row_shl:^16', 'from 1 to 15'],
    ['gfx900', 's_waitcnt lgkmcnt(^16)', 'from 0 to 15'],
    ['gfx900', 's_nop ^65536', 'to 65535'],
    ['gfx900', 's_cmpk_lt_u32 s0, ^-1', 'from 0 to 65535'],
    ['gfx900', 'ds_read_b32 v0, v1 offset:^far', 'expected a number'],
    ['gfx900', 'global_load_dword v0, v[0:1], off offset:^4096', 'from -4096 to 4095'],
    ['gfx803', 'flat_load_dword v0, v[0:1] offset:^4', 'from 0 to 0'],
    ['gfx900', 'global_atomic_add ^v0, v[0:1], v2, off', "'glc'"],
    ['gfx900', 'buffer_load_dword v0, v1, s[0:3], 0^', "expected 'offen'"],
    ['gfx900', 'image_load ^v[0:1], v[4:5], s[0:7] dmask:7', 'the data has 96 bits'],
    ['gfx1030', 'image_load v0, ^v4, s[0:7] dmask:1 dim:2D', 'the address has 64 bits'],
    ['gfx1100', 's_waitcnt_vscnt ^s0, 0', "expected 'null'"],
    ['gfx700', '^s_nop 0', 'no encodings'],
  ])('%s: %s', (cpu, marked, message) => {
    const ir = `define void @f() {\n  call void asm sideeffect "s_nop 0\\0A${marked.replace('^', '')}", ""()\n  ret void\n}`;
    const compile = () => createPipeline({ target: amdgpu, cpu }).emitObject(parseIR(ir));
    expect(compile).toThrow(message);
    if (cpu !== 'gfx700') expect(compile).toThrow(`at line 2, column ${marked.indexOf('^') + 1} of`);
  });
});

test('on GFX10.1, a branch over 63 words is refused', () => {
  const module = () => parseIR('module asm "s_branch 1f\\0A.fill 63, 4, 0xbf800000\\0A1:"');
  const compile = (cpu) => createPipeline({ target: amdgpu, cpu }).emitObject(module());
  expect(() => compile('gfx1010')).toThrow('exactly 63 words');
  expect(() => compile('gfx1030')).not.toThrow();
});
