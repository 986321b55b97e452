; It crashes in a function that the C library calls, below frames of several shapes.
declare void @qsort(ptr, i64, i64, ptr)

define internal i32 @crash(ptr %nowhere) noinline {
  %value = load volatile i32, ptr %nowhere
  ret i32 %value
}

define internal i32 @compare(ptr %left, ptr %right) {
  %value = call i32 @crash(ptr null)
  %other = load i32, ptr %left
  %difference = sub i32 %value, %other
  ret i32 %difference
}

define void @sort(i64 %count) noinline {
  %numbers = alloca i32, i64 %count, align 64
  call void @qsort(ptr %numbers, i64 %count, i64 4, ptr @compare)
  ret void
}

define i32 @main() {
  call void @sort(i64 2)
  ret i32 0
}
