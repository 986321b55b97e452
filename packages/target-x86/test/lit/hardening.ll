; RUN: llc -mtriple=x86_64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,LINUX
; RUN: llc -mtriple=x86_64-elf -verify-machineinstrs -O0 %s -o - | FileCheck %s --check-prefixes=CHECK,BARE
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: guarded:
; CHECK: endbr64
; LINUX: movq %gs:16,
; BARE: __stack_chk_guard
; CHECK: callq __stack_chk_fail
define void @guarded() sspreq {
  ret void
}

; CHECK-LABEL: resumes:
; CHECK-NOT: endbr64
; CHECK: callq setjmp
; CHECK-NEXT: endbr64
; CHECK: Block address taken
; CHECK-NOT: retq
; CHECK: endbr64
define void @resumes(ptr %state, ptr %next) nocf_check {
  store ptr blockaddress(@resumes, %there), ptr %state
  call i32 @setjmp(ptr %state)
  indirectbr ptr %next, [label %there]
there:
  ret void
}

; CHECK: .note.gnu.property
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
!1 = !{i32 1, !"stack-protector-guard-reg", !"gs"}
!2 = !{i32 1, !"stack-protector-guard-offset", i32 16}
