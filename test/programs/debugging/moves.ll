; Variables as Rust and Zig describe them: behind an argument, in pieces, and as constants.

define void @clobber(i64 %a, i64 %b) {
  ret void
}

define i32 @look(ptr %chosen) !dbg !5 {
  %low = alloca i32
  %high = alloca i32
    #dbg_declare(ptr %chosen, !40, !DIExpression(), !50)
    #dbg_declare(ptr %high, !41, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !51)
    #dbg_declare(ptr %low, !41, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !51)
    #dbg_value(i32 -9, !42, !DIExpression(), !51)
    #dbg_value(i32 1, !43, !DIExpression(), !51)
  store i32 1, ptr %low, !dbg !50
  store i32 2, ptr %high, !dbg !50
  call void @clobber(i64 0, i64 0), !dbg !51
    #dbg_value(i32 2, !43, !DIExpression(), !51)
  call void @clobber(i64 0, i64 0), !dbg !52
  %tag = load i32, ptr %chosen, !dbg !53
  ret i32 %tag, !dbg !53
}

define i32 @main() {
  %choice = alloca [2 x i32]
  store [2 x i32] [i32 -1, i32 -3], ptr %choice
  call i32 @look(ptr %choice)
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "moves.rs", directory: "/project")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DISubroutineType(types: !{!10, !20})
!5 = distinct !DISubprogram(name: "look", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DILexicalBlock(file: !1, scope: !5, line: 2)

!10 = !DIBasicType(name: "i32", size: 32, encoding: DW_ATE_signed)
!11 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)

!20 = !DICompositeType(tag: DW_TAG_structure_type, name: "Choice", size: 64, elements: !{!21})
!21 = !DICompositeType(tag: DW_TAG_variant_part, scope: !20, size: 64, elements: !22, discriminator: !25)
!22 = !{!23, !24}
!23 = !DIDerivedType(tag: DW_TAG_member, name: "None", scope: !21, baseType: !26, size: 64, extraData: i32 0)
!24 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !21, baseType: !27, size: 64, extraData: i32 -1)
!25 = !DIDerivedType(tag: DW_TAG_member, scope: !20, baseType: !11, size: 32, flags: DIFlagArtificial)
!26 = !DICompositeType(tag: DW_TAG_structure_type, name: "None", scope: !20, size: 64, elements: !{})
!27 = !DICompositeType(tag: DW_TAG_structure_type, name: "Some", scope: !20, size: 64, elements: !{!28})
!28 = !DIDerivedType(tag: DW_TAG_member, name: "__0", scope: !27, baseType: !10, size: 32, offset: 32)

!30 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", size: 64, elements: !{!31, !32})
!31 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !30, baseType: !10, size: 32)
!32 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !30, baseType: !10, size: 32, offset: 32)

!40 = !DILocalVariable(name: "chosen", arg: 1, scope: !5, file: !1, line: 1, type: !20)
!41 = !DILocalVariable(name: "pair", scope: !6, file: !1, line: 2, type: !30)
!42 = !DILocalVariable(name: "limit", scope: !6, file: !1, line: 2, type: !10)
!43 = !DILocalVariable(name: "changing", scope: !6, file: !1, line: 2, type: !10)

!50 = !DILocation(line: 2, column: 1, scope: !5)
!51 = !DILocation(line: 3, scope: !6)
!52 = !DILocation(line: 4, scope: !6)
!53 = !DILocation(line: 5, scope: !5)
