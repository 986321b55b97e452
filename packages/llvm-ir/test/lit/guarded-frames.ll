; RUN: llc -O0 -mtriple=mipsel-linux-gnu -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

declare void @use(ptr)

; CHECK-LABEL: name: buffer
; CHECK: [[GUARD:%[0-9]+]]:_(p0) = G_LOAD {{.*}} from @__stack_chk_guard)
; CHECK: G_STORE [[GUARD]](p0), {{.*}} into %stack.0)
; CHECK: JAL @use
; CHECK: G_LOAD {{.*}} (volatile load (p0) from %stack.0)
; CHECK: G_ICMP intpred(ne)
; CHECK-NEXT: G_BRCOND {{.*}}, %[[SMASHED:bb.[0-9]+]]
; CHECK: RetRA
; CHECK: [[SMASHED]]
; CHECK: JAL &__stack_chk_fail
define void @buffer() ssp {
  %text = alloca [8 x i8]
  call void @use(ptr %text)
  ret void
}

; CHECK-LABEL: name: lent_weakly
; CHECK-NOT: __stack_chk
define void @lent_weakly() ssp {
  %number = alloca i32
  call void @use(ptr %number)
  ret void
}

; CHECK-LABEL: name: lent
; CHECK: __stack_chk_fail
define void @lent() sspstrong {
  %number = alloca i32
  call void @use(ptr %number)
  ret void
}

; CHECK-LABEL: name: kept
; CHECK-NOT: __stack_chk
define void @kept() sspstrong {
  %number = alloca i32
  store i32 1, ptr %number
  ret void
}
