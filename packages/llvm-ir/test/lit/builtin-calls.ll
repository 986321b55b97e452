; RUN: llc -O0 -mtriple=mipsel-linux-gnu -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: name: arithmetic
; CHECK: G_CTLZ_ZERO_UNDEF %0
; CHECK-NEXT: [[SUM:%[0-9]+]]:_(s32), {{%[0-9]+}}:_(s1) = G_SADDO
; CHECK-NEXT: G_FSHL [[SUM]], %0, %0
; CHECK-NEXT: [[PRODUCT:%[0-9]+]]:_(s32) = nnan G_FMUL
; CHECK-NEXT: nnan G_FADD [[PRODUCT]]
; CHECK-NEXT: G_IS_FPCLASS {{.*}}, 3
define i1 @arithmetic(i32 %a, float %f) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %a, i1 true)
  %both = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %zeros)
  %sum = extractvalue { i32, i1 } %both, 0
  %turned = call i32 @llvm.fshl(i32 %sum, i32 %a, i32 %a)
  %poly = call nnan float @llvm.fmuladd.f32(float %f, float %f, float %f)
  %nan = call i1 @llvm.is.fpclass.f32(float %poly, i32 3)
  ret i1 %nan
}

; CHECK-LABEL: name: lanes
; CHECK: G_SHUFFLE_VECTOR {{.*}} shufflemask(3, undef)
; CHECK-NEXT: G_VECREDUCE_SEQ_FADD
; CHECK-NEXT: reassoc G_VECREDUCE_FADD
; CHECK-NEXT: reassoc G_FADD
; CHECK-NEXT: G_ZEXT
; CHECK-NEXT: G_INSERT_VECTOR_ELT
define void @lanes(ptr %p, i8 %i) {
  %v = load <4 x float>, ptr %p
  %half = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 3, i32 poison>
  %strict = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %v)
  %loose = call reassoc float @llvm.vector.reduce.fadd.v2f32(float %strict, <2 x float> %half)
  %w = insertelement <4 x float> %v, float %loose, i8 %i
  ret void
}

; CHECK-LABEL: name: blocks
; CHECK: [[SIZE:%[0-9]+]]:_(s32) = G_TRUNC
; CHECK-NEXT: G_MEMCPY %0(p0), %1(p0), [[SIZE]](s32), 1 :: (store (s8) into %ir.to, align 4), (load (s8) from %ir.from)
; CHECK-NEXT: G_MEMSET {{.*}}, 0 :: (volatile store (s8) into %ir.to)
define void @blocks(ptr %to, ptr %from, i64 %n) {
  tail call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr %from, i64 %n, i1 false)
  call void @llvm.memset.p0.i32(ptr %to, i8 1, i32 9, i1 true)
  ret void
}

; CHECK-LABEL: name: questions
; CHECK: [[KNOWN:%[0-9]+]]:_(s32) = G_CONSTANT i32 7
; CHECK-NEXT: [[UNKNOWN:%[0-9]+]]:_(s32) = G_CONSTANT i32 -1
; CHECK-NEXT: [[NO:%[0-9]+]]:_(s1) = G_CONSTANT i1 false
; CHECK-NOT: LIFETIME
; CHECK: G_SELECT [[NO]](s1), [[KNOWN]], [[UNKNOWN]]
define i32 @questions(ptr %p) {
  %buffer = alloca [10 x i8]
  call void @llvm.lifetime.start.p0(ptr %buffer)
  %rest = getelementptr i8, ptr %buffer, i32 3
  %known = call i32 @llvm.objectsize.i32.p0(ptr %rest, i1 false, i1 true, i1 false)
  %unknown = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  %constant = call i1 @llvm.is.constant.p0(ptr %p)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i32 4) ]
  %r = select i1 %constant, i32 %known, i32 %unknown
  ret i32 %r
}

; CHECK-LABEL: name: barrier
; CHECK: [[ADDRESS:%[0-9]+]]:gpr32 = COPY %1
; CHECK: INLINEASM &"", 25 {{.*}} /* mem */, [[ADDRESS]], 10 /* regdef */, def [[OUT:%[0-9]+]], {{.*}}(tied-def 5)
; CHECK-NEXT: [[SAME:%[0-9]+]]:_(s32) = COPY [[OUT]]
; CHECK-NEXT: $v0 = COPY [[SAME]]
define i32 @barrier(i32 %a, ptr %p) {
  %same = call i32 asm sideeffect "", "=*m,=r,1,~{memory}"(ptr elementtype(i32) %p, i32 %a)
  ret i32 %same
}
