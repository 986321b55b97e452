; RUN: not llc -mtriple=mipsel-linux-gnu -O0 %s -o - 2>&1 | FileCheck %s

; CHECK: too-large.ll:[[#@LINE+1]]:{{[0-9]+}}: error: the stack frame of 'huge' takes 3000000000 bytes; the limit is 2 GiB
define void @huge() {
  %a = alloca [1500000000 x i8]
  %b = alloca [1500000000 x i8]
  store volatile ptr %a, ptr %b
  ret void
}
