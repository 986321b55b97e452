; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: literal_second:
; CHECK:      v_mul_f32_e32 v0, 0x41200000, v0
define amdgpu_vs float @literal_second(float %x) {
  %y = fmul float %x, 10.0
  ret float %y
}

; CHECK-LABEL: scalar_second:
; CHECK: v_subrev_f32_e32 v0, s0, v0
define amdgpu_vs float @scalar_second(float inreg %s, float %x) {
  %y = fsub float %x, %s
  ret float %y
}

; CHECK-LABEL: mask_in_vcc:
; CHECK:      v_cmp_lt_f32_e32 vcc, v0, v1
; CHECK-NEXT: v_cndmask_b32_e32 v0, v3, v2, vcc
define amdgpu_vs float @mask_in_vcc(float %a, float %b, float %x, float %y) {
  %less = fcmp olt float %a, %b
  %z = select i1 %less, float %x, float %y
  ret float %z
}

; CHECK-LABEL: literal_addend:
; CHECK: v_madak_f32 v0, v0, v1, 0x41200000
define amdgpu_vs float @literal_addend(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %z = call float @llvm.fmuladd.f32(float %x, float %y, float 10.0)
  ret float %z
}

; CHECK-LABEL: small_constant:
; CHECK: s_addk_i32 s0, 0x3e8
define amdgpu_vs i32 @small_constant(i32 inreg %x) {
  %y = add i32 %x, 1000
  ret i32 %y
}

declare float @llvm.fmuladd.f32(float, float, float)
