; RUN: llc -mtriple=mipsel-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s

; An empty argument shares its place with the next, as the start of the unnamed ones does with a register's home.
; CHECK-LABEL: after_an_empty_argument:
; CHECK: addiu [[START:\$[0-9]+]], $sp, 24
; CHECK: sw [[START]], 0($4)
define void @after_an_empty_argument(ptr %list, i32 %b, i32 %c, i32 %d, ptr byval({}) align 4 %e, i32 %x, i32 %y, ...) {
  call void @llvm.va_start(ptr %list)
  ret void
}

; CHECK-LABEL: aligned_stack:
; CHECK: addiu [[MASK:\$[0-9]+]], $zero, -64
; CHECK: and $sp, $sp, [[MASK]]
define void @aligned_stack() alignstack(64) {
  %cell = alloca i32
  store volatile i32 0, ptr %cell
  ret void
}

; A section has the flags that any of its variables needs.
; CHECK: .section .rodata,"aw"
@fixed = constant i32 1
@changing = global i32 2, section ".rodata"
