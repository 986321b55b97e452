; Each kernel runs in one wave. Lane n has the input in[n], and every third lane takes no part in what is computed.

; The sum of the inputs of the lanes so far in each row of 16. It passes through the lanes that are not active.
define internal i32 @scan(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %by1 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %of2 = add i32 %all, %by1
  %by2 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %of2, i32 274, i32 15, i32 15, i1 false)
  %of4 = add i32 %of2, %by2
  %by4 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %of4, i32 276, i32 15, i32 15, i1 false)
  %of8 = add i32 %of4, %by4
  %by8 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %of8, i32 280, i32 15, i32 15, i1 false)
  %of16 = add i32 %of8, %by8
  %sum = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %of16)
  ret i32 %sum
}

; The lanes that wait keep their own values meanwhile, in registers that a callee may write.
define amdgpu_kernel void @called(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %from
  %own = mul i32 %x, 5
  %third = urem i32 %lane, 3
  %takesPart = icmp ne i32 %third, 0
  br i1 %takesPart, label %part, label %exit
part:
  %sum = call i32 @scan(i32 %x)
  br label %exit
exit:
  %result = phi i32 [ %own, %entry ], [ %sum, %part ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}

; A butterfly over 32 lanes, in a loop, on 64 bits, and with a comparison: the least input of the lanes that take part.
define amdgpu_kernel void @looped(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %from
  %own = mul i32 %x, 5
  %third = urem i32 %lane, 3
  %takesPart = icmp ne i32 %third, 0
  br i1 %takesPart, label %part, label %exit
part:
  %wide = zext i32 %x to i64
  %all = call i64 @llvm.amdgcn.set.inactive.i64(i64 %wide, i64 4294967296)
  br label %loop
loop:
  %distance = phi i32 [ 1, %part ], [ %further, %loop ]
  %least = phi i64 [ %all, %part ], [ %less, %loop ]
  %self = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %whole = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %self)
  %other = xor i32 %whole, %distance
  %address = shl i32 %other, 2
  %words = bitcast i64 %least to <2 x i32>
  %low = extractelement <2 x i32> %words, i32 0
  %high = extractelement <2 x i32> %words, i32 1
  %otherLow = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %low)
  %otherHigh = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %high)
  %half = insertelement <2 x i32> poison, i32 %otherLow, i32 0
  %both = insertelement <2 x i32> %half, i32 %otherHigh, i32 1
  %theirs = bitcast <2 x i32> %both to i64
  %isLess = icmp ult i64 %theirs, %least
  %less = select i1 %isLess, i64 %theirs, i64 %least
  %further = shl i32 %distance, 1
  %more = icmp ult i32 %further, 32
  br i1 %more, label %loop, label %done
done:
  %found = call i64 @llvm.amdgcn.strict.wwm.i64(i64 %less)
  %narrow = trunc i64 %found to i32
  br label %exit
exit:
  %result = phi i32 [ %own, %entry ], [ %narrow, %done ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}

; One comparison serves both modes, and a ballot must still see only the active lanes.
define amdgpu_kernel void @shared(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %from
  %own = mul i32 %x, 5
  %third = urem i32 %lane, 3
  %takesPart = icmp ne i32 %third, 0
  br i1 %takesPart, label %part, label %exit
part:
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 1000)
  %isLarge = icmp ugt i32 %all, 50
  %marked = select i1 %isLarge, i32 %all, i32 0
  %ofFirst = call i32 @llvm.amdgcn.readlane.i32(i32 %marked, i32 0)
  %thousand = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %ofFirst)
  %large = call i64 @llvm.amdgcn.ballot.i64(i1 %isLarge)
  %count = call i64 @llvm.ctpop.i64(i64 %large)
  %narrow = trunc i64 %count to i32
  %sum = add i32 %thousand, %narrow
  br label %exit
exit:
  %result = phi i32 [ %own, %entry ], [ %sum, %part ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}
