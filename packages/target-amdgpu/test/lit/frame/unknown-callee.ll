; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck -DVGPRS=64 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s -o - | FileCheck -DVGPRS=128 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+cumode %s -o - | FileCheck -DVGPRS=64 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck -DVGPRS=192 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1101 -mattr=+cumode,+wavefrontsize64 %s -o - | FileCheck -DVGPRS=96 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1102 %s -o - | FileCheck -DVGPRS=128 %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx11-generic %s -o - | FileCheck -DVGPRS=128 %s

; The callee may use all that a group of 1,024 leaves each wave, and no more would fit.
; CHECK: .vgpr_count: [[VGPRS]]{{$}}
define amdgpu_kernel void @k(ptr %f) {
  call void %f()
  ret void
}
