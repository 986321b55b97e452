; RUN: llc -mtriple=mipsel-linux-gnu -O0 -verify-machineinstrs %s -o - | FileCheck %s

define void @nest(i1 %c) nounwind {
; CHECK-LABEL: nest:
; CHECK:       # %bb.0: # %entry
; CHECK-NEXT:    addiu $sp, $sp, -8
; CHECK-NEXT:    sw $4, 4($sp) # 4-byte Folded Spill
; CHECK-NEXT:  $BB0_1: # %outer
; CHECK-NEXT:    # =>This Loop Header: Depth=1
; CHECK-NEXT:    # Child Loop BB0_2 Depth 2
; CHECK-NEXT:    # Child Loop BB0_3 Depth 3
; CHECK-NEXT:    # Child Loop BB0_5 Depth 2
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $2, $1, 1
; CHECK-NEXT:    bnez $2, $BB0_5
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_2: # %first
; CHECK-NEXT:    # Parent Loop BB0_1 Depth=1
; CHECK-NEXT:    # => This Loop Header: Depth=2
; CHECK-NEXT:    # Child Loop BB0_3 Depth 3
; CHECK-NEXT:  $BB0_3: # %innermost
; CHECK-NEXT:    # Parent Loop BB0_1 Depth=1
; CHECK-NEXT:    # Parent Loop BB0_2 Depth=2
; CHECK-NEXT:    # => This Inner Loop Header: Depth=3
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $2, $1, 1
; CHECK-NEXT:    bnez $2, $BB0_3
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.4: # %first.end
; CHECK-NEXT:    # in Loop: Header=BB0_2 Depth=2
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $2, $1, 1
; CHECK-NEXT:    bnez $2, $BB0_2
; CHECK-NEXT:    nop
; CHECK-NEXT:  $BB0_5: # %second
; CHECK-NEXT:    # Parent Loop BB0_1 Depth=1
; CHECK-NEXT:    # => This Inner Loop Header: Depth=2
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $2, $1, 1
; CHECK-NEXT:    bnez $2, $BB0_5
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.6: # %outer.end
; CHECK-NEXT:    # in Loop: Header=BB0_1 Depth=1
; CHECK-NEXT:    lw $1, 4($sp) # 4-byte Folded Reload
; CHECK-NEXT:    andi $2, $1, 1
; CHECK-NEXT:    bnez $2, $BB0_1
; CHECK-NEXT:    nop
; CHECK-NEXT:  # %bb.7: # %exit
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
