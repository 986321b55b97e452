; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 %s -o - 2>&1 >/dev/null | FileCheck %s

declare void @format(i32, ...)

define void @calls_variadic() {
  ; CHECK: :[[@LINE+1]]:3: {{.*}} a variadic function is not supported by the amdgpu target
  call void (i32, ...) @format(i32 1, i32 2)
  ret void
}

define void @must_jump(ptr %target) {
  ; CHECK: :[[@LINE+1]]:3: {{.*}} a 'musttail' call is not supported through a pointer
  musttail call void %target(ptr null)
  ret void
}

; CHECK: the calling convention {{'?}}amdgpu_cs_chain{{'?}} is not supported
define amdgpu_cs_chain void @chained() {
  ret void
}
