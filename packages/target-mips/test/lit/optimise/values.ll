; RUN: llc -mtriple=mipsel-linux-gnu -mcpu=mips32r2 -stop-after=machine-sink -verify-machineinstrs %s -o - | FileCheck %s

declare void @use(i32)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

; The difference is computed once, and the shift only where it is read.
; CHECK-LABEL: name: shared_and_sunk
; CHECK-NOT: SRLV
; CHECK: SUBu
; CHECK-NOT: {{SUBu|SRLV}}
; CHECK: .then:
; CHECK-NEXT: SRLV
; CHECK-NOT: SUBu
; CHECK: RetRA
define i32 @shared_and_sunk(i32 %a, i32 %b, ptr %p) {
  %first = sub i32 %a, %b
  store i32 %first, ptr %p
  %rare = lshr i32 %a, %b
  %test = icmp slt i32 %a, 0
  br i1 %test, label %then, label %else
then:
  %again = sub i32 %a, %b
  %both = xor i32 %again, %rare
  ret i32 %both
else:
  ret i32 0
}

; A constant is made again after a call.
; CHECK-LABEL: name: across_a_call
; CHECK: LUi 1
; CHECK: JAL
; CHECK: LUi 1
define void @across_a_call(ptr %p) {
  store i32 65536, ptr %p
  call void @use(i32 0)
  store i32 65536, ptr %p
  ret void
}

; CHECK-LABEL: name: short_move
; CHECK: LW
; CHECK-NEXT: LHu
; CHECK-NEXT: SW
; CHECK-NEXT: SH
; CHECK-NEXT: RetRA
define void @short_move(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 6, i1 false)
  ret void
}

; CHECK-LABEL: name: long_fill
; CHECK: &memset
define void @long_fill(ptr %to) {
  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 0, i32 400, i1 false)
  ret void
}

; CHECK-LABEL: name: neighbours
; CHECK: [[AT:%[0-9]+]]:gpr32 = ADDu
; CHECK-NEXT: LW [[AT]], 4
; CHECK-NEXT: SW {{.*}}, [[AT]], -4
define void @neighbours(ptr %p, i32 %i) {
  %after = add i32 %i, 1
  %from = getelementptr i32, ptr %p, i32 %after
  %word = load i32, ptr %from
  %before = add i32 %i, -1
  %to = getelementptr i32, ptr %p, i32 %before
  store i32 %word, ptr %to
  ret void
}

; Both inputs come extended.
; CHECK-LABEL: name: byte_through_phi
; CHECK: LB
; CHECK-NOT: {{SEB|SRA}}
; CHECK: RetRA
define i32 @byte_through_phi(ptr %p, i8 signext %given) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %join, label %read
read:
  %loaded = load i8, ptr %p
  br label %join
join:
  %byte = phi i8 [ %given, %entry ], [ %loaded, %read ]
  %word = sext i8 %byte to i32
  ret i32 %word
}
