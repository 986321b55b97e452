; RUN: llc -mtriple=mipsel-linux-gnu -O2 -verify-machineinstrs %s -o - | FileCheck %s
; o32 returns the address of a result in memory in $v0.

declare void @fills(ptr sret([8 x i32]))
declare void @other(ptr)

; CHECK-LABEL: declared:
; CHECK: move $2, $4
define void @declared(ptr sret([8 x i32]) %result) {
  ret void
}

; CHECK-LABEL: hidden:
; CHECK: move $2, $4
define [5 x i32] @hidden() {
  ret [5 x i32] zeroinitializer
}

; CHECK-LABEL: forwards:
; CHECK: j fills
define void @forwards(ptr sret([8 x i32]) %result) {
  tail call void @fills(ptr sret([8 x i32]) %result)
  ret void
}

; The callee would not return the address.
; CHECK-LABEL: keeps:
; CHECK: jal other
; CHECK: move $2,
define void @keeps(ptr sret([8 x i32]) %result) {
  tail call void @other(ptr %result)
  ret void
}

; A fastcc function has no home area to lend.
; CHECK-LABEL: without_home:
; CHECK: jal other
define fastcc void @without_home(ptr %p) {
  tail call void @other(ptr %p)
  ret void
}
