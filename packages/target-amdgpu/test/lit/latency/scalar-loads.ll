; The scalar unit loads what no write can have changed. Each kernel reads the word at byte 400.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: other_object:
; CHECK: s_load_dword {{.*}} 0x190
define amdgpu_kernel void @other_object(ptr addrspace(1) noalias %in, ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(1) %out
  fence syncscope("workgroup") acq_rel
  call void @llvm.amdgcn.s.barrier()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 100
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: written_last_turn:
; CHECK: global_load_dword {{.*}} offset:400
define amdgpu_kernel void @written_last_turn(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %p = getelementptr i32, ptr addrspace(1) %in, i32 100
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %out
  %isDone = icmp eq i32 %x, 0
  br i1 %isDone, label %end, label %loop
end:
  ret void
}

; No path leads from the store to the load, but another wave may take it.
; CHECK-LABEL: written_by_another_wave:
; CHECK: global_load_dword {{.*}} offset:400
define amdgpu_kernel void @written_by_another_wave(ptr addrspace(1) noalias %in, ptr addrspace(3) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 100
  %writes = icmp ult i32 %id, 64
  br i1 %writes, label %write, label %read
write:
  store i32 0, ptr addrspace(1) %p
  fence syncscope("workgroup") release
  ret void
read:
  fence syncscope("workgroup") acquire
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) %out
  ret void
}

; CHECK-LABEL: written_by_another_kernel:
; CHECK: global_load_dword {{.*}} offset:400
define amdgpu_kernel void @written_by_another_kernel(ptr addrspace(1) %in, ptr addrspace(3) %out) {
  fence syncscope("agent") acquire
  %p = getelementptr i32, ptr addrspace(1) %in, i32 100
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) %out
  ret void
}

; CHECK-LABEL: overwritten:
; CHECK:     s_load_dword {{.*}} 0x190
; CHECK-NOT: global_store
; CHECK:     s_waitcnt lgkmcnt(0)
; CHECK:     global_store_dword {{.*}} offset:400
define amdgpu_kernel void @overwritten(ptr addrspace(1) %in, ptr addrspace(3) %out) {
  %p = getelementptr i32, ptr addrspace(1) %in, i32 100
  %x = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) %out
  ret void
}
