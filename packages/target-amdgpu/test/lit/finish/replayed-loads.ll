; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

; Neither load is given the registers of the address, so nothing has to stand between them.
; CHECK-LABEL: two_words:
; CHECK:      s_load_dword s{{[2-9]}}, s[0:1], 0x0
; CHECK-NEXT: s_load_dword s{{[2-9]}}, s[0:1], 0x100
define amdgpu_vs i32 @two_words(ptr addrspace(4) inreg %p) {
  %q = getelementptr i8, ptr addrspace(4) %p, i32 256
  %x = load i32, ptr addrspace(4) %p
  %y = load i32, ptr addrspace(4) %q
  %z = mul i32 %x, %y
  ret i32 %z
}
