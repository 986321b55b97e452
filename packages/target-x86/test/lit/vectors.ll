; RUN: llc -mtriple=x86_64-linux-gnu -O2 -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,SSE2
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -mcpu=x86-64-v2 %s -o - | FileCheck %s --check-prefixes=CHECK,V2
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -stop-after=legalizer %s -o %t.mir
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -start-after=legalizer %t.mir -o - | FileCheck %s --check-prefixes=CHECK,SSE2

; Only an aligned load can be folded.
; CHECK-LABEL: folded:
; CHECK: movups (%rsi), [[LOOSE:%xmm[0-9]+]]
; CHECK-NEXT: paddd (%rdi), %xmm0
; CHECK-NEXT: psubd [[LOOSE]], %xmm0
; CHECK-NEXT: pxor {{.*}}(%rip), %xmm0
; CHECK-NEXT: retq
define <4 x i32> @folded(ptr %p, ptr %q, <4 x i32> %x) {
  %y = load <4 x i32>, ptr %p, align 16
  %z = load <4 x i32>, ptr %q, align 4
  %sum = add <4 x i32> %y, %x
  %less = sub <4 x i32> %sum, %z
  %r = xor <4 x i32> %less, <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

; CHECK-LABEL: widened:
; SSE2: movss (%rdi), %xmm0
; SSE2: punpcklbw
; SSE2-NEXT: punpcklwd
; V2: pmovzxbd (%rdi), %xmm0
; CHECK-NEXT: cvtdq2ps %xmm0, %xmm0
; CHECK-NEXT: retq
define <4 x float> @widened(ptr %p) {
  %x = load <4 x i8>, ptr %p
  %r = uitofp <4 x i8> %x to <4 x float>
  ret <4 x float> %r
}

; CHECK-LABEL: clamped:
; CHECK-NOT: xmm
; CHECK: packuswb %xmm1, %xmm0
; CHECK-NEXT: retq
define <16 x i8> @clamped(<16 x i16> %x) {
  %raised = call <16 x i16> @llvm.smax(<16 x i16> %x, <16 x i16> zeroinitializer)
  %within = call <16 x i16> @llvm.umin(<16 x i16> %raised, <16 x i16> splat (i16 255))
  %r = trunc <16 x i16> %within to <16 x i8>
  ret <16 x i8> %r
}

; CHECK-LABEL: high_half:
; CHECK-NOT: xmm
; CHECK: pmulhuw %xmm1, %xmm0
; CHECK-NEXT: retq
define <8 x i16> @high_half(<8 x i16> %x, <8 x i16> %y) {
  %p = zext <8 x i16> %x to <8 x i32>
  %q = zext <8 x i16> %y to <8 x i32>
  %product = mul <8 x i32> %p, %q
  %high = lshr <8 x i32> %product, splat (i32 16)
  %r = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %r
}

; The zeros are seen through the shuffle and the bitcast.
; CHECK-LABEL: halves:
; CHECK-NOT: xmm
; CHECK: pshufd ${{[0-9]+}}, %xmm0, %xmm1
; CHECK-NEXT: pmuludq %xmm1, %xmm0
; CHECK-NEXT: retq
define <2 x i64> @halves(<2 x i64> %x) {
  %low = and <2 x i64> %x, splat (i64 4294967295)
  %lanes = bitcast <2 x i64> %x to <4 x i32>
  %moved = shufflevector <4 x i32> %lanes, <4 x i32> zeroinitializer, <4 x i32> <i32 1, i32 4, i32 3, i32 4>
  %high = bitcast <4 x i32> %moved to <2 x i64>
  %r = mul <2 x i64> %low, %high
  ret <2 x i64> %r
}

; CHECK-LABEL: odd_bytes:
; CHECK: psrlw $8, %xmm0
; CHECK-NEXT: psrlw $8, %xmm1
; CHECK-NEXT: packuswb %xmm1, %xmm0
; CHECK-NEXT: retq
define <16 x i8> @odd_bytes(<16 x i8> %x, <16 x i8> %y) {
  %r = shufflevector <16 x i8> %x, <16 x i8> %y, <16 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15, i32 17, i32 19, i32 21, i32 23, i32 25, i32 27, i32 29, i32 31>
  ret <16 x i8> %r
}

; CHECK-LABEL: matches:
; CHECK: pcmpeqb %xmm1, %xmm0
; CHECK-NEXT: pmovmskb %xmm0, %eax
; CHECK-NEXT: retq
define i16 @matches(<16 x i8> %x, <16 x i8> %y) {
  %same = icmp eq <16 x i8> %x, %y
  %r = bitcast <16 x i1> %same to i16
  ret i16 %r
}

; CHECK-LABEL: copied:
; CHECK: movups (%rsi), %xmm0
; CHECK-NEXT: movups %xmm0, (%rdi)
; CHECK-NEXT: xorps %xmm0, %xmm0
; CHECK-NEXT: movups %xmm0, (%rsi)
; CHECK-NEXT: movups %xmm0, 16(%rsi)
; CHECK-NEXT: retq
define void @copied(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 16, i1 false)
  call void @llvm.memset(ptr %from, i8 0, i64 32, i1 false)
  ret void
}
