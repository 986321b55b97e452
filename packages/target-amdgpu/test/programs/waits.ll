; A little of everything that needs a wait or a no-op.
@tile = internal addrspace(3) global [64 x float] poison

define internal float @pick(float %a, float %b) noinline {
  %less = fcmp olt float %a, %b
  %x = select i1 %less, float %a, float 1.0
  %more = fcmp ogt float %x, %b
  %y = select i1 %more, float %b, float %a
  %r = fdiv float %x, %y
  ret float %r
}

define amdgpu_kernel void @sum(ptr addrspace(1) %data, ptr addrspace(4) %weights, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %data, i32 %lane
  %first = load float, ptr addrspace(1) %own
  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %lane
  store float 0.0, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %w = getelementptr float, ptr addrspace(4) %weights, i32 %i
  %weight = load float, ptr addrspace(4) %w
  %t = getelementptr float, ptr addrspace(3) @tile, i32 %i
  %shared = load float, ptr addrspace(3) %t
  %scaled = fmul float %shared, %weight
  %total = fadd float %scaled, %first
  store volatile float %total, ptr addrspace(1) %own
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %r = call float @pick(float %total, float %first)
  %old = atomicrmw fadd ptr addrspace(1) %data, float %r syncscope("agent") acq_rel
  %isBad = icmp eq i32 %n, %lane
  br i1 %isBad, label %abort, label %exit
abort:
  call void @llvm.trap()
  unreachable
exit:
  ret void
}
