; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a %s -o - | FileCheck %s -check-prefix=GFX90A
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx942 %s -o - | FileCheck %s -check-prefix=GFX942
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1201 %s -o - | FileCheck %s -check-prefix=GFX12

; Each scope reaches past other caches. The simulator has none, so the sequences are pinned here.

define amdgpu_gs void @group(ptr addrspace(1) %p) {
; GFX90A-LABEL: group:
; GFX90A:       ; %bb.0:
; GFX90A-NEXT:    global_load_dword v2, v[0:1], off
; GFX90A-NEXT:    s_waitcnt vmcnt(0)
; GFX90A-NEXT:    global_store_dword v[0:1], v2, off
; GFX90A-NEXT:    s_endpgm
;
; GFX942-LABEL: group:
; GFX942:       ; %bb.0:
; GFX942-NEXT:    global_load_dword v2, v[0:1], off sc0
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    global_store_dword v[0:1], v2, off sc0
; GFX942-NEXT:    s_endpgm
;
; GFX12-LABEL: group:
; GFX12:       ; %bb.0:
; GFX12-NEXT:    global_load_b32 v2, v[0:1], off scope:SCOPE_SE
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    global_inv scope:SCOPE_SE
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    global_store_b32 v[0:1], v2, off scope:SCOPE_SE
; GFX12-NEXT:    s_endpgm
  %x = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %p syncscope("workgroup") release, align 4
  ret void
}

define amdgpu_gs void @device(ptr addrspace(1) %p) {
; GFX90A-LABEL: device:
; GFX90A:       ; %bb.0:
; GFX90A-NEXT:    global_load_dword v2, v[0:1], off glc
; GFX90A-NEXT:    s_waitcnt vmcnt(0)
; GFX90A-NEXT:    buffer_wbinvl1
; GFX90A-NEXT:    global_store_dword v[0:1], v2, off
; GFX90A-NEXT:    s_endpgm
;
; GFX942-LABEL: device:
; GFX942:       ; %bb.0:
; GFX942-NEXT:    global_load_dword v2, v[0:1], off sc1
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    buffer_inv sc1
; GFX942-NEXT:    buffer_wbl2 sc1
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    global_store_dword v[0:1], v2, off sc1
; GFX942-NEXT:    s_endpgm
;
; GFX12-LABEL: device:
; GFX12:       ; %bb.0:
; GFX12-NEXT:    global_load_b32 v2, v[0:1], off scope:SCOPE_DEV
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    global_inv scope:SCOPE_DEV
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    global_store_b32 v[0:1], v2, off scope:SCOPE_DEV
; GFX12-NEXT:    s_endpgm
  %x = load atomic i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %p syncscope("agent") release, align 4
  ret void
}

define amdgpu_gs void @system(ptr addrspace(1) %p, i32 %y) {
; GFX90A-LABEL: system:
; GFX90A:       ; %bb.0:
; GFX90A-NEXT:    buffer_wbl2
; GFX90A-NEXT:    s_waitcnt vmcnt(0)
; GFX90A-NEXT:    global_atomic_add v2, v[0:1], v2, off glc
; GFX90A-NEXT:    s_waitcnt vmcnt(0)
; GFX90A-NEXT:    buffer_invl2
; GFX90A-NEXT:    buffer_wbinvl1
; GFX90A-NEXT:    global_store_dword v[0:1], v2, off
; GFX90A-NEXT:    s_endpgm
;
; GFX942-LABEL: system:
; GFX942:       ; %bb.0:
; GFX942-NEXT:    buffer_wbl2 sc0 sc1
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    global_atomic_add v2, v[0:1], v2, off sc0 sc1
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    buffer_inv sc0 sc1
; GFX942-NEXT:    global_store_dword v[0:1], v2, off sc0 sc1
; GFX942-NEXT:    s_endpgm
;
; GFX12-LABEL: system:
; GFX12:       ; %bb.0:
; GFX12-NEXT:    global_wb scope:SCOPE_SYS
; GFX12-NEXT:    s_wait_storecnt 0
; GFX12-NEXT:    global_atomic_add_u32 v2, v[0:1], v2, off th:TH_ATOMIC_RETURN scope:SCOPE_SYS
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    global_inv scope:SCOPE_SYS
; GFX12-NEXT:    global_store_b32 v[0:1], v2, off scope:SCOPE_SYS
; GFX12-NEXT:    s_endpgm
  %x = atomicrmw add ptr addrspace(1) %p, i32 %y seq_cst
  store atomic i32 %x, ptr addrspace(1) %p monotonic, align 4
  ret void
}

define amdgpu_gs void @volatile_and_streaming(ptr addrspace(1) %p) {
; GFX90A-LABEL: volatile_and_streaming:
; GFX90A:       ; %bb.0:
; GFX90A-NEXT:    global_load_dword v2, v[0:1], off glc slc
; GFX90A-NEXT:    s_waitcnt vmcnt(0)
; GFX90A-NEXT:    global_store_dword v[0:1], v2, off
; GFX90A-NEXT:    s_waitcnt vmcnt(0)
; GFX90A-NEXT:    s_endpgm
;
; GFX942-LABEL: volatile_and_streaming:
; GFX942:       ; %bb.0:
; GFX942-NEXT:    global_load_dword v2, v[0:1], off nt
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    global_store_dword v[0:1], v2, off sc0 sc1
; GFX942-NEXT:    s_waitcnt vmcnt(0)
; GFX942-NEXT:    s_endpgm
;
; GFX12-LABEL: volatile_and_streaming:
; GFX12:       ; %bb.0:
; GFX12-NEXT:    global_load_b32 v2, v[0:1], off th:TH_LOAD_NT
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    global_store_b32 v[0:1], v2, off scope:SCOPE_SYS
; GFX12-NEXT:    s_wait_storecnt 0
; GFX12-NEXT:    s_endpgm
  %x = load i32, ptr addrspace(1) %p, !nontemporal !0
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 1}
