; RUN: llc -O3 -mtriple=x86_64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s

declare void @out_of_bounds() noreturn
declare void @meet() convergent

; The loop's test settles the check, and the scale is loaded once.
; CHECK-LABEL: checked_sum:
; CHECK: movl (%rdx),
; CHECK: .LBB0_[[LOOP:[0-9]+]]:
; CHECK-NOT: {{\(%rdx\)|jmp|out_of_bounds}}
; CHECK: j{{l|ne}} .LBB0_[[LOOP]]
; CHECK-NOT: out_of_bounds
define i32 @checked_sum(ptr %items, i32 %count, ptr %scale) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %goes_on = icmp slt i32 %i, %count
  br i1 %goes_on, label %check, label %end
check:
  %outside = icmp uge i32 %i, %count
  br i1 %outside, label %fail, label %body
body:
  %place = getelementptr i32, ptr %items, i32 %i
  %item = load i32, ptr %place
  %factor = load i32, ptr %scale
  %term = mul i32 %item, %factor
  %more = add i32 %sum, %term
  %next = add i32 %i, 1
  br label %test
fail:
  call void @out_of_bounds()
  unreachable
end:
  ret i32 %sum
}

@weights = private constant [4 x i32] [i32 1, i32 20, i32 300, i32 4000]

; CHECK-LABEL: unrolled:
; CHECK: movl $4321, %eax
; CHECK-NEXT: ret
define i32 @unrolled() {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %place = getelementptr i32, ptr @weights, i32 %i
  %weight = load i32, ptr %place
  %more = add i32 %sum, %weight
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %end, label %body
end:
  ret i32 %more
}

; CHECK-LABEL: diamond:
; CHECK-NOT: {{\bj[a-z]+\b}}
; CHECK: cmov
define i32 @diamond(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  br i1 %less, label %left, label %right
left:
  %flipped = xor i32 %a, 5
  br label %end
right:
  br label %end
end:
  %result = phi i32 [ %flipped, %left ], [ %b, %right ]
  ret i32 %result
}

; Threading the second test would give each way a call of its own.
; CHECK-LABEL: converges:
; CHECK: meet
; CHECK-NOT: meet
define void @converges(i1 %c, ptr %p) {
  br i1 %c, label %first, label %join
first:
  store volatile i32 1, ptr %p
  br label %join
join:
  call void @meet()
  br i1 %c, label %second, label %end
second:
  store volatile i32 2, ptr %p
  br label %end
end:
  ret void
}
