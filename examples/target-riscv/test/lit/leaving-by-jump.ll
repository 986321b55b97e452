; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs -O2 %s -o - | FileCheck %s
; The same code comes out after a detour through MIR.
; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs -O2 -stop-after=instruction-select %s -o %t.mir
; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs -O2 -start-after=instruction-select %t.mir -o - | FileCheck %s
declare i64 @other(i64)

; CHECK-LABEL: direct:
; CHECK-NOT: sp
; CHECK: tail other
define i64 @direct(i64 %x) {
  %r = tail call i64 @other(i64 %x)
  ret i64 %r
}

; The epilogue must leave the target alone.
; CHECK-LABEL: indirect:
; CHECK: call other
; CHECK: mv t1, s0
; CHECK: ld s0,
; CHECK: jr t1
define i64 @indirect(i64 %x, ptr %f) {
  %y = call i64 @other(i64 %x)
  %r = tail call i64 %f(i64 %y)
  ret i64 %r
}
