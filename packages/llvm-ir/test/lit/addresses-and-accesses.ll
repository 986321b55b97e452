; RUN: llc -O0 -mtriple=mipsel-linux-gnu -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

%record = type { i32, i8, [3 x i16] }
@table = global [4 x i32] zeroinitializer
@maybe = extern_weak global i32

; Constant steps gather in front of a variable one. Only a step forward cannot wrap as an unsigned number.
; CHECK-LABEL: name: steps
; CHECK: [[FIELD:%[0-9]+]]:_(s32) = G_CONSTANT i32 18
; CHECK-NEXT: [[ARRAY:%[0-9]+]]:_(p0) = nuw nusw inbounds G_PTR_ADD %0, [[FIELD]]
; CHECK-NEXT: [[INDEX:%[0-9]+]]:_(s32) = G_SEXT %1(s8)
; CHECK-NEXT: [[STRIDE:%[0-9]+]]:_(s32) = G_CONSTANT i32 2
; CHECK-NEXT: [[SCALED:%[0-9]+]]:_(s32) = nsw G_MUL [[INDEX]], [[STRIDE]]
; CHECK-NEXT: = nusw inbounds G_PTR_ADD [[ARRAY]], [[SCALED]]
; CHECK: G_CONSTANT i32 -4
; CHECK-NEXT: = nusw inbounds G_PTR_ADD
define ptr @steps(ptr %p, i8 %i) {
  %element = getelementptr inbounds %record, ptr %p, i32 1, i32 2, i8 %i
  %back = getelementptr inbounds i32, ptr %element, i32 -1
  ret ptr %back
}

; CHECK-LABEL: name: safe_loads
; CHECK: (dereferenceable load (s8) from %ir.inside)
; CHECK: (load (s32) from %ir.past)
; CHECK: (dereferenceable load (s32) from `ptr getelementptr (i8, ptr @table, i32 12)`)
; CHECK: (load (s32) from @maybe)
; CHECK: (volatile dereferenceable load (s32) from %ir.given)
; CHECK: (load (s64) from %ir.given, align 4)
define void @safe_loads(ptr dereferenceable(4) align 4 %given) {
  %local = alloca %record
  %inside = getelementptr %record, ptr %local, i32 0, i32 1
  %past = getelementptr %record, ptr %local, i32 1
  %1 = load i8, ptr %inside
  %2 = load i32, ptr %past
  %3 = load i32, ptr getelementptr (i8, ptr @table, i32 12)
  %4 = load i32, ptr @maybe
  %5 = load volatile i32, ptr %given
  %6 = load i64, ptr %given, align 4
  ret void
}

; An aggregate is its leaves, and putting one in or taking one out makes no code.
; CHECK-LABEL: name: leaves
; CHECK: [[A:%[0-9]+]]:_(s16) = G_LOAD {{.*}} (load (s16) from %ir.p, align 8)
; CHECK: [[B:%[0-9]+]]:_(s16) = G_LOAD {{.*}} (load (s16) from %ir.p + 2)
; CHECK-NEXT: G_STORE [[A]](s16), {{.*}} into %ir.p)
; CHECK: G_STORE [[A]](s16), {{.*}} into %ir.p + 2)
define void @leaves(ptr %p) {
  %pair = load { i16, {}, [1 x i16] }, ptr %p, align 8
  %first = extractvalue { i16, {}, [1 x i16] } %pair, 0
  %twins = insertvalue { i16, {}, [1 x i16] } %pair, i16 %first, 2, 0
  store { i16, {}, [1 x i16] } %twins, ptr %p
  ret void
}

; CHECK-LABEL: name: growing_stack
; CHECK: [[BYTES:%[0-9]+]]:_(s32) = G_MUL
; CHECK-NEXT: G_CONSTANT i32 7
; CHECK-NEXT: nuw G_ADD [[BYTES]]
; CHECK-NEXT: G_CONSTANT i32 -8
; CHECK-NEXT: [[SIZE:%[0-9]+]]:_(s32) = G_AND
; CHECK-NEXT: G_DYN_STACKALLOC [[SIZE]](s32), 64
define ptr @growing_stack(i32 %n) {
  %array = alloca i16, i32 %n, align 64
  ret ptr %array
}

; MIPS orders memory with fences alone.
; CHECK-LABEL: name: ordered
; CHECK: G_LOAD {{.*}} (load monotonic (s32) from %ir.p)
; CHECK-NEXT: G_FENCE 4, 1
; CHECK-NEXT: G_FENCE 5, 1
; CHECK-NEXT: G_ATOMICRMW_NAND {{.*}} (load store monotonic (s8) on %ir.p)
; CHECK-NEXT: G_FENCE 6, 1
; CHECK-NEXT: G_ATOMIC_CMPXCHG_WITH_SUCCESS {{.*}} monotonic monotonic (s32)
; CHECK-NEXT: G_FENCE 6, 1
; CHECK-NEXT: G_FENCE 7, 0
define void @ordered(ptr %p) {
  %1 = load atomic i32, ptr %p acquire, align 4
  %2 = atomicrmw nand ptr %p, i8 1 release
  %3 = cmpxchg weak ptr %p, i32 1, i32 2 release acquire
  fence syncscope("singlethread") seq_cst
  ret void
}
