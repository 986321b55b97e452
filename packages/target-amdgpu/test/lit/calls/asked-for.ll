; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdhsa-code-object-version=4 %s -o - | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdgpu-assume-dynamic-stack-object-size=1000 %s -o - | FileCheck %s --check-prefix=GIVEN
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -mattr=+precise-memory %s -o - | FileCheck %s --check-prefix=PRECISE
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdhsa-code-object-version=3 %s -o - 2>&1 | FileCheck %s --check-prefix=REFUSED

; NEW: .amdhsa_code_object_version 6
; OLD: .amdhsa_code_object_version 4
; REFUSED: it must be 400, 500 or 600

@word = internal addrspace(3) global i32 poison

declare void @elsewhere()

; CHECK-LABEL: reserves:
; CHECK: ds_write_b32 {{.*}} offset:96
; PRECISE:      ds_write_b32
; PRECISE-NEXT: s_waitcnt {{.*}}lgkmcnt(0)
define amdgpu_kernel void @reserves() "amdgpu-lds-size"="96" {
  store volatile i32 7, ptr addrspace(3) @word
  ret void
}

define amdgpu_kernel void @unknown_depth() {
  call void @elsewhere()
  ret void
}

; CHECK-LABEL: .amdhsa_kernel reserves
; CHECK-NEXT: .amdhsa_group_segment_fixed_size 100
; CHECK-NEXT: .amdhsa_private_segment_fixed_size 0

; CHECK-LABEL: .amdhsa_kernel unknown_depth
; NEW: .amdhsa_private_segment_fixed_size 0
; OLD: .amdhsa_private_segment_fixed_size 16384
; GIVEN: .amdhsa_private_segment_fixed_size 1000
