; RUN: llc -mtriple=mipsel-linux-gnu -mattr=+noabicalls -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,NEAR
; RUN: llc -mtriple=mipsel-linux-gnu -mattr=+long-calls -O0 -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,FAR

declare void @far() "long-call"
declare void @near() "short-call"
declare void @plain()

; CHECK-LABEL: calls:
; CHECK: %lo(far)
; CHECK: jalr $25
; CHECK: jal near
; NEAR: jal plain
; NEAR: jal __divdi3
; FAR: %lo(plain)
; FAR: jalr $25
; FAR: %lo(__divdi3)
; FAR: jalr $25
define i64 @calls(i64 %a, i64 %b) {
  call void @far()
  call void @near()
  call void @plain()
  %q = sdiv i64 %a, %b
  ret i64 %q
}

; CHECK-LABEL: jumps:
; CHECK: %lo(far)
; CHECK: jr $25
define void @jumps() {
  musttail call void @far()
  ret void
}
