; The symbol's name is in a metadata node.
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -stop-after=legalizer %s -o - \
; RUN:   | llc -x mir -mcpu=gfx900 -o - | FileCheck %s

; CHECK: s_mov_b32 s0, table_size@abs32@lo
define amdgpu_ps i32 @size() {
  %size = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
  ret i32 %size
}

!0 = !{!"table_size"}
