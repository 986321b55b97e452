; RUN: not llc -mtriple=mipsel-linux-gnu %s -o - 2>&1 | FileCheck %s

declare void @takes_five(i32, i32, i32, i32, i32)
declare preserve_mostcc void @saves_more()
declare void @chained(ptr nest)

define void @outgrows(i32 %a) {
  ; CHECK: :[[@LINE+1]]:3: error: {{.*}}musttail
  musttail call void @takes_five(i32 %a, i32 1, i32 2, i32 3, i32 4)
  ret void
}

; CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the calling convention 'tailcc' is not supported
define tailcc void @pops() {
  ret void
}

define void @other_convention() {
  ; CHECK: :[[@LINE+1]]:3: error: the calling convention 'preserve_mostcc' is not supported
  call preserve_mostcc void @saves_more()
  ret void
}

define void @static_chain() {
  ; CHECK: :[[@LINE+1]]:3: error: the attribute 'nest' is not supported
  call void @chained(ptr null)
  ret void
}
