; Data on both sides of a function's entry point. The test puts a jump over some data in the place of JUMP.
@format = private constant [4 x i8] c"%d \00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %n) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}

@tag = internal global i32 77

define internal void @marked() align 8 prefix <{ i32, i32 }> <{ i32 55, i32 66 }> prologue JUMP {
  call void @show(i32 1)
  ret void
}

define i32 @main() {
  call void @marked()
  %first = load i32, ptr getelementptr (i32, ptr @marked, i32 -2)
  call void @show(i32 %first)
  %second = load i32, ptr getelementptr (i32, ptr @marked, i32 -1)
  call void @show(i32 %second)
  %distance = load i32, ptr getelementptr (i32, ptr @marked, i32 2)
  %address = getelementptr i8, ptr @marked, i32 %distance
  %third = load i32, ptr %address
  call void @show(i32 %third)
  ret i32 0
}
