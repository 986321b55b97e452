; A comment that begins with "wrong:" has an instruction that the comparison must tell from the one before it.

define i32 @shift(i32 %x, i32 %n) {
  %r = shl i32 %x, %n ; wrong: lshr i32 %x, %n
  ret i32 %r
}

define i32 @shift_or_zero(i32 %x, i32 %n) {
  %fits = icmp ult i32 %n, 32 ; wrong: icmp ult i32 %n, 8
  %shifted = shl nuw i32 1, %n
  %product = mul i32 %x, %shifted
  %r = select i1 %fits, i32 %product, i32 0
  ret i32 %r
}

define amdgpu_ps i24 @uniform_sum(i24 inreg %x, i24 inreg %y) {
  %r = call i24 @llvm.sadd.sat.i24(i24 %x, i24 %y) ; wrong: add i24 %x, %y
  ret i24 %r
}

define { <3 x i1>, i8 } @pair({ <3 x i16>, i8 } %both) {
  %lanes = extractvalue { <3 x i16>, i8 } %both, 0
  %byte = extractvalue { <3 x i16>, i8 } %both, 1
  %flags = icmp slt <3 x i16> %lanes, zeroinitializer ; wrong: icmp sle <3 x i16> %lanes, zeroinitializer
  %half = insertvalue { <3 x i1>, i8 } poison, <3 x i1> %flags, 0
  %r = insertvalue { <3 x i1>, i8 } %half, i8 %byte, 1
  ret { <3 x i1>, i8 } %r
}

define float @fused(float %x, float %y) {
  %product = fmul float %x, %y
  %negated = fneg float %product
  %r = call float @llvm.fma.f32(float %x, float %y, float %negated) ; wrong: fadd float %product, %negated
  ret float %r
}

define float @exact_quotient(float %x) {
  %r = fdiv float %x, 3.0 ; wrong: fmul float %x, 0x3FD5555560000000
  ret float %r
}

define <2 x float> @rough_quotient(<2 x float> %x, <2 x float> %y) {
  %quotient = fdiv <2 x float> %x, %y, !fpmath !{float 2.5}
  %r = fmul <2 x float> %quotient, splat (float 1.0) ; wrong: fmul <2 x float> %quotient, splat (float 0x3FF0000100000000)
  ret <2 x float> %r
}

define half @rough_remainder(half %x, half %y) {
  %r = frem fast half %x, %y ; wrong: frem fast half %y, %x
  ret half %r
}

define float @flushed_remainder(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = frem float %x, %y ; wrong: frem afn float %x, %y
  ret float %r
}

define void @to_local(ptr addrspace(3) %p, i32 %i) {
  %slot = getelementptr i16, ptr addrspace(3) %p, i32 %i ; wrong: getelementptr i32, ptr addrspace(3) %p, i32 %i
  store i16 7, ptr addrspace(3) %slot, align 1
  ret void
}

define void @private_to_flat(ptr addrspace(5) %from, ptr %to) {
  %byte = load i8, ptr addrspace(5) %from
  %word = sext i8 %byte to i32 ; wrong: zext i8 %byte to i32
  store i32 %word, ptr %to
  ret void
}

define void @idle() {
  ret void
}

define i32 @stray(i64 %address) {
  %odd = or i64 %address, -4096
  %p = inttoptr i64 %odd to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}
