; Each work-item doubles one float. Those past
; the end are masked off, so watch exec.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @twice(
    ptr addrspace(1) %data, i32 %n) {
entry:
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %work, label %done

work:
  %at = getelementptr float,
    ptr addrspace(1) %data, i32 %i
  %x = load float, ptr addrspace(1) %at
  %y = fadd float %x, %x
  store float %y, ptr addrspace(1) %at
  br label %done

done:
  ret void
}
