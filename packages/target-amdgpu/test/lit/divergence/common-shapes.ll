; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: two_sides:
; CHECK:      v_cmp_{{.*}} [[TEST:vcc|s\[[0-9:]+\]]],
; CHECK-NEXT: s_and_saveexec_b64 [[ALL:s\[[0-9:]+\]]], [[TEST]]
; CHECK-NEXT: s_cbranch_execz
; CHECK:      s_andn2_b64 exec, [[ALL]], [[TEST]]
; CHECK-NEXT: s_cbranch_execz
; CHECK:      s_mov_b64 exec, [[ALL]]
; CHECK-NOT:  exec
; CHECK:      s_setpc_b64
define void @two_sides(i32 %x, ptr addrspace(3) %p) {
  %isSmall = icmp ult i32 %x, 9
  br i1 %isSmall, label %small, label %large
small:
  store volatile i32 1, ptr addrspace(3) %p
  ret void
large:
  store volatile i8 2, ptr addrspace(3) %p
  ret void
}

; CHECK-LABEL: uniform_loop_for_some_lanes:
; CHECK:      s_and_saveexec_b64
; CHECK:      s_cbranch_execz
; CHECK:      [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT:  exec
; CHECK:      s_add_i32
; CHECK-NOT:  {{exec|s_cselect}}
; CHECK:      s_cmp_
; CHECK-NOT:  {{exec|s_cselect}}
; CHECK:      s_cbranch_scc{{[01]}} [[LOOP]]
define amdgpu_kernel void @uniform_loop_for_some_lanes(i32 %n, ptr addrspace(3) %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %takesPart = icmp ult i32 %id, 9
  br i1 %takesPart, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(3) %p
  %next = add i32 %i, 1
  %goesOn = icmp ult i32 %next, %n
  br i1 %goesOn, label %loop, label %exit
exit:
  ret void
}

; The counter is scalar, and each lane keeps the count at which it left.
; CHECK-LABEL: counter_after_loop:
; CHECK:      s_mov_b64 [[ALL:s\[[0-9:]+\]]], exec
; CHECK:      [[LOOP:.LBB[0-9_]+]]:
; CHECK:      s_add_i32 [[COUNT:s[0-9]+]],
; CHECK:      v_mov_b32_e32 v{{[0-9]+}}, [[COUNT]]
; CHECK:      s_and_b64 exec, exec,
; CHECK-NEXT: s_cbranch_execnz [[LOOP]]
; CHECK:      s_mov_b64 exec, [[ALL]]
define i32 @counter_after_loop(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %goesOn = icmp ult i32 %next, %x
  br i1 %goesOn, label %loop, label %exit
exit:
  ret i32 %next
}

; CHECK-LABEL: load_before_and_after_store:
; CHECK:      s_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], 0x40
; CHECK:      global_store_dword
; CHECK:      global_load_dword {{.*}} offset:128
define amdgpu_kernel void @load_before_and_after_store(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %first = getelementptr i32, ptr addrspace(1) %in, i64 16
  %a = load i32, ptr addrspace(1) %first
  store volatile i32 %a, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %in, i64 32
  %b = load i32, ptr addrspace(1) %second
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
