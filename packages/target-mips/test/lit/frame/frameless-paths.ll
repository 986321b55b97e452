; RUN: llc -mtriple=mipsel-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=mipsel-linux-gnu -O0 %s -o - | FileCheck %s --check-prefix=PLAIN

declare i32 @work(i32)
declare void @fail() noreturn

; The argument moves to its callee-saved register after the test, and the unwinder is told that the frame is gone.
define i32 @guarded(ptr %p) {
; CHECK-LABEL: guarded:
; CHECK: # %entry
; CHECK-NOT: {{\$sp|\$16}}
; CHECK: beqz $4, [[EARLY:.*]]
; CHECK: addiu $sp, $sp, -24
; CHECK: move $16, $4
; CHECK: jal work
; CHECK: addiu $sp, $sp, 24
; CHECK-NEXT: [[EARLY]]:
; CHECK-NEXT: .cfi_def_cfa_offset 0
; CHECK-NEXT: .cfi_restore 31
; CHECK-NEXT: .cfi_restore 16
; CHECK-NOT: $sp
; CHECK: .cfi_endproc
; PLAIN-LABEL: guarded:
; PLAIN: # %entry
; PLAIN-NEXT: addiu $sp, $sp, -
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %exit, label %body, !prof !0
body:
  %x = call i32 @work(i32 1)
  store i32 %x, ptr %p
  br label %exit
exit:
  %result = phi i32 [0, %entry], [%x, %body]
  ret i32 %result
}

; The prologue goes before the loop, though only some turns make a call.
define void @some_turns(i32 %n) nounwind {
; CHECK-LABEL: some_turns:
; CHECK: # %entry
; CHECK-NOT: $sp
; CHECK: beqz $4
; CHECK-NOT: Loop
; CHECK: addiu $sp, $sp, -
; CHECK: Loop
; CHECK: jal work
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %loop, !prof !0
loop:
  %i = phi i32 [%n, %entry], [%next, %latch]
  %seventh = icmp eq i32 %i, 7
  br i1 %seventh, label %call, label %latch
call:
  call i32 @work(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, -1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An argument on the stack is where the caller left it.
define i32 @fifth(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) nounwind {
; CHECK-LABEL: fifth:
; CHECK: lw $2, 16($sp)
; CHECK: jr $ra
; CHECK: addiu $sp, $sp, -24
; CHECK: jal fail
entry:
  %bad = icmp eq i32 %e, %a
  br i1 %bad, label %error, label %exit
error:
  call void @fail()
  unreachable
exit:
  ret i32 %e
}

!0 = !{!"branch_weights", i32 1, i32 4}
