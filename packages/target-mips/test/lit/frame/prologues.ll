; RUN: llc -mtriple=mipsel-linux-gnu -O0 -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=STATIC
; RUN: llc -mtriple=mipsel-linux-gnu -O0 -mcpu=mips32r6 -relocation-model=pic -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=PIC-R6

declare void @look(ptr)

define void @beyond_sixteen_bits() {
  %buffer = alloca [70000 x i8]
  call void @look(ptr %buffer)
  ret void
}

define void @realigned_and_moving(i32 %count) {
  %line = alloca i32, align 64
  %bytes = alloca i8, i32 %count
  store ptr %bytes, ptr %line
  call void @look(ptr %line)
  ret void
}

define i32 @asks_for_frame_pointer(i32 %a, i32 %b) nounwind "frame-pointer"="all" {
entry:
  %same = icmp eq i32 %a, %b
  br i1 %same, label %yes, label %no
no:
  ret i32 %b
yes:
  ret i32 0
}
