; RUN: llc -O0 -mtriple=mipsel-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s -implicit-check-not=missing
; RUN: llc -O2 -mtriple=mipsel-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s -implicit-check-not=missing

declare i32 @missing()
declare i32 @present()

; CHECK-LABEL: variable:
; CHECK: jal present
define i32 @variable(i32 %x) {
entry:
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %wide = zext i1 %known to i32
  %test = icmp ne i32 %wide, 0
  br i1 %test, label %loop, label %slow
loop:
  %folded = call i32 @missing()
  %again = icmp eq i32 %folded, 0
  br i1 %again, label %loop, label %done
slow:
  %computed = call i32 @present()
  br label %done
done:
  %result = phi i32 [ %folded, %loop ], [ %computed, %slow ]
  ret i32 %result
}

; CHECK-LABEL: fits:
; CHECK: ori {{.*}}, 7
define i32 @fits() {
entry:
  %buffer = alloca [12 x i8]
  %size = call i32 @llvm.objectsize.i32.p0(ptr %buffer, i1 false, i1 true, i1 false)
  %small = icmp ult i32 %size, 8
  br i1 %small, label %complain, label %done
complain:
  %error = call i32 @missing()
  br label %done
done:
  %result = phi i32 [ 7, %entry ], [ %error, %complain ]
  ret i32 %result
}

; A loop with two entries still runs when only its later one is left.
; CHECK-LABEL: two_entries:
; CHECK-COUNT-2: jal present
define void @two_entries(i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  br i1 %known, label %first, label %second
first:
  call i32 @present()
  br label %second
second:
  call i32 @present()
  br label %first
}
