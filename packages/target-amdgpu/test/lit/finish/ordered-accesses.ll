; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck -check-prefix=GFX9 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -verify-machineinstrs %s -o - | FileCheck -check-prefix=GFX10 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdgpu-waitcnt-forcezero %s -o - | FileCheck -check-prefix=FORCED %s

; GFX9-LABEL: publish:
; GFX9:      global_store_dword
; GFX9-NEXT: s_waitcnt vmcnt(0){{$}}
; GFX9-NEXT: global_store_dword
; GFX10-LABEL: publish:
; GFX10:      global_store_dword
; GFX10-NEXT: s_waitcnt_vscnt null, 0x0
; GFX10-NEXT: global_store_dword
; GFX10-NEXT: s_setpc_b64
define void @publish(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %x) {
  store i32 %x, ptr addrspace(1) %data
  store atomic i32 %x, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

; GFX9-LABEL: observe:
; GFX9:      global_load_dword {{.*}} glc{{$}}
; GFX9-NEXT: s_waitcnt vmcnt(0)
; GFX9-NEXT: buffer_wbinvl1_vol
; GFX10-LABEL: observe:
; GFX10:      global_load_dword {{.*}} glc dlc
; GFX10-NEXT: s_waitcnt vmcnt(0)
; GFX10-NEXT: buffer_gl1_inv
; GFX10-NEXT: buffer_gl0_inv
define i32 @observe(ptr addrspace(1) %flag) {
  %x = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  ret i32 %x
}

; A work-group has one cache before GFX10, and two from then on.
; GFX9-LABEL: within_a_group:
; GFX9:      ds_write_b32
; GFX9-NEXT: s_waitcnt lgkmcnt(0)
; GFX9-NEXT: s_setpc_b64
; GFX10-LABEL: within_a_group:
; GFX10:      ds_write_b32
; GFX10-NEXT: s_waitcnt lgkmcnt(0)
; GFX10-NEXT: s_waitcnt_vscnt null, 0x0
; GFX10-NEXT: buffer_gl0_inv
define void @within_a_group(ptr addrspace(3) %p, i32 %x) {
  store i32 %x, ptr addrspace(3) %p
  fence syncscope("workgroup") acq_rel
  ret void
}

; FORCED-LABEL: no_memory:
; FORCED:      v_not_b32
; FORCED-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FORCED-NEXT: s_setpc_b64
define i32 @no_memory(i32 %x) {
  %y = xor i32 %x, -1
  ret i32 %y
}
