; RUN: llc -O0 -function-sections %s -o - | FileCheck %s -check-prefix=CODE -implicit-check-not=.data.count
; RUN: llc -O0 -data-sections %s -o - | FileCheck %s -check-prefix=DATA -implicit-check-not=.text.idle

; CODE: .section .text.idle,"ax"
define void @idle() {
  ret void
}

; DATA: .section .data.count,"aw"
@count = global i32 1
