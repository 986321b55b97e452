; RUN: llc -mtriple=x86_64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s
declare void @routine(ptr)

; CHECK-LABEL: in_red_zone:
; CHECK-NOT: subq
; CHECK: movq %rdi, -8(%rsp)
; CHECK-NEXT: retq
define void @in_red_zone(i64 %x) nounwind {
  %cell = alloca i64
  store volatile i64 %x, ptr %cell
  call void asm sideeffect "", "~{memory}"()
  ret void
}

; CHECK-LABEL: without_red_zone:
; CHECK: pushq %rax
; CHECK-NEXT: movq %rdi, (%rsp)
define void @without_red_zone(i64 %x) nounwind noredzone {
  %cell = alloca i64
  store volatile i64 %x, ptr %cell
  ret void
}

; CHECK-LABEL: keeps_third_result:
; CHECK-NOT: popq %rcx
; CHECK: retq
define [3 x i64] @keeps_third_result() nounwind {
  call void @routine(ptr null)
  ret [3 x i64] [i64 1, i64 2, i64 3]
}

; CHECK-LABEL: aligned_for_template:
; CHECK: pushq %rax
; CHECK: call routine
define void @aligned_for_template() nounwind {
  call void asm alignstack "call routine", ""()
  ret void
}
