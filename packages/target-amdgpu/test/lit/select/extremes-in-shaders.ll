; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -verify-machineinstrs %s -o - | FileCheck %s

; Outside IEEE mode the instructions pass over any NaN.
; CHECK: v_min_f32
; CHECK-NEXT: v_max_f32
define amdgpu_ps float @bounded(float %x, float %low, float %high) {
  %capped = call float @llvm.minimumnum.f32(float %x, float %high)
  %r = call float @llvm.maximumnum.f32(float %capped, float %low)
  ret float %r
}
