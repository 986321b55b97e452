; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

@tile = internal addrspace(3) global [64 x i32] poison, align 4

; CHECK-LABEL: swap_words:
; CHECK:     global_load_dwordx2
; CHECK-NOT: global_
; CHECK:     global_store_dwordx2
define void @swap_words(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %x = load i32, ptr addrspace(1) %p
  %y = load i32, ptr addrspace(1) %q
  store i32 %x, ptr addrspace(1) %q
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: store_between:
; CHECK: global_load_dword v
; CHECK: global_store_dword v
; CHECK: global_load_dword v
define i32 @store_between(ptr addrspace(1) %p, ptr addrspace(1) %other) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %other
  %y = load i32, ptr addrspace(1) %q
  ret i32 %y
}

; CHECK-LABEL: volatile_words:
; CHECK-COUNT-2: global_store_dword v
define void @volatile_words(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  store volatile i32 1, ptr addrspace(1) %p
  store volatile i32 2, ptr addrspace(1) %q
  ret void
}

; The other word shows that this half is in an aligned one, which the scalar unit can load.
; CHECK-LABEL: high_half:
; CHECK-NOT: global_load
; CHECK:     s_lshr_b32 {{.*}}, 16
define amdgpu_kernel void @high_half(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %q = getelementptr i8, ptr addrspace(4) %p, i32 30
  %word = load i32, ptr addrspace(4) %p
  %half = load i16, ptr addrspace(4) %q
  %wide = zext i16 %half to i32
  %sum = add i32 %word, %wide
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; The variable's place is known to be aligned, whatever it asks for.
; CHECK-LABEL: placed:
; CHECK: ds_read_b64
define amdgpu_kernel void @placed(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [2 x i32], ptr addrspace(3) @tile, i32 %id
  %q = getelementptr i32, ptr addrspace(3) %p, i32 1
  %x = load i32, ptr addrspace(3) %p
  %y = load i32, ptr addrspace(3) %q
  %z = mul i32 %x, %y
  store i32 %z, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: pairs:
; CHECK-DAG: ds_write2_b32 v0, v1, v2 offset0:1 offset1:255
; CHECK-DAG: ds_write2st64_b32 v0, v1, v2 offset0:4 offset1:200
; CHECK-DAG: v_add_u32_e32 [[NEARER:v[0-9]+]], 0xea60, v0
; CHECK-DAG: ds_write2_b32 [[NEARER]], v1, v2 offset1:3
define void @pairs(ptr addrspace(3) %p, i32 %x, i32 %y) {
  %a = getelementptr i32, ptr addrspace(3) %p, i32 1
  %b = getelementptr i32, ptr addrspace(3) %p, i32 255
  %c = getelementptr i32, ptr addrspace(3) %p, i32 256
  %d = getelementptr i32, ptr addrspace(3) %p, i32 12800
  %e = getelementptr i32, ptr addrspace(3) %p, i32 15000
  %f = getelementptr i32, ptr addrspace(3) %p, i32 15003
  store i32 %x, ptr addrspace(3) %a
  store i32 %y, ptr addrspace(3) %b
  store i32 %x, ptr addrspace(3) %c
  store i32 %y, ptr addrspace(3) %d
  store i32 %x, ptr addrspace(3) %e
  store i32 %y, ptr addrspace(3) %f
  ret void
}

; CHECK-LABEL: small_array:
; CHECK-NOT: buffer_
; CHECK:     v_cndmask_b32
; CHECK-NOT: buffer_
; CHECK:     s_setpc_b64
define i32 @small_array(<4 x i32> %words, i32 %i) {
  %array = alloca [4 x i32], addrspace(5)
  store <4 x i32> %words, ptr addrspace(5) %array, align 4
  %p = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %x = load i32, ptr addrspace(5) %p
  ret i32 %x
}

; CHECK-LABEL: only_reads:
; CHECK-NOT: global_atomic
; CHECK:     global_load_dword {{.*}} glc
define i32 @only_reads(ptr addrspace(1) %p) {
  %x = atomicrmw or ptr addrspace(1) %p, i32 0 syncscope("agent") monotonic
  ret i32 %x
}
