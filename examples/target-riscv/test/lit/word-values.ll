; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs -O2 %s -o - | FileCheck %s
; A 32-bit value is held sign-extended.

; CHECK-LABEL: widened_sum:
; CHECK-NOT: addiw
; CHECK: addw a0, a0, a1
; CHECK-NEXT: ret
define i64 @widened_sum(i32 signext %a, i32 signext %b) nounwind {
  %sum = add i32 %a, %b
  %wide = sext i32 %sum to i64
  ret i64 %wide
}

; CHECK-LABEL: low_half_is_less:
; CHECK: addiw [[LOW:a[0-9]]], a0, 0
; CHECK-NEXT: sltu a0, [[LOW]], a1
define zeroext i1 @low_half_is_less(i64 %a, i32 signext %b) nounwind {
  %low = trunc i64 %a to i32
  %less = icmp ult i32 %low, %b
  ret i1 %less
}

; The library takes an int that is extended, though the caller's need not be.
; CHECK-LABEL: scaled:
; CHECK: addiw a0, a0, 0
; CHECK: {{call|tail}} ldexp
define double @scaled(double %x, i32 %n) nounwind {
  %r = call double @llvm.ldexp.f64.i32(double %x, i32 %n)
  ret double %r
}

; CHECK-LABEL: every_bit:
; CHECK: li a0, 1311768467463790321
define i64 @every_bit() nounwind {
  ret i64 u0x123456789abcdef1
}
