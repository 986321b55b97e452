; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - 2>%t | FileCheck %s
; RUN: FileCheck -check-prefix=WARNING %s < %t

@large = internal addrspace(3) global [1000 x i32] poison
@small = internal addrspace(3) global i32 poison
@orphan = internal addrspace(3) global i32 poison

define internal void @leaf() {
  %room = alloca [250 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %room
  store i32 1, ptr addrspace(3) @small
  ret void
}

; WARNING: warning: no kernel has given 'orphan' a place
; CHECK-LABEL: {{^}}uncalled:
; CHECK: s_trap 2
define void @uncalled() {
  store i32 1, ptr addrspace(3) @orphan
  ret void
}

; CHECK-LABEL: .amdhsa_kernel reads_little
; CHECK: .amdhsa_group_segment_fixed_size 4000
; CHECK: .amdhsa_private_segment_fixed_size 0
; CHECK: .amdhsa_kernarg_size 0
; CHECK: .amdhsa_user_sgpr_count 4
; CHECK: .amdhsa_system_sgpr_workgroup_id_x 0
; CHECK: .amdhsa_system_sgpr_workgroup_id_y 1
define amdgpu_kernel void @reads_little() {
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  store i32 %y, ptr addrspace(3) @large
  ret void
}

; CHECK-LABEL: .amdhsa_kernel calls_known
; CHECK: .amdhsa_group_segment_fixed_size 4{{$}}
; CHECK: .amdhsa_private_segment_fixed_size {{10[0-9][0-9]$}}
; CHECK: .amdhsa_uses_dynamic_stack 0
define amdgpu_kernel void @calls_known() {
  call void @leaf()
  ret void
}

; CHECK-LABEL: .amdhsa_kernel calls_unknown
; CHECK: .amdhsa_group_segment_fixed_size 0
; CHECK: .amdhsa_uses_dynamic_stack 1
; CHECK: .amdhsa_next_free_vgpr 64
define amdgpu_kernel void @calls_unknown(ptr %callee) {
  call void %callee()
  ret void
}
