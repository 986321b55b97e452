; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o - | FileCheck %s -check-prefixes=ALL,GFX90A
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s -check-prefixes=ALL,GFX942

; gfx90a flushes denormal floats as it adds them in memory, and has no flat form of the instruction.

; ALL-LABEL: exact:
; GFX90A: global_atomic_cmpswap
; GFX942: global_atomic_add_f32
define void @exact(ptr addrspace(1) %p, float %x) {
  atomicrmw fadd ptr addrspace(1) %p, float %x monotonic, !amdgpu.no.fine.grained.memory !0
  ret void
}

; ALL-LABEL: may_flush:
; ALL: global_atomic_add_f32
define void @may_flush(ptr addrspace(1) %p, float %x) {
  atomicrmw fadd ptr addrspace(1) %p, float %x monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; ALL-LABEL: flat:
; GFX90A: flat_atomic_cmpswap
; GFX942: flat_atomic_add_f32
define void @flat(ptr %p, float %x) {
  atomicrmw fadd ptr %p, float %x monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; ALL-LABEL: doubles:
; ALL: global_atomic_add_f64
; ALL: ds_add_f64
define void @doubles(ptr addrspace(1) %p, ptr addrspace(3) %q, double %x) {
  atomicrmw fadd ptr addrspace(1) %p, double %x monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fadd ptr addrspace(3) %q, double %x monotonic
  ret void
}

!0 = !{}
