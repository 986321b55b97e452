; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=regalloc %s -o - | FileCheck %s

; A reader of MIR puts stack objects in the private address space, so a spill must say the same.

; CHECK: SI_SPILL_SAVE {{.*}} into [[SLOT:%stack.[0-9]+]], addrspace 5)
; CHECK: SI_SPILL_RESTORE {{.*}} from [[SLOT]], addrspace 5)
define void @kept_across(ptr addrspace(1) %p) "amdgpu-num-vgpr"="48" {
  %a = load volatile <32 x i32>, ptr addrspace(1) %p
  %b = load volatile <32 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %a, ptr addrspace(1) %p
  store volatile <32 x i32> %b, ptr addrspace(1) %p
  ret void
}
