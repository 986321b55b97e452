; RUN: llc -mtriple=x86_64-linux-gnu -O2 -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -stop-after=irtranslator %s -o %t.mir
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -start-after=irtranslator %t.mir -o - | FileCheck %s
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -stop-after=instruction-select %s -o %t.mir
; RUN: llc -mtriple=x86_64-linux-gnu -O2 -start-after=instruction-select %t.mir -o - | FileCheck %s

; CHECK-LABEL: folded:
; CHECK: addsd 8(%rdi), %xmm0
; CHECK-NEXT: mulsd {{.*}}(%rip), %xmm0
; CHECK-NEXT: retq
define double @folded(ptr %p, double %x) {
  %at = getelementptr double, ptr %p, i64 1
  %y = load double, ptr %at
  %sum = fadd double %y, %x
  %r = fmul double %sum, 1.5
  ret double %r
}

; CHECK-LABEL: clamped:
; CHECK: maxss %xmm1, %xmm0
; CHECK-NEXT: minss {{.*}}(%rip), %xmm0
; CHECK-NEXT: retq
define float @clamped(float %x, float %low) {
  %above = fcmp ogt float %x, %low
  %y = select i1 %above, float %x, float %low
  %beyond = fcmp uge float %y, 1.0
  %r = select i1 %beyond, float 1.0, float %y
  ret float %r
}

; CHECK-LABEL: masked:
; CHECK: cmpsd $2, %xmm1, %xmm0
; CHECK-NEXT: andps %xmm2, %xmm0
; CHECK-NEXT: retq
define double @masked(double %x, double %y, double %z) {
  %c = fcmp ole double %x, %y
  %r = select i1 %c, double %z, double 0.0
  ret double %r
}

; CHECK-LABEL: equal:
; CHECK: ucomisd %xmm1, %xmm0
; CHECK-NEXT: jne
; CHECK-NEXT: j{{n?}}p
define void @equal(double %x, double %y, ptr %p) {
  %c = fcmp oeq double %x, %y
  br i1 %c, label %yes, label %no
yes:
  store volatile float 1.0, ptr %p
  ret void
no:
  ret void
}

; CHECK-LABEL: converted:
; CHECK: xorps %xmm0, %xmm0
; CHECK-NEXT: cvtsi2sdl %edi, %xmm0
define double @converted(i32 %n) {
  %r = sitofp i32 %n to double
  ret double %r
}

; CHECK-LABEL: fused:
; CHECK: roundsd $9, %xmm0, %xmm0
; CHECK-NEXT: vfmadd{{[0-9]+}}sd
define double @fused(double %x, double %y, double %z) "target-features"="+fma,+sse4.1" {
  %whole = call double @llvm.floor.f64(double %x)
  %r = call double @llvm.fmuladd.f64(double %whole, double %y, double %z)
  ret double %r
}

; CHECK-LABEL: stored:
; CHECK: movw {{.*}}, (%rdi)
define bfloat @stored(bfloat %x, ptr %p) {
  %old = load bfloat, ptr %p
  store bfloat %x, ptr %p
  ret bfloat %old
}

declare x86_fp80 @extended(x86_fp80)
declare x86_fp80 @third()
declare void @nothing()

; CHECK-LABEL: popped:
; CHECK: callq third
; CHECK-NEXT: fstpt
define void @popped() {
  call x86_fp80 @extended(x86_fp80 0xK3FFDAAAAAAAAAAAAAAAB)
  tail call x86_fp80 @third()
  ret void
}

; CHECK-LABEL: pushed:
; CHECK: callq nothing
; CHECK: fldt
define x86_fp80 @pushed() {
  tail call void @nothing()
  ret x86_fp80 undef
}

; CHECK-LABEL: forwarded:
; CHECK: jmp third
define x86_fp80 @forwarded() {
  %r = tail call x86_fp80 @third()
  ret x86_fp80 %r
}
