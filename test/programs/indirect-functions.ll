; Every way to reach an ifunc.
@format = private constant [4 x i8] c"%d \00"

declare i32 @printf(ptr, ...)

define internal void @show(i32 %n) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}

@pointer = global ptr @local

@exported = ifunc i32 (i32, double), ptr @choose
@local = internal ifunc i32 (i32, double), ptr @choose
@other = alias i32 (i32, double), ptr @exported

define internal i32 @add(i32 %a, double %b) {
  %n = fptosi double %b to i32
  %sum = add i32 %a, %n
  ret i32 %sum
}

define internal ptr @choose() {
  ret ptr @add
}

define internal i32 @jumps(i32 %a) noinline {
  %r = tail call i32 @local(i32 %a, double 4.0)
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @exported(i32 10, double 1.0)
  call void @show(i32 %a)
  %b = call i32 @local(i32 20, double 2.0)
  call void @show(i32 %b)
  %c = call i32 @other(i32 30, double 3.0)
  call void @show(i32 %c)
  %d = call i32 @jumps(i32 40)
  call void @show(i32 %d)
  %target = load volatile ptr, ptr @pointer
  %e = call i32 %target(i32 50, double 5.0)
  call void @show(i32 %e)
  ret i32 0
}
