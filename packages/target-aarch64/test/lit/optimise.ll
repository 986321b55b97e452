; RUN: llc -mtriple=aarch64-linux-gnu -O2 -verify-machineinstrs %s -o - | FileCheck %s
declare void @report()

; CHECK-LABEL: shifted:
; CHECK: eor x0, x0, x1, lsr #7
define i64 @shifted(i64 %a, i64 %b) nounwind {
  %part = lshr i64 %b, 7
  %result = xor i64 %a, %part
  ret i64 %result
}

; CHECK-LABEL: extended_index:
; CHECK: ldr w0, [x0, w1, sxtw #2]
define i32 @extended_index(ptr %table, i32 %i) nounwind {
  %at = getelementptr i32, ptr %table, i32 %i
  %value = load i32, ptr %at
  ret i32 %value
}

; CHECK-LABEL: field:
; CHECK: ubfx w0, w0, #5, #9
define i32 @field(i32 %word) nounwind {
  %moved = lshr i32 %word, 5
  %result = and i32 %moved, 511
  ret i32 %result
}

; CHECK-LABEL: repeating_mask:
; CHECK-NOT: movk
; CHECK: and x0, x0, #
define i64 @repeating_mask(i64 %x) nounwind {
  %result = and i64 %x, u0x00ff00ff00ff00ff
  ret i64 %result
}

; CHECK-LABEL: multiply_add:
; CHECK: madd x0, x{{[01]}}, x{{[01]}}, x2
define i64 @multiply_add(i64 %a, i64 %b, i64 %c) nounwind {
  %product = mul i64 %a, %b
  %result = add i64 %product, %c
  ret i64 %result
}

; CHECK-LABEL: select_increment:
; CHECK: csinc w0, w2, w3, lt
define i32 @select_increment(i32 %a, i32 %b, i32 %c, i32 %d) nounwind {
  %less = icmp slt i32 %a, %b
  %next = add i32 %d, 1
  %result = select i1 %less, i32 %c, i32 %next
  ret i32 %result
}

; CHECK-LABEL: one_bit:
; CHECK: {{tbn?z}} w0, #4,
define void @one_bit(i32 %flags, ptr %out) nounwind {
  %bit = and i32 %flags, 16
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %exit, label %set
set:
  store volatile i32 1, ptr %out
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: neighbours:
; CHECK: ldp x{{[0-9]+}}, x{{[0-9]+}}, [x0]
; CHECK: stp x{{[0-9]+}}, x{{[0-9]+}}, [x0]
define void @neighbours(ptr %pair) nounwind {
  %second = getelementptr i64, ptr %pair, i64 1
  %a = load i64, ptr %pair
  %b = load i64, ptr %second
  store i64 %b, ptr %pair
  store i64 %a, ptr %second
  ret void
}

; The entry's test shows that the counter meets its limit, so the pointer can be tested in its place.
; CHECK-LABEL: counted:
; CHECK: str w{{[0-9]+}}, [x{{[0-9]+}}], #12
; CHECK-NOT: add
; CHECK: b.ne
define void @counted(ptr %out, i64 %n, i32 %value) nounwind {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [3 x i32], ptr %out, i64 %i
  store i32 %value, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Without it, the body runs once for a limit that the counter has passed.
; CHECK-LABEL: unguarded:
; CHECK: b.lt
define void @unguarded(ptr %out, i64 %n, i32 %value) nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [3 x i32], ptr %out, i64 %i
  store i32 %value, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: checked_sum:
; CHECK: adds
; CHECK-NEXT: b.v{{[sc]}}
define i64 @checked_sum(i64 %a, i64 %b) nounwind {
  %both = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a, i64 %b)
  %overflows = extractvalue { i64, i1 } %both, 1
  br i1 %overflows, label %trap, label %exit
trap:
  call void @llvm.trap()
  unreachable
exit:
  %sum = extractvalue { i64, i1 } %both, 0
  ret i64 %sum
}
