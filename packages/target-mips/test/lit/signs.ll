; RUN: llc -mtriple=mipsel-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s -check-prefixes=CHECK,LEGACY
; RUN: llc -mtriple=mipsel-linux-gnu -mcpu=mips32r6 %s -o - | FileCheck %s -check-prefixes=CHECK,ABS2008
; Without ABS2008, abs.s and neg.d need not keep the bits of a NaN.

; CHECK-LABEL: magnitude:
; LEGACY: sll [[RAISED:\$[0-9]+]], {{.*}}, 1
; LEGACY: srl {{.*}}, [[RAISED]], 1
; ABS2008: abs.s
define float @magnitude(float %x) {
  %a = call float @llvm.fabs.f32(float %x)
  ret float %a
}

; CHECK-LABEL: opposite:
; LEGACY: lui {{.*}}, 32768
; LEGACY: xor
; ABS2008: neg.d
define double @opposite(double %x) {
  %a = fneg double %x
  ret double %a
}

; CHECK-LABEL: no_nan:
; CHECK: neg.s
define float @no_nan(float %x) {
  %a = fneg nnan float %x
  ret float %a
}

; CHECK-LABEL: any_nan_will_do:
; CHECK: abs.d
define double @any_nan_will_do(double %x, double %y) {
  %a = call double @llvm.fabs.f64(double %x)
  %b = fadd double %a, %y
  ret double %b
}
