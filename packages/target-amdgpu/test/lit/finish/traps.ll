; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,HALT %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck -check-prefixes=CHECK,TRAP -implicit-check-not=s_sethalt %s
; RUN: llc -mtriple=amdgcn--amdpal -mcpu=gfx1100 %s -o - | FileCheck -check-prefixes=CHECK,END -implicit-check-not=s_trap %s

; CHECK-LABEL: aborts:
; TRAP:      s_trap 2
; END:       s_endpgm
; HALT:      s_trap 2
; HALT-NEXT: s_sendmsg_rtn_b32 [[DOORBELL:s[0-9]+]], 0x80
; HALT-NEXT: s_mov_b32 ttmp2, m0
; HALT-NEXT: s_waitcnt lgkmcnt(0)
; HALT-NEXT: s_and_b32 [[DOORBELL]], [[DOORBELL]], 0x3ff
; HALT-NEXT: s_delay_alu
; HALT-NEXT: s_or_b32 m0, [[DOORBELL]], 0x400
; HALT-NEXT: s_sendmsg 1
; HALT-NEXT: s_mov_b32 m0, ttmp2
; HALT-NEXT: [[LOOP:.LBB[0-9_]+]]:
; HALT-NEXT: s_sethalt 5
; HALT-NEXT: s_branch [[LOOP]]
define void @aborts(ptr addrspace(1) %p) {
  call void @llvm.trap()
  store i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: sanitized:
; TRAP: s_trap 2
; END:  s_endpgm
; HALT: s_sethalt 5
define void @sanitized() {
  call void @llvm.ubsantrap(i8 1)
  unreachable
}
