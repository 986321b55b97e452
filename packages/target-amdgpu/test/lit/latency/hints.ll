; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s -check-prefix=OLD
; OLD-NOT: {{s_clause|s_delay_alu}}

@far = internal addrspace(1) global i32 0

; CHECK-LABEL: clause:
; CHECK:      s_clause 1
; CHECK-NEXT: global_load_b32
; CHECK-NEXT: global_load_b32
define i32 @clause(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(1) %p
  %y = xor i32 %x, 5
  %z = load i32, ptr addrspace(1) %q
  %product = mul i32 %y, %z
  ret i32 %product
}

; CHECK-LABEL: delays:
; CHECK:      v_mul_f32
; CHECK-NEXT: s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; CHECK-NEXT: v_add_f32
; CHECK-NEXT: v_sin_f32
; CHECK-NOT:  s_delay_alu
; CHECK:      s_setpc_b64
define float @delays(float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %b
  %sine = call float @llvm.amdgcn.sin.f32(float %sum)
  %cosine = call float @llvm.amdgcn.cos.f32(float %sine)
  ret float %cosine
}

; The relocations count on these distances.
; CHECK-LABEL: address:
; CHECK:      s_getpc_b64
; CHECK-NEXT: s_add_u32
; CHECK-NEXT: s_addc_u32
define ptr addrspace(1) @address() {
  ret ptr addrspace(1) @far
}
