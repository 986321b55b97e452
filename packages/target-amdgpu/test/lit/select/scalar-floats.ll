; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1151 -verify-machineinstrs %s -o - | FileCheck %s

; What is uniform stays in the scalar unit.
define amdgpu_cs i32 @uniform(float inreg %x, float inreg %y, i32 inreg %n) {
; CHECK-LABEL: uniform:
; CHECK:       ; %bb.0:
; CHECK-NEXT:    s_cvt_f32_i32 s3, s2
; CHECK-NEXT:    s_xor_b32 s1, s1, 0x80000000
; CHECK-NEXT:    s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
; CHECK-NEXT:    s_fmac_f32 s3, s0, s1
; CHECK-NEXT:    s_cmp_nge_f32 s3, 0x40600000
; CHECK-NEXT:    s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
; CHECK-NEXT:    s_cselect_b32 s0, 1, 0
; CHECK-NEXT:    s_cvt_i32_f32 s1, s3
; CHECK-NEXT:    s_and_b32 s0, s0, 1
; CHECK-NEXT:    s_cselect_b32 s0, s1, s2
  %z = sitofp i32 %n to float
  %negated = fneg float %y
  %sum = call float @llvm.fma.f32(float %x, float %negated, float %z)
  %isLess = fcmp ult float %sum, 3.5
  %whole = fptosi float %sum to i32
  %result = select i1 %isLess, i32 %whole, i32 %n
  ret i32 %result
}
