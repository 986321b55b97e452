; Each work-item takes one point of the plane, and counts the steps for which z = z*z + c stays within a circle of
; radius 2. A work-group is a row of the picture. Neighbouring lanes leave the loop at different times.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @mandelbrot(ptr addrspace(1) %steps, i32 %width, float %left, float %top, float %scale, i32 %limit) {
entry:
  %column = call i32 @llvm.amdgcn.workitem.id.x()
  %row = call i32 @llvm.amdgcn.workgroup.id.x()
  %across = uitofp i32 %column to float
  %down = uitofp i32 %row to float
  %c.re = call float @llvm.fma.f32(float %across, float %scale, float %left)
  ; A character is about twice as tall as it is wide.
  %row.scale = fmul float %scale, -2.0
  %c.im = call float @llvm.fma.f32(float %down, float %row.scale, float %top)
  br label %step

step:
  %count = phi i32 [ 0, %entry ], [ %next, %step ]
  %re = phi float [ %c.re, %entry ], [ %next.re, %step ]
  %im = phi float [ %c.im, %entry ], [ %next.im, %step ]
  %re.re = fmul float %re, %re
  %im.im = fmul float %im, %im
  %re.im = fmul float %re, %im
  %square.re = fsub float %re.re, %im.im
  %square.im = fadd float %re.im, %re.im
  %next.re = fadd float %square.re, %c.re
  %next.im = fadd float %square.im, %c.im
  %next = add i32 %count, 1
  %norm = fadd float %re.re, %im.im
  %is.inside = fcmp ole float %norm, 4.0
  %has.time = icmp ult i32 %next, %limit
  %goes.on = and i1 %is.inside, %has.time
  br i1 %goes.on, label %step, label %done

done:
  %start = mul i32 %row, %width
  %index = add i32 %start, %column
  %slot = getelementptr i32, ptr addrspace(1) %steps, i32 %index
  store i32 %count, ptr addrspace(1) %slot
  ret void
}
