; RUN: llc -load=%S/../.. -mtriple=riscv64 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: callers_return_address:
; CHECK: ld [[FRAME:[a-z0-9]+]], -16(s0)
; CHECK: ld a0, -8([[FRAME]])
define ptr @callers_return_address() {
  %address = call ptr @llvm.returnaddress(i32 1)
  ret ptr %address
}
