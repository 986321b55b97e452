; Doubles the words at odd indices.
define amdgpu_kernel void @odd(ptr addrspace(1) %data) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %i to i1
  br i1 %odd, label %double, label %done
double:
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %y = shl i32 %x, 1
  store i32 %y, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
