; gfx950 has 160 KiB of LDS, so the size of a kernel's may have bit 17 set.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -verify-machineinstrs %s -o - | FileCheck %s

@big = internal addrspace(3) global [35000 x i32] poison

; CHECK-LABEL: high_bit:
; CHECK: v_mov_b32_e32 [[HIGH:v[0-9]+]], 1{{$}}
; CHECK: global_store_dword v{{[0-9]+}}, [[HIGH]]
define amdgpu_kernel void @high_bit(ptr addrspace(1) %out, i32 %i) {
  %at = getelementptr i32, ptr addrspace(3) @big, i32 %i
  store volatile i32 0, ptr addrspace(3) %at
  %size = call i32 @llvm.amdgcn.groupstaticsize()
  %high = lshr i32 %size, 17
  store i32 %high, ptr addrspace(1) %out
  ret void
}
