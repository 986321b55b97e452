; Edit this, and the code follows.

; Adds up the decimal digits of n.
define i32 @digit_sum(i32 %start) {
entry:
  br label %loop

loop:
  %n = phi i32 [%start, %entry], [%rest, %loop]
  %sum = phi i32 [0, %entry], [%new, %loop]
  %rest = udiv i32 %n, 10
  %tens = mul i32 %rest, 10
  %digit = sub i32 %n, %tens
  %new = add i32 %sum, %digit
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %loop, label %done

done:
  ret i32 %new
}

; The exit status is 42.
define i32 @main() {
  %sum = call i32 @digit_sum(i32 987654030)
  ret i32 %sum
}
