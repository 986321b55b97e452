; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx803 -verify-machineinstrs %s -o - | FileCheck %s -check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1201 -verify-machineinstrs %s -o - | FileCheck %s -check-prefix=GFX12
; RUN: not llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a %s -o - 2>&1 | FileCheck %s -check-prefix=GFX90A

; The report is the word after the data, and all of them start as 0.
; GFX90A: no report of failures on this processor

define amdgpu_cs { float, float } @two_channels(<8 x i32> inreg %image, i32 %x, i32 %y) {
; GFX8-LABEL: two_channels:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    v_mov_b32_e32 v2, 0
; GFX8-NEXT:    v_mov_b32_e32 v3, v2
; GFX8-NEXT:    v_mov_b32_e32 v4, v2
; GFX8-NEXT:    image_load v[2:4], v[0:1], s[0:7] dmask:0x5 unorm tfe
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_mov_b32_e32 v0, v3
; GFX8-NEXT:    v_mov_b32_e32 v1, v4
;
; GFX12-LABEL: two_channels:
; GFX12:       ; %bb.0:
; GFX12-NEXT:    v_mov_b32_e32 v2, 0
; GFX12-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX12-NEXT:    v_mov_b32_e32 v3, v2
; GFX12-NEXT:    v_mov_b32_e32 v4, v2
; GFX12-NEXT:    image_load v[2:4], [v0, v1], s[0:7] dmask:0x5 dim:SQ_RSRC_IMG_2D tfe
; GFX12-NEXT:    s_wait_loadcnt 0
; GFX12-NEXT:    v_mov_b32_e32 v0, v3
; GFX12-NEXT:    v_mov_b32_e32 v1, v4
  %both = call { <4 x float>, i32 } @llvm.amdgcn.image.load.2d.sl_v4f32i32s.i32(i32 5, i32 %x, i32 %y, <8 x i32> %image, i32 1, i32 0)
  %data = extractvalue { <4 x float>, i32 } %both, 0
  %second = extractelement <4 x float> %data, i32 1
  %report = extractvalue { <4 x float>, i32 } %both, 1
  %bits = bitcast i32 %report to float
  %first = insertvalue { float, float } poison, float %second, 0
  %result = insertvalue { float, float } %first, float %bits, 1
  ret { float, float } %result
}

define amdgpu_cs float @halves(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
; GFX8-LABEL: halves:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    v_mov_b32_e32 v1, 0
; GFX8-NEXT:    v_mov_b32_e32 v2, v1
; GFX8-NEXT:    v_mov_b32_e32 v3, v1
; GFX8-NEXT:    image_sample_lz v[1:3], v0, s[0:7], s[8:11] dmask:0x3 lwe d16
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_mov_b32_e32 v0, v3
;
; GFX12-LABEL: halves:
; GFX12:       ; %bb.0:
; GFX12-NEXT:    v_mov_b32_e32 v1, 0
; GFX12-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX12-NEXT:    v_mov_b32_e32 v2, v1
; GFX12-NEXT:    image_sample_lz v[1:2], v0, s[0:7], s[8:11] dmask:0x3 dim:SQ_RSRC_IMG_1D lwe d16
; GFX12-NEXT:    s_wait_samplecnt 0
; GFX12-NEXT:    v_mov_b32_e32 v0, v2
  %both = call { <2 x half>, i32 } @llvm.amdgcn.image.sample.lz.1d.sl_v2f16i32s.f32(i32 3, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 2, i32 0)
  %report = extractvalue { <2 x half>, i32 } %both, 1
  %bits = bitcast i32 %report to float
  ret float %bits
}
