; RUN: llc -mtriple=aarch64-linux-gnu -O2 -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=aarch64-linux-gnu -O3 %s -o - | FileCheck %s

; CHECK-LABEL: multiply_add:
; CHECK: mla v0.4s, v1.4s, v2.4s
; CHECK-NEXT: ret
define <4 x i32> @multiply_add(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) nounwind {
  %product = mul <4 x i32> %b, %c
  %sum = add <4 x i32> %a, %product
  ret <4 x i32> %sum
}

; CHECK-LABEL: widening:
; CHECK: umull v{{.*}}.8h,
; CHECK-NEXT: umull2 v1.8h, v0.16b, v1.16b
define <16 x i16> @widening(<16 x i8> %a, <16 x i8> %b) nounwind {
  %x = zext <16 x i8> %a to <16 x i16>
  %y = zext <16 x i8> %b to <16 x i16>
  %product = mul <16 x i16> %x, %y
  ret <16 x i16> %product
}

; CHECK-LABEL: clamp:
; CHECK: sqxtun v0.8b, v0.8h
; CHECK-NEXT: ret
define <8 x i8> @clamp(<8 x i16> %a) nounwind {
  %low = call <8 x i16> @llvm.smax(<8 x i16> %a, <8 x i16> zeroinitializer)
  %both = call <8 x i16> @llvm.smin(<8 x i16> %low, <8 x i16> splat (i16 255))
  %narrow = trunc <8 x i16> %both to <8 x i8>
  ret <8 x i8> %narrow
}

; CHECK-LABEL: choose:
; CHECK: fcmgt v0.4s, v1.4s, v0.4s
; CHECK-NEXT: bsl v0.16b, v1.16b, v2.16b
; CHECK-NEXT: ret
define <4 x float> @choose(<4 x float> %a, <4 x float> %b, <4 x float> %c) nounwind {
  %less = fcmp olt <4 x float> %a, %b
  %result = select <4 x i1> %less, <4 x float> %b, <4 x float> %c
  ret <4 x float> %result
}

; CHECK-LABEL: interleave:
; CHECK: zip1 v0.8h, v0.8h, v1.8h
; CHECK-NEXT: ret
define <8 x i16> @interleave(<8 x i16> %a, <8 x i16> %b) nounwind {
  %result = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11>
  ret <8 x i16> %result
}

; CHECK-LABEL: constant:
; CHECK: movi v0.4s, #3, lsl #8
; CHECK-NEXT: ret
define <4 x i32> @constant() nounwind {
  ret <4 x i32> splat (i32 768)
}

; CHECK-LABEL: total:
; CHECK: add v0.4s, v0.4s, v1.4s
; CHECK-NEXT: addv s0, v0.4s
; CHECK-NEXT: fmov w0, s0
; CHECK-NEXT: ret
define i32 @total(<8 x i32> %a) nounwind {
  %sum = call i32 @llvm.vector.reduce.add(<8 x i32> %a)
  ret i32 %sum
}

; CHECK-LABEL: padded:
; CHECK: fadd v0.4s, v0.4s, v1.4s
; CHECK-NEXT: ret
define <3 x float> @padded(<3 x float> %a, <3 x float> %b) nounwind {
  %sum = fadd <3 x float> %a, %b
  ret <3 x float> %sum
}

; CHECK-LABEL: one_lane:
; CHECK: fmov d0, d1
; CHECK-NEXT: ret
define <1 x i64> @one_lane(i64 %a, <1 x i64> %b, <1 x i64> %c) nounwind {
  ret <1 x i64> %c
}

; CHECK-LABEL: set_lane:
; CHECK: mov v0.s[2], w0
; CHECK-NEXT: ret
define <4 x i32> @set_lane(<4 x i32> %a, i32 %x) nounwind {
  %result = insertelement <4 x i32> %a, i32 %x, i32 2
  ret <4 x i32> %result
}

declare i64 @number()

; The result changes its register, so the call is no tail call.
; CHECK-LABEL: as_one_lane:
; CHECK: bl number
; CHECK: fmov d0, x0
define <1 x i64> @as_one_lane() nounwind {
  %number = call i64 @number()
  %result = bitcast i64 %number to <1 x i64>
  ret <1 x i64> %result
}
