; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 %s -o - 2>&1 >/dev/null | FileCheck %s

define i64 @wide_result() {
  ; CHECK: :[[@LINE+1]]:3: {{.*}} @llvm.amdgcn.workitem.id.x cannot be called as i64 ()
  %id = call i64 @llvm.amdgcn.workitem.id.x()
  ret i64 %id
}

define float @mixed_types(double %x) {
  ; CHECK: :[[@LINE+1]]:3: {{.*}} @llvm.amdgcn.rcp cannot be called as float (double)
  %r = call float @llvm.amdgcn.rcp(double %x)
  ret float %r
}

define float @no_policy(<4 x i32> inreg %resource) {
  ; CHECK: :[[@LINE+1]]:3: {{.*}} @llvm.amdgcn.raw.buffer.load cannot be called as float (<4 x i32>, i32, i32)
  %r = call float @llvm.amdgcn.raw.buffer.load(<4 x i32> %resource, i32 0, i32 0)
  ret float %r
}
