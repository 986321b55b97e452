; RUN: llc -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -verify-machineinstrs %s -o - | FileCheck %s

@counter = global i32 0

define i32 @field(i32 %x) nounwind {
; CHECK-LABEL: field:
; CHECK: jr $ra
; CHECK-NEXT: ext $2, $4, 5, 7
  %down = lshr i32 %x, 5
  %r = and i32 %down, 127
  ret i32 %r
}

define i32 @insert(i32 %x, i32 %y) nounwind {
; CHECK-LABEL: insert:
; CHECK: ins $4, $5, 8, 8
  %kept = and i32 %x, -65281
  %up = shl i32 %y, 8
  %field = and i32 %up, 65280
  %r = or i32 %kept, %field
  ret i32 %r
}

define void @reset() nounwind {
; CHECK-LABEL: reset:
; CHECK: lui [[HIGH:\$[0-9]+]], %hi(counter)
; CHECK-NEXT: jr $ra
; CHECK-NEXT: sw $zero, %lo(counter)([[HIGH]])
  store i32 0, ptr @counter
  ret void
}

define i32 @zero_unless_small(i32 %x, i32 %y) nounwind {
; CHECK-LABEL: zero_unless_small:
; CHECK: sltiu [[SMALL:\$[0-9]+]], $4, 10
; CHECK: movz ${{[0-9]+}}, $zero, [[SMALL]]
  %small = icmp ult i32 %x, 10
  %r = select i1 %small, i32 %y, i32 0
  ret i32 %r
}

define i64 @sum_of_products(i32 %a, i32 %b, i32 %c, i32 %d) nounwind {
; CHECK-LABEL: sum_of_products:
; CHECK: mult $4, $5
; CHECK-NEXT: madd $6, $7
; CHECK-NEXT: mflo $2
; CHECK-NEXT: jr $ra
; CHECK-NEXT: mfhi $3
  %wa = sext i32 %a to i64
  %wb = sext i32 %b to i64
  %wc = sext i32 %c to i64
  %wd = sext i32 %d to i64
  %p = mul i64 %wa, %wb
  %q = mul i64 %wc, %wd
  %r = add i64 %p, %q
  ret i64 %r
}

define i32 @digit_sum(i32 %x, i32 %base) nounwind {
; CHECK-LABEL: digit_sum:
; CHECK: divu $zero, $4, $5
; CHECK-NEXT: teq $5, $zero, 7
; CHECK-NEXT: mflo
; CHECK-NEXT: mfhi
; CHECK-NEXT: jr $ra
  %q = udiv i32 %x, %base
  %m = urem i32 %x, %base
  %r = add i32 %q, %m
  ret i32 %r
}

define double @smaller(double %x, double %y) nounwind {
; CHECK-LABEL: smaller:
; CHECK: c.olt.d $f12, $f14
; CHECK: mov{{[tf]}}.d
  %less = fcmp olt double %x, %y
  %r = select i1 %less, double %x, double %y
  ret double %r
}

define double @scaled(double %x) nounwind {
; CHECK-LABEL: scaled:
; CHECK: ldc1 {{.*}}%lo($CPI
  %r = fmul double %x, 0.1
  ret double %r
}
