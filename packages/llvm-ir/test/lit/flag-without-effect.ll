; RUN: llc -O0 -mtriple=mipsel-linux-gnu -show-mc-encoding %s -o - 2>&1 | FileCheck %s

; CHECK: warning: -show-mc-encoding has no effect
; CHECK: jr $ra
define void @nothing() {
  ret void
}
