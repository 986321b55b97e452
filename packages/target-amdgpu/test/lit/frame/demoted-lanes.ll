; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -verify-machineinstrs %s -o - | FileCheck %s

; A demoted lane goes on, but makes no store and no export.
define amdgpu_ps void @demote(float %x, ptr addrspace(1) %p) {
; CHECK-LABEL: demote:
; CHECK:       ; %bb.0:
; CHECK-NEXT:    s_mov_b32 s4, exec_lo
; CHECK-NEXT:    v_cmp_lt_f32_e32 vcc_lo, 0, v0
; CHECK-NEXT:    s_andn2_b32 s6, exec_lo, vcc_lo
; CHECK-NEXT:    s_andn2_b32 s4, s4, s6
; CHECK-NEXT:    s_and_saveexec_b32 s6, s4
; CHECK-NEXT:    global_store_dword v[1:2], v0, off
; CHECK-NEXT:    s_mov_b32 exec_lo, s6
; CHECK-NEXT:    s_mov_b32 vcc_lo, s4
; CHECK-NEXT:    v_cndmask_b32_e32 v0, 1.0, v0, vcc_lo
; CHECK-NEXT:    s_and_saveexec_b32 s6, s4
; CHECK-NEXT:    exp mrt0 v0, off, off, off done vm
; CHECK-NEXT:    s_endpgm
  %keeps = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.wqm.demote(i1 %keeps)
  store float %x, ptr addrspace(1) %p
  %isLive = call i1 @llvm.amdgcn.live.mask()
  %y = select i1 %isLive, float %x, float 1.0
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
