@format = constant [19 x i8] c"The answer is %d.\0A\00"

declare i32 @answer()
declare i32 @printf(ptr, ...)

define i32 @main() {
  %answer = call i32 @answer()
  call i32 (ptr, ...) @printf(ptr @format, i32 %answer)
  ret i32 0
}
