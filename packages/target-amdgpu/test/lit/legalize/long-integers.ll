; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 -verify-machineinstrs -stop-after=legalizer %s -o - | FileCheck %s --implicit-check-not='_(s416)' --implicit-check-not='_(s1056)'
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=ASM

; CHECK: name: thirteen_words
; ASM-LABEL: thirteen_words:
; ASM-COUNT-13: v_cndmask_b32
define void @thirteen_words(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %which) {
  %a = load i416, ptr addrspace(1) %p
  %b = load i416, ptr addrspace(1) %q
  %r = select i1 %which, i416 %a, i416 %b
  store i416 %r, ptr addrspace(1) %p
  ret void
}

; CHECK: name: beyond_every_tuple
; ASM-LABEL: beyond_every_tuple:
; ASM-COUNT-32: v_addc_co_u32
define void @beyond_every_tuple(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i1056, ptr addrspace(1) %p
  %b = load i1056, ptr addrspace(1) %q
  %r = add i1056 %a, %b
  store i1056 %r, ptr addrspace(1) %p
  ret void
}
