; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s

; The second load would otherwise start beside the first. The other two intrinsics are advice, which is dropped.
; CHECK-LABEL: apart:
; CHECK: global_load_dword
; CHECK-NOT: global_load_dword
; CHECK: v_mul_f32
; CHECK: global_load_dword
define float @apart(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  call void @llvm.amdgcn.iglp.opt(i32 0)
  %x = load float, ptr addrspace(1) %p
  %square = fmul float %x, %x
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %y = load float, ptr addrspace(1) %q
  %sum = fadd float %square, %y
  call void @llvm.amdgcn.sched.group.barrier(i32 32, i32 1, i32 0)
  ret float %sum
}

; CHECK-LABEL: together:
; CHECK: global_load_dword
; CHECK-NOT: v_mul_f32
; CHECK: global_load_dword
define float @together(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load float, ptr addrspace(1) %p
  %square = fmul float %x, %x
  %y = load float, ptr addrspace(1) %q
  %sum = fadd float %square, %y
  ret float %sum
}
