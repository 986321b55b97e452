; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s

; CHECK: # s0 a1 a2
define void @names(i64 %x) {
  call void asm sideeffect "# $0 $1 $2", "{fp},{a1},{x12}"(i64 %x, i64 %x, i64 %x)
  ret void
}
