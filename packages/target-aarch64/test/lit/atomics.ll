; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+outline-atomics -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,LOOP
; RUN: llc -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1 -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,LSE

; CHECK-LABEL: count:
; LOOP: ldaxr
; LOOP: stlxr
; LSE: ldaddal
define i32 @count(ptr %counter) nounwind {
  %old = atomicrmw add ptr %counter, i32 1 seq_cst
  ret i32 %old
}

; CHECK-LABEL: claim:
; LOOP: ldaxrb
; LOOP: stxrb
; LSE: casab
define i1 @claim(ptr %lock) nounwind {
  %both = cmpxchg ptr %lock, i8 0, i8 1 acquire acquire
  %won = extractvalue { i8, i1 } %both, 1
  ret i1 %won
}

; CHECK-LABEL: publish:
; CHECK: stlr x1, [x0]
define void @publish(ptr %to, i64 %value) nounwind {
  store atomic i64 %value, ptr %to release, align 8
  ret void
}
