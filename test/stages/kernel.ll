; Much of what the AMDGPU target keeps between passes, in one kernel and its callees.
target triple = "amdgcn-amd-amdhsa"

@own = internal addrspace(3) global [64 x i32] poison, align 4
@table = internal addrspace(3) global [64 x i32] poison, align 4
@dynamic = external addrspace(3) global [0 x i32], align 16
@primes = internal addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4

define internal i32 @neighbour(i32 %by) noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = add i32 %id, %by
  %index = and i32 %sum, 63
  %slot = getelementptr i32, ptr addrspace(3) @table, i32 %index
  %value = load i32, ptr addrspace(3) %slot
  ret i32 %value
}

define internal i32 @steps(i32 %start, ptr addrspace(5) %last) noinline {
entry:
  br label %loop
loop:
  %n = phi i32 [ %start, %entry ], [ %next, %join ]
  %count = phi i32 [ 0, %entry ], [ %more, %join ]
  %done = icmp ule i32 %n, 1
  br i1 %done, label %exit, label %body
body:
  store i32 %n, ptr addrspace(5) %last
  %odd = trunc i32 %n to i1
  br i1 %odd, label %up, label %join
up:
  %triple = mul i32 %n, 3
  %raised = add i32 %triple, 1
  br label %join
join:
  %even = phi i32 [ %n, %body ], [ %raised, %up ]
  %next = lshr i32 %even, 1
  %more = add i32 %count, 1
  br label %loop
exit:
  ret i32 %count
}

define amdgpu_kernel void @main(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i16 %narrow, float %scale) !dbg !3 {
entry:
  %cells = alloca [4 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !5
  %bias = load i32, ptr addrspace(1) %in, !dbg !5
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %groups = load i32, ptr addrspace(4) %hidden
  %square = mul i32 %id, %id, !dbg !6
  %mine = getelementptr i32, ptr addrspace(3) @own, i32 %id
  store i32 %bias, ptr addrspace(3) %mine, !dbg !6
  %entry.slot = getelementptr i32, ptr addrspace(3) @table, i32 %id
  store i32 %square, ptr addrspace(3) %entry.slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("agent") acquire
  %near = call i32 @neighbour(i32 1), !dbg !5
  %low = and i32 %id, 3
  %cell = getelementptr i32, ptr addrspace(5) %cells, i32 %low
  store i32 0, ptr addrspace(5) %cell
  %count = call i32 @steps(i32 %id, ptr addrspace(5) %cell), !dbg !6
  %last = load i32, ptr addrspace(5) %cell
  switch i32 %low, label %join [ i32 0, label %prime
                                 i32 2, label %real ]
prime:
  %quarter = lshr i32 %id, 4
  %prime.slot = getelementptr i32, ptr addrspace(4) @primes, i32 %quarter
  %looked = load i32, ptr addrspace(4) %prime.slot
  br label %join
real:
  %float = uitofp i32 %id to float
  %scaled = fmul float %float, %scale
  %whole = fptoui float %scaled to i32
  br label %join
join:
  %chosen = phi i32 [ 0, %entry ], [ %looked, %prime ], [ %whole, %real ]
  %extra = sext i16 %narrow to i32
  br label %end
end:
  %old = atomicrmw add ptr addrspace(3) %mine, i32 %groups syncscope("workgroup") acq_rel
  %new = load atomic i32, ptr addrspace(3) %mine syncscope("workgroup") acquire, align 4
  %tally = getelementptr i32, ptr addrspace(1) %in, i32 1
  atomicrmw add ptr addrspace(1) %tally, i32 %id syncscope("agent") monotonic
  %aligned = and i32 ptrtoint (ptr addrspace(3) @dynamic to i32), 15
  %s1 = add i32 %near, %count
  %s2 = add i32 %s1, %last
  %s3 = add i32 %s2, %chosen
  %s4 = add i32 %s3, %extra
  %s5 = add i32 %s4, %old
  %s6 = add i32 %s5, %new
  %s7 = add i32 %s6, %aligned
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %s7, ptr addrspace(1) %result, !dbg !5
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernel.cl", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = !DILocation(line: 3, column: 5, scope: !3)
