; Operations that become calls, or that LLVM does not fold. Each line of output is one result.
@number = private constant [4 x i8] c"%g\0A\00"
declare i32 @printf(ptr, ...)

define void @show(double %x) {
  call i32 (ptr, ...) @printf(ptr @number, double %x)
  ret void
}

define void @showFloat(float %x) {
  %wide = fpext float %x to double
  call void @show(double %wide)
  ret void
}

define void @showInteger(i64 %x) {
  %number = sitofp i64 %x to double
  call void @show(double %number)
  ret void
}

define void @math(double %x, float %y, i32 %n) {
  %power = call double @llvm.powi(double %x, i32 %n)
  call void @show(double %power)
  %scaled = call float @llvm.ldexp(float %y, i32 %n)
  call void @showFloat(float %scaled)
  %parts = call {double, i32} @llvm.frexp(double %x)
  %fraction = extractvalue {double, i32} %parts, 0
  %exponent = extractvalue {double, i32} %parts, 1
  %exponent64 = sext i32 %exponent to i64
  call void @show(double %fraction)
  call void @showInteger(i64 %exponent64)
  %split = call {float, float} @llvm.modf(float %y)
  %whole = extractvalue {float, float} %split, 1
  call void @showFloat(float %whole)
  %both = call {double, double} @llvm.sincos(double %x)
  %cosine = extractvalue {double, double} %both, 1
  call void @show(double %cosine)
  %even = call i64 @llvm.llrint(double %x)
  call void @showInteger(i64 %even)
  %away = call i32 @llvm.lround(double %x)
  %away64 = sext i32 %away to i64
  call void @showInteger(i64 %away64)
  ret void
}

define void @withNaN(double %zero, double %x) {
  %nan = fdiv double %zero, %zero
  %first = call double @llvm.minnum(double %nan, double %x)
  %second = call double @llvm.maxnum(double %x, double %nan)
  call void @show(double %first)
  call void @show(double %second)
  %spread = call double @llvm.minimum(double %nan, double %x)
  %isNaN = call i1 @llvm.is.fpclass(double %spread, i32 3)
  %flag = zext i1 %isNaN to i64
  call void @showInteger(i64 %flag)
  %saturated = call i64 @llvm.fptosi.sat(double %nan)
  call void @showInteger(i64 %saturated)
  ret void
}

define void @variadic(i32 %unused, ...) {
  %list = alloca ptr
  %again = alloca ptr
  call void @llvm.va_start(ptr %list)
  call void @llvm.va_copy(ptr %again, ptr %list)
  %skipped = va_arg ptr %again, i32
  %number = va_arg ptr %again, double
  %integer = va_arg ptr %again, i64
  call void @show(double %number)
  call void @showInteger(i64 %integer)
  ret void
}

define void @atomics(ptr %p) {
  store double 1.5, ptr %p
  atomicrmw fadd ptr %p, double 2.0 seq_cst
  %sum = load double, ptr %p
  call void @show(double %sum)
  store float 1.5, ptr %p
  atomicrmw fmax ptr %p, float 4.0 seq_cst
  %greater = load float, ptr %p
  call void @showFloat(float %greater)
  atomicrmw xchg ptr %p, ptr null seq_cst
  %pair = cmpxchg ptr %p, ptr null, ptr %p seq_cst seq_cst
  %won = extractvalue {ptr, i1} %pair, 1
  %flag = zext i1 %won to i64
  call void @showInteger(i64 %flag)
  ret void
}

define void @copies(i32 %size) {
  %saved = call ptr @llvm.stacksave()
  %from = alloca i8, i32 %size, align 8
  %to = alloca i8, i32 %size, align 8
  call void @llvm.memset(ptr %from, i8 3, i32 %size, i1 false)
  call void @llvm.memcpy.inline(ptr %to, ptr %from, i32 2000, i1 false)
  %end = getelementptr i8, ptr %to, i32 1999
  %last = load i8, ptr %end
  %last64 = zext i8 %last to i64
  call void @llvm.stackrestore(ptr %saved)
  call void @showInteger(i64 %last64)
  ret void
}

define i32 @main() {
  %slot = alloca double
  call void @math(double 2.5, float -1.75, i32 3)
  call void @withNaN(double 0.0, double 7.0)
  call void (i32, ...) @variadic(i32 0, i32 1, double 0.25, i64 -9)
  call void @atomics(ptr %slot)
  call void @copies(i32 2000)
  %mode = call i32 @llvm.get.rounding()
  %mode64 = sext i32 %mode to i64
  call void @showInteger(i64 %mode64)
  ret i32 0
}
