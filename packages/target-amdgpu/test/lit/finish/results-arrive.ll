; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

; The code that the driver appends reads a shader's results at once.
; CHECK-LABEL: loaded_result:
; CHECK:      s_load_dword s0
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
; CHECK-NEXT: .Lfunc_end
define amdgpu_vs i32 @loaded_result(ptr addrspace(4) inreg %p) {
  %x = load i32, ptr addrspace(4) %p
  ret i32 %x
}

; CHECK-LABEL: volatile_result:
; CHECK:      global_load_dword v0
; CHECK-NEXT: s_waitcnt vmcnt(0)
; CHECK-NEXT: .Lfunc_end
define amdgpu_vs float @volatile_result(ptr addrspace(1) %p) {
  %x = load volatile float, ptr addrspace(1) %p
  ret float %x
}
