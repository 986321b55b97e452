; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,PAL,BUFFER %s
; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,BARE,BUFFER %s
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,MESA,BUFFER %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -mattr=+enable-flat-scratch -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,FLAT %s

; CHECK-LABEL: own_stack:
; PAL:       s_getpc_b64 s[4:5]
; PAL-NEXT:  s_mov_b32 s4, s0
; PAL-NEXT:  s_load_dwordx4 s[4:7], s[4:5], 0x0
; BARE:      s_mov_b32 s4, SCRATCH_RSRC_DWORD0
; BARE:      s_mov_b32 s7, 0xe00000
; MESA:      s_load_dwordx2 s[4:5], s[0:1], 0x0
; BUFFER:    s_add_u32 s4, s4, s{{[0-9]}}
; BUFFER:    buffer_store_dword v0, off, s[4:7], 0{{$}}
; FLAT:      s_and_b32 s5, s5, 0xffff
; FLAT-NEXT: s_add_u32 flat_scratch_lo, s4, s1
; FLAT:      scratch_store_dword off, v0, s{{[0-9]}}
define amdgpu_vs void @own_stack(i32 inreg %table, i32 %x) {
  %a = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %a
  ret void
}
