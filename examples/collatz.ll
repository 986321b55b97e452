; Prints how many steps the Collatz sequence takes from 27 down to 1.
target triple = "mipsel-linux-gnu"

@message = private constant [10 x i8] c"%d steps\0A\00"

declare i32 @printf(ptr, ...)

define i32 @steps(i32 %start) nounwind {
entry:
  br label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %odd = trunc i32 %n to i1
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  %down = lshr i32 %n, 1
  %next = select i1 %odd, i32 %up, i32 %down
  %counted = add i32 %count, 1
  %more = icmp ugt i32 %next, 1
  br i1 %more, label %loop, label %done

done:
  ret i32 %counted
}

define i32 @main() nounwind {
  %count = call i32 @steps(i32 27)
  call i32 (ptr, ...) @printf(ptr @message, i32 %count)
  ret i32 0
}
