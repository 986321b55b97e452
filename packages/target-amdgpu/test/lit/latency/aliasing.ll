; A load passes a store only if alias analysis keeps the two apart.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-before=machine-scheduler %s -o %t.mir
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -start-before=machine-scheduler %t.mir -o - | FileCheck %s

@left = internal addrspace(3) global [64 x i32] poison
@right = internal addrspace(3) global [64 x i32] poison

; CHECK-LABEL: may_be_equal:
; CHECK: global_store_dword
; CHECK: global_load_dword
define amdgpu_kernel void @may_be_equal(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %b, i32 %id
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) @left
  ret void
}

; CHECK-LABEL: no_alias:
; CHECK: global_load_dword
; CHECK: global_store_dword
define amdgpu_kernel void @no_alias(ptr addrspace(1) noalias %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %b, i32 %id
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) @left
  ret void
}

; CHECK-LABEL: either_parameter:
; CHECK: global_store_dword
; CHECK: global_load_dword
define amdgpu_kernel void @either_parameter(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isOdd = trunc i32 %id to i1
  %p = select i1 %isOdd, ptr addrspace(1) %a, ptr addrspace(1) %b
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) @left
  ret void
}

; Arithmetic on integers may lead from one object to another.
; CHECK-LABEL: through_integers:
; CHECK: global_store_dword
; CHECK: global_load_dword
define amdgpu_kernel void @through_integers(ptr addrspace(1) noalias %a, ptr addrspace(1) %b, i64 %i) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %b, i32 %id
  %from = ptrtoint ptr addrspace(1) %own to i64
  %to = ptrtoint ptr addrspace(1) %a to i64
  %distance = sub i64 %to, %from
  %masked = and i64 %distance, %i
  %sum = add i64 %from, %masked
  %p = inttoptr i64 %sum to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) @left
  ret void
}

; CHECK-LABEL: other_space:
; CHECK: global_load_dword
; CHECK: ds_write_b32
define i32 @other_space(ptr addrspace(3) %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(3) %a
  %x = load i32, ptr addrspace(1) %b
  ret i32 %x
}

; CHECK-LABEL: flat_is_anywhere:
; CHECK: ds_write_b32
; CHECK: flat_load_dword
define i32 @flat_is_anywhere(ptr addrspace(3) %a, ptr %b) {
  store i32 1, ptr addrspace(3) %a
  %x = load i32, ptr %b
  ret i32 %x
}

; CHECK-LABEL: other_variable:
; CHECK: ds_read_b32
; CHECK: ds_write_b32
define amdgpu_kernel void @other_variable(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @right, i32 %id
  store i32 1, ptr addrspace(3) @left
  %x = load i32, ptr addrspace(3) %p
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: offsets:
; CHECK: global_load_dword {{.*}} offset:16
; CHECK: global_store_dwordx2 {{.*}} offset:8
; CHECK: global_load_ubyte {{.*}} offset:15
define i32 @offsets(ptr addrspace(1) %a) {
  %written = getelementptr i8, ptr addrspace(1) %a, i32 8
  %inside = getelementptr i8, ptr addrspace(1) %a, i32 15
  %beyond = getelementptr i8, ptr addrspace(1) %a, i32 16
  store i64 1, ptr addrspace(1) %written
  %byte = load i8, ptr addrspace(1) %inside
  %x = zext i8 %byte to i32
  %y = load i32, ptr addrspace(1) %beyond
  %sum = add i32 %x, %y
  ret i32 %sum
}

; CHECK-LABEL: fenced:
; CHECK: s_barrier
; CHECK: global_load_dword
define i32 @fenced(ptr addrspace(1) %b) {
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(1) %b
  ret i32 %x
}

; Without the barrier, the product would be made while the load is under way.
; CHECK-LABEL: pinned:
; CHECK: v_xor_b32
; CHECK: v_mul_f32
define float @pinned(ptr addrspace(1) %p, i32 %a, float %b) {
  %x = load i32, ptr addrspace(1) %p
  %y = xor i32 %x, %a
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %square = fmul float %b, %b
  %z = bitcast i32 %y to float
  %sum = fadd float %z, %square
  ret float %sum
}

; CHECK-LABEL: filled:
; CHECK: v_mul_f32
; CHECK: v_xor_b32
define float @filled(ptr addrspace(1) %p, i32 %a, float %b) {
  %x = load i32, ptr addrspace(1) %p
  %y = xor i32 %x, %a
  %square = fmul float %b, %b
  %z = bitcast i32 %y to float
  %sum = fadd float %z, %square
  ret float %sum
}
