; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a %s -o - | FileCheck %s -check-prefix=GFX90A
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx942 %s -o - | FileCheck %s -check-prefix=GFX942
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1201 %s -o - | FileCheck %s -check-prefix=GFX12

; Each scope reaches past other caches. The simulator has none, so the sequences are pinned here.

define amdgpu_gs i32 @group(ptr addrspace(1) %p) {
  %x = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %p syncscope("workgroup") release, align 4
  ret i32 0
}

define amdgpu_gs i32 @device(ptr addrspace(1) %p) {
  %x = load atomic i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %p syncscope("agent") release, align 4
  ret i32 0
}

define amdgpu_gs i32 @system(ptr addrspace(1) %p, i32 %y) {
  %x = atomicrmw add ptr addrspace(1) %p, i32 %y seq_cst
  store atomic i32 %x, ptr addrspace(1) %p monotonic, align 4
  ret i32 0
}

define amdgpu_gs i32 @volatile_and_streaming(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p, !nontemporal !0
  store volatile i32 %x, ptr addrspace(1) %p
  ret i32 0
}

!0 = !{i32 1}
