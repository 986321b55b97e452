; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1151 -verify-machineinstrs %s -o - | FileCheck %s

; What is uniform stays in the scalar unit.
define amdgpu_cs i32 @uniform(float inreg %x, float inreg %y, i32 inreg %n) {
  %z = sitofp i32 %n to float
  %negated = fneg float %y
  %sum = call float @llvm.fma.f32(float %x, float %negated, float %z)
  %isLess = fcmp ult float %sum, 3.5
  %whole = fptosi float %sum to i32
  %result = select i1 %isLess, i32 %whole, i32 %n
  ret i32 %result
}
