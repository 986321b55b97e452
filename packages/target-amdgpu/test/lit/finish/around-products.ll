; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx942 %s -o - | FileCheck %s

; A product ignores EXEC, so the branch around it stays, however short the way.
define amdgpu_gs <4 x float> @skipped(i32 %lane, float %a, <4 x float> %sums) {
; CHECK-LABEL: skipped:
; CHECK:         s_cbranch_execz
; CHECK:         v_mfma_f32_4x4x1
entry:
  %some = icmp ult i32 %lane, 64
  br i1 %some, label %multiply, label %exit
multiply:
  %next = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %sums, i32 0, i32 0, i32 0)
  br label %exit
exit:
  %result = phi <4 x float> [ %sums, %entry ], [ %next, %multiply ]
  ret <4 x float> %result
}

define amdgpu_gs float @read_by_a_template(float %a, <16 x float> %sums) {
; CHECK-LABEL: read_by_a_template:
; CHECK:         v_mfma_f32_32x32x2
; CHECK-NEXT:    s_nop 7
; CHECK-NEXT:    s_nop 7
; CHECK-NEXT:    s_nop 3
; CHECK:         v_floor_f32
  %next = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %a, float %a, <16 x float> %sums, i32 0, i32 0, i32 0)
  %first = extractelement <16 x float> %next, i32 0
  %result = call float asm "v_floor_f32 $0, $1", "=v,v"(float %first)
  ret float %result
}
