; RUN: llc -mtriple=mipsel-linux-gnu -verify-machineinstrs -O0 %s -o - | FileCheck %s --implicit-check-not=jal
; RUN: llc -mtriple=mipsel-linux-gnu -verify-machineinstrs -O2 %s -o - | FileCheck %s --implicit-check-not=jal

; CHECK-LABEL: short_fill:
; CHECK-COUNT-12: sw
define void @short_fill(ptr %p, i8 %byte) {
  call void @llvm.memset.inline(ptr align 4 %p, i8 %byte, i32 48, i1 false)
  ret void
}

; CHECK-LABEL: fill_of_any_length:
; CHECK: sb
define void @fill_of_any_length(ptr %p, i32 %n) {
  call void @llvm.memset.inline(ptr %p, i8 0, i32 %n, i1 false)
  ret void
}

; CHECK-LABEL: huge_copy:
; CHECK: sb
; CHECK-NOT: sb
define void @huge_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.inline(ptr %to, ptr %from, i32 -1, i1 false)
  ret void
}
