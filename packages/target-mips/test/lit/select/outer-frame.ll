; RUN: not llc -mtriple=mipsel %s -o - 2>&1 | FileCheck %s

define ptr @callers_return_address() {
  ; CHECK: outer-frame.ll:[[@LINE+1]]:{{[0-9]+}}: error: llvm.returnaddress takes only depth 0
  %p = call ptr @llvm.returnaddress(i32 1)
  ret ptr %p
}
