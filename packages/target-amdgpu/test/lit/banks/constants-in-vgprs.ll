; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -stop-after=regbankselect -verify-machineinstrs %s -o - | FileCheck %s

; Vector instructions share one constant in a VGPR, and the scalar one keeps its own.
; CHECK-LABEL: name: both_units
; CHECK: [[SCALAR:%[0-9]+]]:sgpr(s32) = G_CONSTANT i32 12345
; CHECK: [[VECTOR:%[0-9]+]]:vgpr(s32) = G_CONSTANT i32 12345
; CHECK: vgpr(s32) = G_XOR %{{[0-9]+}}, [[VECTOR]]
; CHECK: sgpr(s32) = G_XOR %{{[0-9]+}}, [[SCALAR]]
; CHECK: vgpr(s32) = G_OR %{{[0-9]+}}, [[VECTOR]]
define i32 @both_units(i32 %x, i32 inreg %n) {
  %a = xor i32 %x, 12345
  %b = xor i32 %n, 12345
  %product = mul i32 %a, %b
  %r = or i32 %product, 12345
  ret i32 %r
}
