; RUN: llc -mtriple=x86_64-linux-gnu -O2 -verify-machineinstrs %s -o - | FileCheck %s
@sentinel = internal global i64 0
declare i32 @routine(i32)

; CHECK-LABEL: tail_call_before_join:
; CHECK-NOT: callq
; CHECK: jmp routine
define i32 @tail_call_before_join(i32 %x) nounwind {
entry:
  %small = icmp ult i32 %x, 9
  br i1 %small, label %exit, label %other
other:
  %y = tail call i32 @routine(i32 %x)
  br label %exit
exit:
  %result = phi i32 [ 7, %entry ], [ %y, %other ]
  ret i32 %result
}

; CHECK-LABEL: returns_another_value:
; CHECK: callq routine
define i32 @returns_another_value(i32 %x) nounwind {
  tail call i32 @routine(i32 %x)
  br label %exit
exit:
  ret i32 %x
}

; CHECK-LABEL: condition_as_number:
; CHECK: xorl %eax, %eax
; CHECK-NEXT: cmpq $sentinel, %rdi
; CHECK-NEXT: sete %al
; CHECK-NEXT: retq
define i32 @condition_as_number(ptr %p) nounwind {
  %same = icmp eq ptr %p, @sentinel
  %number = zext i1 %same to i32
  ret i32 %number
}

; CHECK-LABEL: zero_for_two_exits:
; CHECK: xorl %eax, %eax
; CHECK-NEXT: cmpl $3, %edi
; CHECK-NEXT: j
; CHECK-NOT: %eax
; CHECK: movl (%rdx), %eax
define i32 @zero_for_two_exits(i32 %x, i32 %y, ptr %p) nounwind {
entry:
  %first = icmp eq i32 %x, 3
  br i1 %first, label %exit, label %next
next:
  %second = icmp eq i32 %y, 4
  br i1 %second, label %exit, label %last
last:
  %z = load i32, ptr %p
  br label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ 0, %next ], [ %z, %last ]
  ret i32 %result
}

; CHECK-LABEL: select_on_either:
; CHECK-NOT: set
; CHECK: cmov
; CHECK-NOT: set
; CHECK: cmov
define i32 @select_on_either(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
  %p = icmp ugt i32 %a, %x
  %q = icmp slt i32 %b, %y
  %either = or i1 %p, %q
  %result = select i1 %either, i32 %x, i32 %y
  ret i32 %result
}

; CHECK-LABEL: calls_through_table:
; CHECK: callq *8(%r
define void @calls_through_table(ptr %table) nounwind {
  %entry = getelementptr i8, ptr %table, i64 8
  %method = load ptr, ptr %entry
  call void %method(i32 1)
  ret void
}

; CHECK-LABEL: arrays_share_counter:
; CHECK: .p2align 4
; CHECK-NOT: subq
; CHECK: movl (%r{{.*}},[[I:%r..?]],4),
; CHECK-NEXT: addl %e{{..}}, (%rdi,[[I]],4)
; CHECK-NEXT: incq [[I]]
; CHECK-NEXT: cmpq
define void @arrays_share_counter(ptr %row, i64 %back, i64 %n) nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = sub i64 %i, %back
  %from = getelementptr i32, ptr %row, i64 %j
  %to = getelementptr i32, ptr %row, i64 %i
  %x = load i32, ptr %from
  %y = load i32, ptr %to
  %sum = add i32 %x, %y
  store i32 %sum, ptr %to
  %next = add i64 %i, 1
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: threaded:
; CHECK-COUNT-3: jmpq *
define void @threaded(ptr %first, ptr %table) nounwind {
entry:
  store volatile ptr blockaddress(@threaded, %one), ptr %table
  store volatile ptr blockaddress(@threaded, %two), ptr %table
  br label %dispatch
one:
  %a = load ptr, ptr %table
  br label %dispatch
two:
  %b = load ptr, ptr @sentinel
  br label %dispatch
dispatch:
  %next = phi ptr [ %first, %entry ], [ %a, %one ], [ %b, %two ]
  indirectbr ptr %next, [label %one, label %two]
}

; CHECK-LABEL: sum_read_later:
; CHECK: .p2align 4
; CHECK-NOT: movl
; CHECK: jne
define i32 @sum_read_later(i32 %n, i32 %k) nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %less, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = mul i32 %i, 1000
  %more = add i32 %term, %sum
  %less = add i32 %i, -1
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %exit
exit:
  %product = mul i32 %more, %k
  store i32 %product, ptr @sentinel
  ret i32 %k
}
