; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: shift_row:
; CHECK: v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0x3 bound_ctrl:1
define i32 @shift_row(i32 %old, i32 %x) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %old, i32 %x, i32 273, i32 15, i32 3, i1 true)
  ret i32 %r
}

; CHECK-LABEL: swap_pairs:
; CHECK: v_mov_b32_dpp v0, v0 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf{{$}}
define i32 @swap_pairs(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 177, i32 15, i32 15, i1 false)
  ret i32 %r
}

; CHECK-LABEL: other_row:
; CHECK: v_permlanex16_b32 v0, v1, s0, s1 op_sel:[0,1]
define amdgpu_ps float @other_row(float %old, float %x, i32 inreg %low, i32 inreg %high) {
  %r = call float @llvm.amdgcn.permlanex16.f32(float %old, float %x, i32 %low, i32 %high, i1 false, i1 true)
  ret float %r
}

; CHECK-LABEL: attribute:
; CHECK: s_mov_b32 m0, s0
; CHECK: v_interp_p1_f32_e32 [[SUM:v[0-9]+]], v0, attr3.y
; CHECK-DAG: v_interp_p2_f32_e32 [[SUM]], v1, attr3.y
; CHECK-DAG: v_interp_mov_f32_e32 v{{[0-9]+}}, p0, attr4.x
define amdgpu_ps float @attribute(i32 inreg %primitive, float %i, float %j) {
  %first = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 3, i32 %primitive)
  %smooth = call float @llvm.amdgcn.interp.p2(float %first, float %j, i32 1, i32 3, i32 %primitive)
  %flat = call float @llvm.amdgcn.interp.mov(i32 2, i32 0, i32 4, i32 %primitive)
  %r = fmul float %smooth, %flat
  ret float %r
}

; CHECK-LABEL: take_ticket:
; CHECK: s_dcache_inv
; CHECK: s_mov_b32 m0, s0
; CHECK: ds_append v0
define amdgpu_cs float @take_ticket(ptr addrspace(3) inreg %counter) {
  call void @llvm.amdgcn.s.dcache.inv()
  %n = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %counter, i1 false)
  %r = bitcast i32 %n to float
  ret float %r
}

; CHECK-LABEL: is_infinite:
; CHECK: v_cmp_class_f32_e64 {{[^,]+}}, v0, 0x204
define i1 @is_infinite(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 516)
  ret i1 %r
}
