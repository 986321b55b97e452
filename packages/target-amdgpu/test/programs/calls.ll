; The kernels that calls.test.ts runs.

define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i8 %a, i16 %b, i1 %c, { i8, i32 } %pair,
                                     ptr addrspace(4) byref([3 x i32]) %array, <2 x i8> %bytes) {
  %a32 = zext i8 %a to i32
  %b32 = sext i16 %b to i32
  %c32 = zext i1 %c to i32
  %first = extractvalue { i8, i32 } %pair, 0
  %first32 = zext i8 %first to i32
  %second = extractvalue { i8, i32 } %pair, 1
  %place = getelementptr i32, ptr addrspace(4) %array, i32 2
  %element = load i32, ptr addrspace(4) %place
  %byte = extractelement <2 x i8> %bytes, i32 1
  %byte32 = zext i8 %byte to i32
  %1 = add i32 %a32, %b32
  %2 = add i32 %1, %c32
  %3 = add i32 %2, %first32
  %4 = add i32 %3, %second
  %5 = add i32 %4, %element
  %6 = add i32 %5, %byte32
  store i32 %6, ptr addrspace(1) %out
  ret void
}

define internal i32 @digit(i32 %above, i32 %digit) {
  %shifted = mul i32 %above, 10
  %sum = add i32 %shifted, %digit
  ret i32 %sum
}

; Its digits are the number of groups along z, the group's z, and the item's z, y and x.
define internal void @store_ids(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i32, ptr addrspace(4) %hidden, i32 2
  %groups = load i32, ptr addrspace(4) %place
  %group = call i32 @llvm.amdgcn.workgroup.id.z()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %1 = call i32 @digit(i32 %groups, i32 %group)
  %2 = call i32 @digit(i32 %1, i32 %z)
  %3 = call i32 @digit(i32 %2, i32 %y)
  %4 = call i32 @digit(i32 %3, i32 %x)
  %slot = getelementptr [3 x [2 x i32]], ptr addrspace(1) %out, i32 %z, i32 %y, i32 %x
  store i32 %4, ptr addrspace(1) %slot
  ret void
}

define internal void @pass_on(ptr addrspace(1) %out) {
  tail call void @store_ids(ptr addrspace(1) %out)
  ret void
}

define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  call void @pass_on(ptr addrspace(1) %out)
  ret void
}

define internal i32 @triangle(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %zero, label %more
zero:
  ret i32 0
more:
  %less = sub i32 %n, 1
  %rest = call i32 @triangle(i32 %less)
  %sum = add i32 %rest, %n
  ret i32 %sum
}

define amdgpu_kernel void @recursion(ptr addrspace(1) %out) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @triangle(i32 %i)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

@scale = internal addrspace(3) global i32 poison

define internal i32 @offset(i32 %n) {
  %sum = add i32 %n, 100
  ret i32 %sum
}

; Only a pointer leads here, yet its variable must be the kernel's.
define internal i32 @scaled(i32 %n) {
  %factor = load i32, ptr addrspace(3) @scale
  %product = mul i32 %n, %factor
  ret i32 %product
}

@operations = internal addrspace(4) constant [2 x ptr] [ptr @offset, ptr @scaled]

define amdgpu_kernel void @pointers(ptr addrspace(1) %out) {
  store i32 3, ptr addrspace(3) @scale
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %parity = and i32 %i, 1
  %entry = getelementptr ptr, ptr addrspace(4) @operations, i32 %parity
  %operation = load ptr, ptr addrspace(4) %entry
  %value = call i32 %operation(i32 %i)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

@own = internal addrspace(3) global [8 x i32] poison
@common = internal addrspace(3) global [8 x i32] poison
@dynamic = external addrspace(3) global [0 x i32]

define internal i32 @read_common(i32 %i) {
  %place = getelementptr i32, ptr addrspace(3) @common, i32 %i
  %value = load i32, ptr addrspace(3) %place
  ret i32 %value
}

define internal i32 @read_dynamic() {
  %value = load i32, ptr addrspace(3) @dynamic
  ret i32 %value
}

; The launch's one word of local memory is %extra, and also the array of dynamic size.
define amdgpu_kernel void @shares(ptr addrspace(1) %out, ptr addrspace(3) %extra) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %in.own = getelementptr i32, ptr addrspace(3) @own, i32 %i
  %in.common = getelementptr i32, ptr addrspace(3) @common, i32 %i
  %tens = mul i32 %i, 10
  store i32 %i, ptr addrspace(3) %in.own
  store i32 %tens, ptr addrspace(3) %in.common
  store i32 100, ptr addrspace(3) @dynamic
  %from.common = call i32 @read_common(i32 %i)
  %hundred = call i32 @read_dynamic()
  %from.own = load i32, ptr addrspace(3) %in.own
  %hundreds = mul i32 %hundred, %i
  %1 = add i32 %from.own, %from.common
  %2 = add i32 %1, %hundreds
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %2, ptr addrspace(1) %slot
  ret void
}

define amdgpu_kernel void @shares_less(ptr addrspace(1) %out) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %in.common = getelementptr i32, ptr addrspace(3) @common, i32 %i
  store i32 %i, ptr addrspace(3) %in.common
  store i32 5, ptr addrspace(3) @scale
  %from.common = call i32 @read_common(i32 %i)
  %five = load i32, ptr addrspace(3) @scale
  %sum = add i32 %from.common, %five
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
