; RUN: not llc -mtriple=mipsel-linux-gnu %s -o - 2>&1 | FileCheck %s

define void @forward(ptr byval([8 x i32]) %p) {
; CHECK: musttail-by-value.ll:[[@LINE+1]]:{{[0-9]+}}: error: a 'musttail' call is not supported with a 'byval' argument
  musttail call void @forward(ptr byval([8 x i32]) %p)
  ret void
}
