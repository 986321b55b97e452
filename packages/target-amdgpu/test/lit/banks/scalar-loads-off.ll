; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s --check-prefix=ON
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdgpu-scalarize-global-loads=false %s -o - | FileCheck %s --check-prefix=OFF

; ON-NOT: global_load
; ON: s_load_dword s
; OFF: global_load_dword
define amdgpu_kernel void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %to
  ret void
}
