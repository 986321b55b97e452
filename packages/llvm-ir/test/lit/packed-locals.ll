; RUN: llc -O0 -mtriple=mipsel-linux-gnu -stop-after=irtranslator %s -o - | FileCheck %s

; Packed structs start at a word, and plain bytes where they fall.
; CHECK: name: packed,{{.*}} size: 9, alignment: 4
; CHECK: name: several,{{.*}} size: 10, alignment: 4
; CHECK: name: bytes,{{.*}} size: 9, alignment: 1
define void @locals() {
  %packed = alloca <{ i64, i8 }>, align 1
  %several = alloca [2 x <{ i32, i8 }>], align 1
  %bytes = alloca [9 x i8], align 1
  ret void
}
