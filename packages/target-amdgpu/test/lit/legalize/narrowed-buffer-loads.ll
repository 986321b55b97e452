; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -verify-machineinstrs %s -o - | FileCheck %s

; The optimiser makes this of a load of <4 x half> whose first lane is not read. The scalar unit ignores the low bits
; of an offset.
; CHECK-LABEL: three_halves:
; CHECK-DAG: buffer_load_dword {{.*}} offset:2
; CHECK-DAG: buffer_load_ushort {{.*}} offset:6
define amdgpu_ps <3 x half> @three_halves(<4 x i32> inreg %buffer) {
  %r = call <3 x half> @llvm.amdgcn.s.buffer.load.v3f16(<4 x i32> %buffer, i32 2, i32 0)
  ret <3 x half> %r
}
