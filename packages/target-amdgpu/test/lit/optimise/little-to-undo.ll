; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -stop-after=split-vectors %s -o - | FileCheck %s --check-prefix=LANES
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -stop-after=regbankselect %s -o - | FileCheck %s --check-prefix=WORDS
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -stop-after=localizer %s -o - | FileCheck %s --check-prefix=LOCAL

; LANES-LABEL: name: chain_of_vectors
; LANES: [[LOW:%[0-9]+]]:_(s32) = nnan G_FMUL
; LANES-NEXT: [[HIGH:%[0-9]+]]:_(s32) = nnan G_FMUL
; LANES-NEXT: G_FADD [[LOW]],
; LANES-NEXT: G_FADD [[HIGH]],
define <2 x float> @chain_of_vectors(<2 x float> %a, <2 x float> %b) {
  %product = fmul nnan <2 x float> %a, %b
  %sum = fadd <2 x float> %product, %b
  ret <2 x float> %sum
}

; WORDS-LABEL: name: chain_of_pairs
; WORDS: [[LOW:%[0-9]+]]:vgpr(s32) = G_XOR
; WORDS: G_AND [[LOW]],
define i64 @chain_of_pairs(i64 %a, i64 %b, i64 %c) {
  %mixed = xor i64 %a, %b
  %masked = and i64 %mixed, %c
  ret i64 %masked
}

; LOCAL-LABEL: name: inline_and_literal
; LOCAL: bb.{{[0-9]+}}.then:
; LOCAL-NOT: G_CONSTANT i32 7{{$}}
; LOCAL: G_CONSTANT i32 7000
define i32 @inline_and_literal(i32 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  %sum = add i32 %x, 7
  %mixed = xor i32 %sum, 7000
  br label %end
end:
  %r = phi i32 [ %mixed, %then ], [ %x, %entry ]
  ret i32 %r
}
