%pair = type { i64, [9 x i32] }

@mine = thread_local global i32 0
@0 = internal global i8 1
@"spaced name" = global ptr @0
@labels = constant [2 x ptr] [ptr blockaddress(@jump, %left), ptr blockaddress(@jump, %"far right")]

declare void @take(ptr byval(%pair), ptr)

define i32 @jump(i32 %which) {
  %slot = getelementptr ptr, ptr @labels, i32 %which
  %target = load ptr, ptr %slot
  indirectbr ptr %target, [label %left, label %"far right"]
left:
  %value = load i32, ptr @mine
  ret i32 %value
"far right":
  %old = atomicrmw add ptr @0, i8 1 seq_cst
  %wide = sext i8 %old to i32
  ret i32 %wide
}

define i64 @aligned(ptr byval(%pair) %in, i32 %size, i64 %divisor) {
  %"big one" = alloca [9000 x i32], align 64
  %area = alloca i32, i32 %size
  store volatile ptr %area, ptr @"spaced name"
  call void @take(ptr byval(%pair) %in, ptr %"big one")
  call void asm sideeffect "", "~{memory}"()
  %whole = load i64, ptr %in
  %part = udiv i64 %whole, %divisor
  ret i64 %part
}

define float @widen(i16 %a, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %extra = va_arg ptr %list, i32
  %real = uitofp i32 %extra to float
  %less = fcmp olt float %real, 1.5
  %chosen = select i1 %less, float %real, float 4.0
  ret float %chosen
}

declare void @llvm.va_start.p0(ptr)
