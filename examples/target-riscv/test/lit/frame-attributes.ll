; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -O0 -verify-machineinstrs %s -o - 2>&1 | FileCheck %s
; RUN: llc -load=%S/../.. -mtriple=riscv64-linux-gnu -O2 -verify-machineinstrs %s -o - 2>&1 | FileCheck %s

; CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: the stack frame of 'too_large' takes 208 bytes, more than 100
define void @too_large() "warn-stack-size"="100" {
  %object = alloca [200 x i8]
  store volatile i8 0, ptr %object
  ret void
}
; CHECK-NOT: warning
define void @small_enough() "warn-stack-size"="100" {
  %object = alloca [90 x i8]
  store volatile i8 0, ptr %object
  ret void
}

; Not its arguments, its clobbers, a guard or a frame pointer add an instruction.
; CHECK-LABEL: {{^}}bare:
; CHECK-NEXT: # %bb.0:
; CHECK-NEXT: #APP
; CHECK-NEXT: ret
; CHECK-NEXT: #NO_APP
; CHECK-NEXT: func_end
define i128 @bare(i32 %a, ptr byval([4 x i64]) %b, ...) naked nounwind sspreq "frame-pointer"="all" "stackrealign" {
  call void asm sideeffect "ret", "~{s2}"()
  unreachable
}

; CHECK-LABEL: {{^}}distrusts:
; CHECK: addi s0, sp, [[SIZE:.*]]
; CHECK: li [[MASK:.*]], -16
; CHECK: and sp, sp, [[MASK]]
; CHECK: addi sp, s0, -[[SIZE]]
define void @distrusts() "stackrealign" {
  call void @trusts()
  ret void
}

; CHECK-LABEL: {{^}}forced:
; CHECK: li [[MASK:.*]], -64
; CHECK: and sp, sp, [[MASK]]
define void @forced() alignstack(64) {
  call void @trusts()
  ret void
}

; CHECK-LABEL: {{^}}trusts:
; CHECK-NOT: {{and|s0}}
; CHECK: ret
define void @trusts() alignstack(64) "no-realign-stack" "frame-pointer"="none" {
  call void @forced()
  ret void
}

; CHECK-LABEL: {{^}}chained:
; CHECK: sd ra, 8(sp)
; CHECK: sd s0, 0(sp)
; CHECK: addi s0, sp, 16
define void @chained() "frame-pointer"="non-leaf-no-reserve" {
  call void @forced()
  ret void
}

; CHECK-LABEL: {{^}}leaf:
; CHECK-NOT: s0
; CHECK: ret
define void @leaf() "frame-pointer"="non-leaf" {
  ret void
}

; The first callee-saved register would be s0.
; CHECK-LABEL: {{^}}reserved:
; CHECK-NOT: s0
; CHECK: ret
define i64 @reserved(i64 %x) "frame-pointer"="reserved" {
  call void @forced()
  ret i64 %x
}

; CHECK-LABEL: {{^}}no_table:
; CHECK-NOT: .cfi
; CHECK-LABEL: {{^}}table:
; CHECK: addi sp, sp, 16
; CHECK-NEXT: .cfi_def_cfa_offset 0
; CHECK-NEXT: .cfi_restore 1
; CHECK-NEXT: ret
define void @no_table() nounwind {
  call void @forced()
  ret void
}
define void @table() nounwind uwtable(sync) {
  call void @forced()
  ret void
}
