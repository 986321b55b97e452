; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -verify-machineinstrs %s -o - | FileCheck %s

; A demoted lane goes on, but makes no store and no export.
define amdgpu_ps void @demote(float %x, ptr addrspace(1) %p) {
  %keeps = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.wqm.demote(i1 %keeps)
  store float %x, ptr addrspace(1) %p
  %isLive = call i1 @llvm.amdgcn.live.mask()
  %y = select i1 %isLive, float %x, float 1.0
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
