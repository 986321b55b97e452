; RUN: llc -mtriple=x86_64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,STATIC
; RUN: llc -mtriple=x86_64-linux-gnu -verify-machineinstrs -relocation-model=pic %s -o - | FileCheck %s --check-prefixes=CHECK,PIC
@own = internal global [4 x i64] zeroinitializer
@exported = global i64 0
@theirs = external global [4 x i64]
@absent = extern_weak hidden global i64
@own_thread = internal thread_local global i32 0
@their_thread = external thread_local global i32
declare void @routine()
declare void @bound_early() nonlazybind

; CHECK-LABEL: of_own:
; STATIC: movl $own, %eax
; PIC: leaq own(%rip), %rax
define ptr @of_own() {
  ret ptr @own
}

; CHECK-LABEL: far_from_own:
; CHECK-NOT: own{{[-+]}}
; CHECK: retq
define ptr @far_from_own() {
  ret ptr getelementptr (i8, ptr @own, i64 2000000000)
}

; CHECK-LABEL: of_exported:
; STATIC: movl $exported, %eax
; PIC: movq exported@GOTPCREL(%rip), %rax
define ptr @of_exported() {
  ret ptr @exported
}

; CHECK-LABEL: of_theirs:
; CHECK: movq theirs@GOTPCREL(%rip), %rax
; CHECK-NEXT: addq $8, %rax
define ptr @of_theirs() {
  ret ptr getelementptr (i8, ptr @theirs, i64 8)
}

; CHECK-LABEL: of_absent:
; CHECK: movq absent@GOTPCREL(%rip), %rax
define ptr @of_absent() {
  ret ptr @absent
}

; CHECK-LABEL: of_own_thread:
; STATIC: movq %fs:0, %rax
; STATIC-NEXT: leaq own_thread@TPOFF(%rax), %rax
; PIC: leaq own_thread@TLSLD(%rip), %rdi
; PIC-NEXT: callq __tls_get_addr@PLT
; PIC-NEXT: leaq own_thread@DTPOFF(%rax), %rax
define ptr @of_own_thread() {
  ret ptr @own_thread
}

; CHECK-LABEL: of_their_thread:
; STATIC: addq their_thread@GOTTPOFF(%rip), %rax
; PIC: leaq their_thread@TLSGD(%rip), %rdi
define ptr @of_their_thread() {
  ret ptr @their_thread
}

; CHECK-LABEL: calls:
; CHECK: callq routine@PLT
; CHECK-NEXT: callq *bound_early@GOTPCREL(%rip)
; CHECK: callq *routine@GOTPCREL(%rip)
; CHECK: jmp routine@PLT
define void @calls() {
  call void @routine()
  call void @bound_early()
  call void @routine(ptr nest null)
  tail call void @routine()
  ret void
}

; CHECK-LABEL: through_table:
; STATIC: jmpq *.LJTI{{.*}}(,%r{{..}},8)
; STATIC: .8byte .LBB
; PIC: movslq (%r{{..}},%r{{..}},4)
; PIC: .4byte .LBB{{.*}}-.LJTI
define void @through_table(i64 %n) {
  switch i64 %n, label %a [ i64 0, label %b  i64 1, label %c  i64 2, label %d  i64 3, label %e ]
a:
  ret void
b:
  store i64 5, ptr @own
  ret void
c:
  store i32 7, ptr @own
  ret void
d:
  store i16 9, ptr @own
  ret void
e:
  store i8 11, ptr @own
  ret void
}
