; RUN: llc -O3 -mtriple=x86_64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s

declare void @opaque()
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: fields_through_memcpy:
; CHECK-NOT: (%rsp)
; CHECK: movl %esi, %eax
; CHECK-NEXT: ret
define i32 @fields_through_memcpy(i32 %x, i32 %y) {
  %a = alloca { i32, i32 }
  %b = alloca { i32, i32 }
  store i32 %x, ptr %a
  %a.y = getelementptr i32, ptr %a, i32 1
  store i32 %y, ptr %a.y
  call void @llvm.memcpy(ptr %b, ptr %a, i64 8, i1 false)
  %b.y = getelementptr i32, ptr %b, i32 1
  %result = load i32, ptr %b.y
  ret i32 %result
}

; CHECK-LABEL: forwarded_and_dead:
; CHECK-NOT: $1,
; CHECK: movl $2, (%rdi)
; CHECK-NOT: (%rdi)
; CHECK: ret
define i32 @forwarded_and_dead(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %x = load i32, ptr %p
  ret i32 %x
}

; CHECK-LABEL: stays_volatile:
; CHECK: movl $1, [[SLOT:.*]]
; CHECK: movl $2, [[SLOT]]
; CHECK: movl [[SLOT]], %eax
define i32 @stays_volatile() {
  %p = alloca i32
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  %x = load volatile i32, ptr %p
  ret i32 %x
}

; Another thread may write between the two.
; CHECK-LABEL: across_an_acquire:
; CHECK: movl $1, (%rdi)
; CHECK: (%rsi)
; CHECK: movl (%rdi), %eax
define i32 @across_an_acquire(ptr %p, ptr %flag) {
  store i32 1, ptr %p, !tbaa !3
  %seen = load atomic float, ptr %flag acquire, align 4, !tbaa !4
  %x = load i32, ptr %p, !tbaa !3
  ret i32 %x
}

; CHECK-LABEL: apart_by_type:
; CHECK: movl $1, %eax
define i32 @apart_by_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 0.0, ptr %q, !tbaa !4
  %x = load i32, ptr %p, !tbaa !3
  ret i32 %x
}

; CHECK-LABEL: a_field_and_its_type_may_meet:
; CHECK: movl 4(%rdi), %eax
define i32 @a_field_and_its_type_may_meet(ptr %p, ptr %q) {
  %field = getelementptr i32, ptr %p, i32 1
  store i32 1, ptr %field, !tbaa !7
  store i32 0, ptr %q, !tbaa !3
  %x = load i32, ptr %field, !tbaa !7
  ret i32 %x
}

; The second return sees the store that follows it.
; CHECK-LABEL: after_setjmp:
; CHECK: call{{.*}} setjmp
; CHECK: movl $2, {{.*}}(%r{{[sb]}}p)
; CHECK: call{{.*}} opaque
define i32 @after_setjmp(ptr %buffer) {
  %x = alloca i32
  store i32 1, ptr %x
  call i32 @setjmp(ptr %buffer)
  %seen = load i32, ptr %x
  store i32 2, ptr %x
  call void @opaque()
  ret i32 %seen
}

@replaceable = weak constant i32 3
@preset = externally_initialized constant i32 3
@unwritten = internal global i32 300

; CHECK-LABEL: constants:
; CHECK-DAG: replaceable
; CHECK-DAG: preset
; CHECK-DAG: 300
; CHECK: ret
define i32 @constants() {
  %a = load i32, ptr @replaceable
  %b = load i32, ptr @preset
  %c = load i32, ptr @unwritten
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!6 = !{!"pair", !2, i64 0, !1, i64 4}
!7 = !{!6, !1, i64 4}
