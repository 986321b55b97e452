; RUN: llc -mtriple=x86_64-w64-mingw32 -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,MINGW
; RUN: llc -mtriple=x86_64-pc-windows-msvc -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,MSVC
declare void @routine(ptr)
declare dllimport void @imported()
@imported_variable = external dllimport global i32
@elsewhere = external global i32
@own = thread_local global i32 1

; Wine needs no probes, so no program that runs there would miss them.
; CHECK-LABEL: three_pages:
; CHECK: cmpb $0, -4096(%rsp)
; CHECK-NEXT: cmpb $0, -8192(%rsp)
; CHECK-NEXT: cmpb $0, -12288(%rsp)
; CHECK-NEXT: subq $[[#SIZE:]], %rsp
; CHECK-NEXT: .seh_stackalloc [[#SIZE]]
; CHECK-NEXT: .seh_endprologue
; CHECK: callq routine
; CHECK-NEXT: nop
define void @three_pages() {
  %bytes = alloca [13000 x i8]
  call void @routine(ptr %bytes)
  ret void
}

; CHECK-LABEL: many_pages:
; CHECK: subq $4096, %r11
; CHECK-NEXT: testb %al, (%rsp,%r11)
; CHECK-NEXT: cmpq $-98304, %r11
; CHECK-NEXT: jne 1b
; CHECK-NEXT: subq $1000{{..}}, %rsp
define void @many_pages() "probe-stack"="__chkstk" {
  %bytes = alloca [100000 x i8]
  call void @routine(ptr %bytes)
  ret void
}

; CHECK-LABEL: dynamic:
; CHECK: .seh_setframe %rbp, 0
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-NEXT: movq [[PAGE:%r..]], %rsp
; CHECK-NEXT: movzbl ([[PAGE]]),
; CHECK: addq $-4096, [[PAGE]]
; CHECK: ja [[LOOP]]
define void @dynamic(i64 %size) {
  %bytes = alloca i8, i64 %size
  call void @routine(ptr %bytes)
  ret void
}

; CHECK-LABEL: unprobed:
; CHECK-NOT: (%rsp)
; CHECK: .seh_endprologue
define void @unprobed() "no-stack-arg-probe" {
  %bytes = alloca [13000 x i8]
  call void @routine(ptr %bytes)
  ret void
}

; CHECK-LABEL: imports:
; CHECK: callq *__imp_imported(%rip)
; CHECK-NEXT: movq __imp_imported_variable(%rip),
define i32 @imports() {
  call void @imported()
  %x = load i32, ptr @imported_variable
  ret i32 %x
}

; CHECK-LABEL: maybe_imported:
; MINGW: movq .refptr.elsewhere(%rip),
; MSVC: movl elsewhere(%rip),
define i32 @maybe_imported() {
  %x = load i32, ptr @elsewhere
  ret i32 %x
}

; CHECK-LABEL: thread_local:
; CHECK-DAG: _tls_index(%rip)
; CHECK-DAG: %gs:88
; CHECK: own@SECREL32(
define i32 @thread_local() {
  %x = load i32, ptr @own
  ret i32 %x
}
