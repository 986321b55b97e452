; RUN: llc -mtriple=amdgcn--amdpal -mcpu=gfx1030 %s -o - | FileCheck %s

; It touches no memory, but its answer comes as late as a load's.
; CHECK:      image_get_resinfo
; CHECK-NEXT: s_waitcnt vmcnt(0)
define amdgpu_ps float @width(<8 x i32> inreg %image, i32 %level) {
  %x = call float @llvm.amdgcn.image.getresinfo.2d.f32.i32(i32 1, i32 %level, <8 x i32> %image, i32 0, i32 0)
  %y = fadd float %x, 1.0
  ret float %y
}
