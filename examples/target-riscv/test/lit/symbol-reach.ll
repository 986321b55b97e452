; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs -O2 %s -o - | FileCheck %s --check-prefixes=CHECK,STATIC
; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -verify-machineinstrs -O2 -relocation-model=pic %s -o - | FileCheck %s --check-prefixes=CHECK,PIC
@own = internal global [4 x i64] zeroinitializer
@theirs = external global [4 x i64]
@each_thread = external thread_local global i32

; CHECK-LABEL: of_own:
; STATIC: lui a0, %hi(own)
; PIC: lla a0, own
define ptr @of_own() {
  ret ptr @own
}

; CHECK-LABEL: of_theirs:
; PIC: la [[BASE:a[0-9]]], theirs{{$}}
; PIC-NEXT: addi a0, [[BASE]], 8
define ptr @of_theirs() {
  ret ptr getelementptr (i8, ptr @theirs, i64 8)
}

; CHECK-LABEL: of_each_thread:
; STATIC: la.tls.ie a0, each_thread
; PIC: la.tls.gd a0, each_thread
; PIC-NEXT: call __tls_get_addr
define ptr @of_each_thread() {
  ret ptr @each_thread
}

; The loader must be able to write a table of addresses.
; CHECK-LABEL: through_table:
; CHECK: jr
; STATIC: .section .rodata
; PIC: .section .data.rel.ro
; CHECK: .8byte .LBB
define void @through_table(i64 %n, ptr %p) {
  switch i64 %n, label %done [i64 0, label %a  i64 1, label %b  i64 2, label %c  i64 3, label %d  i64 4, label %e]
a:
  store volatile i8 1, ptr %p, align 8
  br label %done
b:
  store volatile i16 1, ptr %p, align 8
  br label %done
c:
  store volatile i24 1, ptr %p, align 8
  br label %done
d:
  store volatile i32 1, ptr %p, align 8
  br label %done
e:
  store volatile i40 1, ptr %p, align 8
  br label %done
done:
  ret void
}
