; RUN: llc -mtriple=mipsel-linux-gnu -O0 -verify-machineinstrs %s -o - | FileCheck %s

define void @nest(i1 %c) nounwind {
entry:
  br label %outer
outer:
  br i1 %c, label %second, label %first
first:
  br label %innermost
innermost:
  br i1 %c, label %innermost, label %first.end
first.end:
  br i1 %c, label %first, label %second
second:
  br i1 %c, label %second, label %outer.end
outer.end:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}
