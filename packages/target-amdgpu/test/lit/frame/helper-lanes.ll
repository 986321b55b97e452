; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: derivatives:
; CHECK:      s_mov_b64 [[PIXELS:s\[[0-9:]+\]]], exec
; CHECK-NEXT: s_wqm_b64 exec, exec
; CHECK:      image_sample
; CHECK:      s_and_saveexec_b64 [[SAVED:s\[[0-9:]+\]]], [[PIXELS]]
; CHECK:      global_store_dword
; CHECK-NEXT: s_mov_b64 exec, [[SAVED]]
; CHECK:      s_and_b64 exec, exec, [[PIXELS]]
define amdgpu_ps float @derivatives(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x, ptr addrspace(1) %p) {
  %y = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store float %y, ptr addrspace(1) %p
  ret float %y
}

; CHECK-LABEL: fixed_level:
; CHECK-NOT: exec
; CHECK:     image_sample_lz
define amdgpu_ps float @fixed_level(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  %y = call float @llvm.amdgcn.image.sample.lz.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %y
}

declare float @llvm.amdgcn.image.sample.1d.f32.f32(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare float @llvm.amdgcn.image.sample.lz.1d.f32.f32(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)
