; RUN: llc -mtriple=mipsel-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s

declare void @fail() noreturn
declare i32 @next(i32)

; The test moves to the bottom, so that no jump runs in the loop.
define ptr @last_link(ptr %start) nounwind {
; CHECK-LABEL: last_link:
; CHECK: j [[TEST:.*]]
; CHECK: [[STEP:\$BB[0-9_]+]]: # %step
; CHECK-NOT: {{^.j}}
; CHECK: [[TEST]]: # %test
; CHECK: bnez {{.*}}, [[STEP]]
entry:
  br label %test
test:
  %p = phi ptr [%start, %entry], [%next, %step]
  %next = load ptr, ptr %p
  %end = icmp eq ptr %next, null
  br i1 %end, label %exit, label %step
step:
  store volatile ptr %p, ptr %start
  store volatile ptr %next, ptr %start
  br label %test
exit:
  ret ptr %p
}

; What never returns goes to the end.
define i32 @checked(i32 %x) nounwind {
; CHECK-LABEL: checked:
; CHECK: bltz $4, [[STOP:.*]]
; CHECK: jr $ra
; CHECK: [[STOP]]: # %stop
; CHECK: jal fail
entry:
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %stop, label %go
stop:
  call void @fail()
  unreachable
go:
  ret i32 %x
}

define void @same_endings(i32 %x, ptr %p, ptr %q) nounwind {
; CHECK-LABEL: same_endings:
; CHECK: sw $6, 0($5)
; CHECK-NOT: sw $6, 0($5)
; CHECK: .end same_endings
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %left, label %right
left:
  store volatile i32 %x, ptr %p
  store volatile ptr %p, ptr %q
  store volatile ptr %q, ptr %p
  br label %exit
right:
  store volatile i32 %x, ptr %q
  store volatile ptr %p, ptr %q
  store volatile ptr %q, ptr %p
  br label %exit
exit:
  ret void
}

define void @spin(i1 %c) nounwind {
; CHECK-LABEL: spin:
; CHECK-NOT: {{beqz|bnez}}
; CHECK: [[SELF:\$BB[0-9_]+]]:
; CHECK: j [[SELF]]
entry:
  br i1 %c, label %one, label %two
one:
  br label %two
two:
  br label %one
}

define void @blank(i8 %c, ptr %p) nounwind {
; CHECK-LABEL: blank:
; CHECK: sltiu {{.*}}, 24
; CHECK: srlv
; CHECK-NEXT: andi {{.*}}, 1
; CHECK-NEXT: beqz
entry:
  switch i8 %c, label %exit [i8 9, label %yes  i8 10, label %yes  i8 13, label %yes  i8 32, label %yes]
yes:
  store i8 0, ptr %p
  br label %exit
exit:
  ret void
}

define i32 @hand_over(i32 %x) nounwind {
; CHECK-LABEL: hand_over:
; CHECK: j next
; CHECK-NEXT: addiu $4, $4, 1
  %y = add i32 %x, 1
  %r = tail call i32 @next(i32 %y)
  ret i32 %r
}

declare i32 @five(i32, i32, i32, i32, i32)

; The caller's stack area has no room for a fifth argument.
define i32 @too_many(i32 %x) nounwind {
; CHECK-LABEL: too_many:
; CHECK: sw ${{[0-9]+}}, 16($sp)
; CHECK: jal five
  %r = tail call i32 @five(i32 %x, i32 %x, i32 %x, i32 %x, i32 %x)
  ret i32 %r
}
