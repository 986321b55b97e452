; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx942 %s -o - | FileCheck %s

define amdgpu_gs float @small_shift(ptr addrspace(1) %p, i64 %i) {
; CHECK-LABEL: small_shift:
; CHECK:         v_lshl_add_u64 {{v\[.*\]}}, v[2:3], 4, v[0:1]
  %at = getelementptr [4 x float], ptr addrspace(1) %p, i64 %i
  %x = load float, ptr addrspace(1) %at
  ret float %x
}

; The hardware shifts by four at most.
define amdgpu_gs float @large_shift(ptr addrspace(1) %p, i64 %i) {
; CHECK-LABEL: large_shift:
; CHECK:         v_lshlrev_b64 [[OFFSET:v\[.*\]]], 5, v[2:3]
; CHECK-NEXT:    v_lshl_add_u64 {{v\[.*\]}}, [[OFFSET]], 0, v[0:1]
  %at = getelementptr [8 x float], ptr addrspace(1) %p, i64 %i
  %x = load float, ptr addrspace(1) %at
  ret float %x
}
