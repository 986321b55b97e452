; RUN: llc -mtriple=mipsel-linux-gnu -stop-after=reduce-strength -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=mipsel-linux-gnu -stop-after=machine-sink -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=MOVED

; The counter dies, and the constant is made once, in a new preheader.
; CHECK-LABEL: name: fill
; CHECK: [[AT:%[0-9]+]]:_(p0) = G_PHI
; CHECK-NOT: G_PHI
; CHECK: G_STORE {{.*}}, [[AT]](p0)
; CHECK: [[NEXT:%[0-9]+]]:_(p0) = G_PTR_ADD [[AT]]
; CHECK-NEXT: G_ICMP intpred(eq), [[NEXT]](p0)
; MOVED-LABEL: name: fill
; MOVED: BEQ
; MOVED: LUi 18
; MOVED: PHI
; MOVED-NEXT: SW
; MOVED-NEXT: ADDiu {{.*}}, 4
define void @fill(ptr %p, i32 %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 1234567, ptr %at
  %last = icmp eq i32 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}

; With another way out, the limit may be so large that four times it wraps: the counter has to stay.
; CHECK-LABEL: name: search
; CHECK: G_ICMP intpred(ne), {{%[0-9]+}}(s32)
define i1 @search(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i32 %i
  %word = load i32, ptr %at
  %found = icmp eq i32 %word, 0
  br i1 %found, label %yes, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %no
yes:
  ret i1 true
no:
  ret i1 false
}

; Two phis that only feed each other go.
; MOVED-LABEL: name: idle
; MOVED-NOT: {{PHI|XOR}}
; MOVED: RetRA
define void @idle(ptr %p) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %c, %loop ]
  %flag = load volatile i32, ptr %p
  %c = xor i32 %a, %flag
  %again = icmp ne i32 %flag, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}
