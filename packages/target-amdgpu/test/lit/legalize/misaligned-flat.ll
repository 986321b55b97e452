; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,SPLIT %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -mattr=+cumode %s -o - | FileCheck -check-prefixes=CHECK,WHOLE %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck -check-prefixes=CHECK,WHOLE %s

; CHECK-LABEL: misaligned:
; SPLIT-NOT: dwordx
; WHOLE: flat_load_dwordx4
define void @misaligned(ptr %to, ptr %from) {
  %a = load volatile <2 x double>, ptr %from, align 8
  store volatile <2 x double> %a, ptr %to, align 8
  %b = load volatile ptr, ptr %from, align 4
  store volatile ptr %b, ptr %to, align 4
  %c = load volatile <4 x half>, ptr %from, align 4
  store volatile <4 x half> %c, ptr %to, align 4
  %d = load volatile <3 x i32>, ptr %from, align 8
  store volatile <3 x i32> %d, ptr %to, align 8
  call void @llvm.memcpy(ptr align 4 %to, ptr align 4 %from, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: {{^}}aligned:
; CHECK: flat_load_dwordx4
define <4 x i32> @aligned(ptr %p) {
  %v = load <4 x i32>, ptr %p, align 16
  ret <4 x i32> %v
}
