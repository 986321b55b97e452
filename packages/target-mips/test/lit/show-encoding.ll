; RUN: llc -show-mc-encoding %s -o - | FileCheck %s
; CHECK: jr $ra # encoding: [0x08,0x00,0xe0,0x03]
; CHECK: addu $2, $4, $5 # encoding: [0x21,0x10,0x85,0x00]
define i32 @sum(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}
