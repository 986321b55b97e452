; Prints what the intrinsics and the C library each see of what the other has set.
@line = private constant [10 x i8] c"%d %x %x\0A\00"
@one = global x86_fp80 0xK3FFF8000000000000000
declare i32 @printf(ptr, ...)
declare i32 @fegetround()
declare i32 @fesetround(i32)
declare i32 @fesetenv(ptr)
declare i32 @fegetmode(ptr)

; The mode of SSE, that of the x87, and the last byte of -1/3 as a long double.
define void @report() strictfp {
  %sse = call i32 @llvm.get.rounding()
  %x87 = call i32 @fegetround()
  %one = load volatile x86_fp80, ptr @one
  %third = call x86_fp80 @llvm.experimental.constrained.fdiv.f80(x86_fp80 %one, x86_fp80 0xKC000C000000000000000, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %bits = bitcast x86_fp80 %third to i80
  %last = trunc i80 %bits to i8
  %byte = zext i8 %last to i32
  call i32 (ptr, ...) @printf(ptr @line, i32 %sse, i32 %x87, i32 %byte)
  ret void
}

define i32 @main() strictfp {
  %saved = alloca i256
  call void @llvm.set.rounding(i32 0)
  call void @report()
  %towards.zero = call i256 @llvm.get.fpenv.i256()
  call void @llvm.set.rounding(i32 2)
  call void @report()
  %upward = call i64 @llvm.get.fpmode.i64()
  call void @llvm.reset.fpenv()
  call void @report()
  call i32 @fesetround(i32 1024)
  call void @report()
  call i32 @fegetmode(ptr %saved)
  %downward = load i64, ptr %saved
  call void @llvm.set.fpenv.i256(i256 %towards.zero)
  call void @report()
  call void @llvm.set.fpmode.i64(i64 %upward)
  call void @report()
  call void @llvm.reset.fpmode()
  call void @report()
  call void @llvm.set.fpmode.i64(i64 %downward)
  call void @report()
  store i256 %towards.zero, ptr %saved
  call i32 @fesetenv(ptr %saved)
  call void @report()
  ret i32 0
}
