; What front ends write, and few test files have: exceptions, debug information, comdats and attributes.
source_filename = "everyday.cpp"
$shared = comdat any
%pair = type { i32, [2 x i16] }

@shared = linkonce_odr global %pair { i32 1, [2 x i16] [i16 2, i16 3] }, comdat, align 4, !dbg !10
@text = private unnamed_addr constant [3 x i8] c"a\0A\00"
@inner = global ptr getelementptr inbounds (%pair, ptr @shared, i32 0, i32 1)
@other = alias i32, ptr @inner
@kind = external constant ptr

declare i32 @__gxx_personality_v0(...)
declare i32 @callee(ptr noundef, double) #0

define i32 @f(i32 %x) #0 personality ptr @__gxx_personality_v0 !dbg !4 {
  %slot = alloca i32, align 4
    #dbg_declare(ptr %slot, !8, !DIExpression(), !9)
  store atomic i32 %x, ptr %slot release, align 4, !dbg !9
  %y = invoke i32 @callee(ptr @text, double 1.5) to label %next unwind label %pad, !dbg !9
next:
  switch i32 %y, label %done [ i32 1, label %next2 ], !prof !12
next2:
  br label %done
done:
  %z = phi i32 [ %x, %next ], [ 7, %next2 ]
  ret i32 %z, !dbg !9
pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr @kind filter [1 x ptr] [ptr @kind]
  resume { ptr, i32 } %thrown
}

attributes #0 = { uwtable "frame-pointer"="all" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug, globals: !{!10})
!1 = !DIFile(filename: "everyday.cpp", directory: "/project")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{!3, !3}), spFlags: DISPFlagDefinition, unit: !0)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64, elements: !{!6})
!6 = !DIDerivedType(tag: DW_TAG_member, name: "rest", scope: !5, baseType: !7, size: 32, offset: 32)
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 32, elements: !{!DISubrange(count: 1)})
!8 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1, line: 1, type: !3)
!9 = !DILocation(line: 2, column: 3, scope: !4)
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "shared", scope: !0, file: !1, line: 9, type: !5, isDefinition: true)
!12 = !{!"branch_weights", i32 9, i32 1}
