; RUN: llc -mtriple=mipsel-linux-gnu -O0 -verify-machineinstrs %s -o - | FileCheck %s

define void @nest(i1 %c) nounwind {
; CHECK-LABEL: nest:
; CHECK:       # %bb.0: # %entry
; CHECK-NEXT:    addiu $sp, $sp, -8
; CHECK-NEXT:    sw $4, 4($sp) # 4-byte Folded Spill
; CHECK-NEXT:    j $BB0_1
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_1: # %outer
; CHECK-NEXT:    # =>This Loop Header: Depth=1
; CHECK-NEXT:    # Child Loop BB0_3 Depth 2
; CHECK-NEXT:    # Child Loop BB0_4 Depth 3
; CHECK-NEXT:    # Child Loop BB0_8 Depth 2
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $1, $1, 1
; CHECK-NEXT:    bnez $1, $BB0_8
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.2: # %outer
; CHECK-NEXT:    # in Loop: Header=BB0_1 Depth=1
; CHECK-NEXT:    j $BB0_3
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_3: # %first
; CHECK-NEXT:    # Parent Loop BB0_1 Depth=1
; CHECK-NEXT:    # => This Loop Header: Depth=2
; CHECK-NEXT:    # Child Loop BB0_4 Depth 3
; CHECK-NEXT:    j $BB0_4
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_4: # %innermost
; CHECK-NEXT:    # Parent Loop BB0_1 Depth=1
; CHECK-NEXT:    # Parent Loop BB0_3 Depth=2
; CHECK-NEXT:    # => This Inner Loop Header: Depth=3
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $1, $1, 1
; CHECK-NEXT:    bnez $1, $BB0_4
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.5: # %innermost
; CHECK-NEXT:    # in Loop: Header=BB0_3 Depth=2
; CHECK-NEXT:    j $BB0_6
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_6: # %first.end
; CHECK-NEXT:    # in Loop: Header=BB0_3 Depth=2
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $1, $1, 1
; CHECK-NEXT:    bnez $1, $BB0_3
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.7: # %first.end
; CHECK-NEXT:    # in Loop: Header=BB0_1 Depth=1
; CHECK-NEXT:    j $BB0_8
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_8: # %second
; CHECK-NEXT:    # Parent Loop BB0_1 Depth=1
; CHECK-NEXT:    # => This Inner Loop Header: Depth=2
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $1, $1, 1
; CHECK-NEXT:    bnez $1, $BB0_8
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.9: # %second
; CHECK-NEXT:    # in Loop: Header=BB0_1 Depth=1
; CHECK-NEXT:    j $BB0_10
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_10: # %outer.end
; CHECK-NEXT:    # in Loop: Header=BB0_1 Depth=1
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $1, $1, 1
; CHECK-NEXT:    bnez $1, $BB0_1
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.11: # %outer.end
; CHECK-NEXT:    j $BB0_12
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_12: # %exit
; CHECK-NEXT:    addiu $sp, $sp, 8
; CHECK-NEXT:    jr $ra
; CHECK-NEXT:    nop
entry:
  br label %outer
outer:
  br i1 %c, label %second, label %first
first:
  br label %innermost
innermost:
  br i1 %c, label %innermost, label %first.end
first.end:
  br i1 %c, label %first, label %second
second:
  br i1 %c, label %second, label %outer.end
outer.end:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}
