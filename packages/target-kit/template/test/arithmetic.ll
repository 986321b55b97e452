; RUN: llc -load=%S/.. -verify-machineinstrs %s -o - | FileCheck %s

; A constant that fits becomes an immediate.
define i32 @scale(i32 %x, i32 %y) {
; CHECK-LABEL: scale:
; CHECK:       # %bb.0:
; CHECK-NEXT:    mul a0, a0, a1
; CHECK-NEXT:    addi a0, a0, 5
; CHECK-NEXT:    ret
  %product = mul i32 %x, %y
  %sum = add i32 %product, 5
  ret i32 %sum
}

; Core splits what is wider than a register.
define i64 @add_wide(i64 %x, i64 %y) {
; CHECK-LABEL: add_wide:
; CHECK:       # %bb.0:
; CHECK-NEXT:    add a0, a0, a2
; CHECK-NEXT:    sltu a2, a0, a2
; CHECK-NEXT:    add a1, a1, a3
; CHECK-NEXT:    add a1, a1, a2
; CHECK-NEXT:    ret
  %sum = add i64 %x, %y
  ret i64 %sum
}
