; Nothing here is beyond llc's own instruction selector.
@counter = global i32 3
@format = private unnamed_addr constant [7 x i8] c"%d %f\0A\00"

declare i32 @printf(ptr, ...)
declare void @fill(ptr)
declare void @llvm.va_start.p0(ptr)

define i32 @pick(i32 %n, i32 %b, i32 %c, i32 %d, i32 %fifth, i32 %sixth) {
entry:
  switch i32 %n, label %done [ i32 0, label %zero  i32 1, label %one  i32 2, label %two  i32 3, label %0 ]
zero:
  br label %done
one:
  %loaded = load i32, ptr @counter
  br label %done
two:
  %product = mul i32 %fifth, %sixth
  br label %done
0:
  %quotient = sdiv i32 %b, %c
  br label %done
done:
  %result = phi i32 [ %d, %entry ], [ 7, %zero ], [ %loaded, %one ], [ %product, %two ], [ %quotient, %0 ]
  ret i32 %result
}

define i32 @first(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %next = load ptr, ptr %list
  %value = load i32, ptr %next
  ret i32 %value
}

define void @scratch(i32 %size) {
  %area = alloca i8, i32 %size
  call void @fill(ptr %area)
  ret void
}

define double @sum(double %step, i32 %times) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %following, %loop ]
  %total = phi double [ 0.5, %entry ], [ %more, %loop ]
  %more = fadd double %total, %step
  %following = add i32 %i, 1
  %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %i, double %more)
  %again = icmp slt i32 %following, %times
  br i1 %again, label %loop, label %exit
exit:
  ret double %more
}
