; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 %s -o - | FileCheck %s
; RUN: not llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx803 %s -o - 2>&1 | FileCheck %s -check-prefix=REFUSED
; RUN: not llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1201 %s -o - 2>&1 | FileCheck %s -check-prefix=REFUSED

; REFUSED: error: {{.*}}ds.gws.

define amdgpu_cs void @grid(i32 inreg %resource, i32 %unused, i32 %waves) {
; CHECK-LABEL: grid:
; CHECK-DAG:     s_lshl_b32 {{.*}}, s0, 16
; CHECK-DAG:     v_mov_b32_e32 v0, v1
; CHECK:         ds_gws_init v0 gds
; CHECK-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK:         ds_gws_barrier v0 gds
; CHECK-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  call void @llvm.amdgcn.ds.gws.init(i32 %waves, i32 %resource)
  call void @llvm.amdgcn.ds.gws.barrier(i32 %waves, i32 %resource)
  ret void
}
