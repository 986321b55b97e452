; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,PAL %s
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck -check-prefixes=CHECK,MESA %s

; Mesa keeps the first two SGPRs for itself.
; CHECK-LABEL: {{^}}scalar_to_lanes:
; PAL: v_mov_b32_e32 v0, s0
; MESA: v_mov_b32_e32 v0, s2
; CHECK-NOT: s_endpgm
; CHECK: .Lfunc_end0
define amdgpu_vs float @scalar_to_lanes(float inreg %x) {
  ret float %x
}

; CHECK-LABEL: {{^}}lane_to_scalar:
; CHECK: v_readfirstlane_b32 s0, v1
define amdgpu_cs i32 @lane_to_scalar(i32 %x, i32 %y) {
  ret i32 %y
}

; The first input is not used, and has no registers. The second has, because the attribute asks for them.
; CHECK-LABEL: {{^}}third_input:
; CHECK: v_mov_b32_e32 v0, v3
define amdgpu_ps float @third_input(<2 x float> %sample, <2 x float> %centre, <2 x float> %centroid) "InitialPSInputAddr"="2" {
  %y = extractelement <2 x float> %centroid, i32 1
  ret float %y
}

; PAL: .entry_point_symbol: third_input
; PAL: 0xa1b3: 4
; PAL-NEXT: 0xa1b4: 6
; MESA: .long 0x286cc, 0x4
; MESA-NEXT: .long 0x286d0, 0x6
