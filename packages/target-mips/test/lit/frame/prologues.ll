; RUN: llc -mtriple=mipsel-linux-gnu -O0 -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=STATIC
; RUN: llc -mtriple=mipsel-linux-gnu -O0 -mcpu=mips32r6 -relocation-model=pic -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=PIC-R6

declare void @look(ptr)

define void @beyond_sixteen_bits() {
; STATIC-LABEL: beyond_sixteen_bits:
; STATIC:       # %bb.0:
; STATIC-NEXT:    lui $1, 1
; STATIC-NEXT:    addiu $1, $1, 4488
; STATIC-NEXT:    subu $sp, $sp, $1
; STATIC-NEXT:    .cfi_def_cfa_offset 70024
; STATIC-NEXT:    lui $1, 1
; STATIC-NEXT:    addu $1, $sp, $1
; STATIC-NEXT:    sw $ra, 4484($1) # 4-byte Folded Spill
; STATIC-NEXT:    .cfi_offset 31, -4
; STATIC-NEXT:    addiu $4, $sp, 20
; STATIC-NEXT:    jal look
; STATIC-NEXT:    nop
; STATIC-NEXT:    lui $1, 1
; STATIC-NEXT:    addu $1, $sp, $1
; STATIC-NEXT:    lw $ra, 4484($1) # 4-byte Folded Reload
; STATIC-NEXT:    lui $1, 1
; STATIC-NEXT:    addiu $1, $1, 4488
; STATIC-NEXT:    addu $sp, $sp, $1
; STATIC-NEXT:    .cfi_def_cfa_offset 0
; STATIC-NEXT:    .cfi_restore 31
; STATIC-NEXT:    jr $ra
; STATIC-NEXT:    nop
;
; PIC-R6-LABEL: beyond_sixteen_bits:
; PIC-R6:       # %bb.0:
; PIC-R6-NEXT:    lui $2, %hi(_gp_disp)
; PIC-R6-NEXT:    addiu $2, $2, %lo(_gp_disp)
; PIC-R6-NEXT:    lui $1, 1
; PIC-R6-NEXT:    addiu $1, $1, 4496
; PIC-R6-NEXT:    subu $sp, $sp, $1
; PIC-R6-NEXT:    .cfi_def_cfa_offset 70032
; PIC-R6-NEXT:    lui $1, 1
; PIC-R6-NEXT:    addu $1, $sp, $1
; PIC-R6-NEXT:    sw $ra, 4492($1) # 4-byte Folded Spill
; PIC-R6-NEXT:    .cfi_offset 31, -4
; PIC-R6-NEXT:    addu $1, $2, $25
; PIC-R6-NEXT:    lui $2, 1
; PIC-R6-NEXT:    addu $2, $sp, $2
; PIC-R6-NEXT:    sw $1, 4488($2) # 4-byte Folded Spill
; PIC-R6-NEXT:    addiu $4, $sp, 24
; PIC-R6-NEXT:    lw $25, %call16(look)($1)
; PIC-R6-NEXT:    move $gp, $1
; PIC-R6-NEXT:    jalrc $25
; PIC-R6-NEXT:    lui $1, 1
; PIC-R6-NEXT:    addu $1, $sp, $1
; PIC-R6-NEXT:    lw $ra, 4492($1) # 4-byte Folded Reload
; PIC-R6-NEXT:    lui $1, 1
; PIC-R6-NEXT:    addiu $1, $1, 4496
; PIC-R6-NEXT:    addu $sp, $sp, $1
; PIC-R6-NEXT:    .cfi_def_cfa_offset 0
; PIC-R6-NEXT:    .cfi_restore 31
; PIC-R6-NEXT:    jrc $ra
  %buffer = alloca [70000 x i8]
  call void @look(ptr %buffer)
  ret void
}

define void @realigned_and_moving(i32 %count) {
; STATIC-LABEL: realigned_and_moving:
; STATIC:       # %bb.0:
; STATIC-NEXT:    addiu $sp, $sp, -128
; STATIC-NEXT:    .cfi_def_cfa_offset 128
; STATIC-NEXT:    sw $ra, 124($sp) # 4-byte Folded Spill
; STATIC-NEXT:    sw $fp, 120($sp) # 4-byte Folded Spill
; STATIC-NEXT:    sw $23, 116($sp) # 4-byte Folded Spill
; STATIC-NEXT:    .cfi_offset 31, -4
; STATIC-NEXT:    .cfi_offset 30, -8
; STATIC-NEXT:    .cfi_offset 23, -12
; STATIC-NEXT:    move $fp, $sp
; STATIC-NEXT:    .cfi_def_cfa_register 30
; STATIC-NEXT:    addiu $1, $zero, -64
; STATIC-NEXT:    and $sp, $sp, $1
; STATIC-NEXT:    move $23, $sp
; STATIC-NEXT:    move $2, $4
; STATIC-NEXT:    addiu $4, $23, 64
; STATIC-NEXT:    sll $1, $2, 1
; STATIC-NEXT:    subu $1, $1, $2
; STATIC-NEXT:    addiu $1, $1, 7
; STATIC-NEXT:    addiu $2, $zero, 65528
; STATIC-NEXT:    and $2, $1, $2
; STATIC-NEXT:    move $1, $sp
; STATIC-NEXT:    subu $1, $1, $2
; STATIC-NEXT:    move $sp, $1
; STATIC-NEXT:    sw $1, 64($23)
; STATIC-NEXT:    addiu $sp, $sp, -16
; STATIC-NEXT:    jal look
; STATIC-NEXT:    nop
; STATIC-NEXT:    addiu $sp, $sp, 16
; STATIC-NEXT:    move $sp, $fp
; STATIC-NEXT:    lw $23, 116($sp) # 4-byte Folded Reload
; STATIC-NEXT:    lw $fp, 120($sp) # 4-byte Folded Reload
; STATIC-NEXT:    .cfi_def_cfa_register 29
; STATIC-NEXT:    lw $ra, 124($sp) # 4-byte Folded Reload
; STATIC-NEXT:    addiu $sp, $sp, 128
; STATIC-NEXT:    .cfi_def_cfa_offset 0
; STATIC-NEXT:    .cfi_restore 31
; STATIC-NEXT:    .cfi_restore 30
; STATIC-NEXT:    .cfi_restore 23
; STATIC-NEXT:    jr $ra
; STATIC-NEXT:    nop
;
; PIC-R6-LABEL: realigned_and_moving:
; PIC-R6:       # %bb.0:
; PIC-R6-NEXT:    lui $2, %hi(_gp_disp)
; PIC-R6-NEXT:    addiu $2, $2, %lo(_gp_disp)
; PIC-R6-NEXT:    addiu $sp, $sp, -128
; PIC-R6-NEXT:    .cfi_def_cfa_offset 128
; PIC-R6-NEXT:    sw $ra, 124($sp) # 4-byte Folded Spill
; PIC-R6-NEXT:    sw $fp, 120($sp) # 4-byte Folded Spill
; PIC-R6-NEXT:    sw $23, 116($sp) # 4-byte Folded Spill
; PIC-R6-NEXT:    .cfi_offset 31, -4
; PIC-R6-NEXT:    .cfi_offset 30, -8
; PIC-R6-NEXT:    .cfi_offset 23, -12
; PIC-R6-NEXT:    move $fp, $sp
; PIC-R6-NEXT:    .cfi_def_cfa_register 30
; PIC-R6-NEXT:    addiu $1, $zero, -64
; PIC-R6-NEXT:    and $sp, $sp, $1
; PIC-R6-NEXT:    move $23, $sp
; PIC-R6-NEXT:    addu $gp, $2, $25
; PIC-R6-NEXT:    move $2, $4
; PIC-R6-NEXT:    addiu $4, $23, 64
; PIC-R6-NEXT:    sll $1, $2, 1
; PIC-R6-NEXT:    subu $1, $1, $2
; PIC-R6-NEXT:    addiu $2, $1, 7
; PIC-R6-NEXT:    ins $2, $zero, 0, 3
; PIC-R6-NEXT:    move $1, $sp
; PIC-R6-NEXT:    subu $1, $1, $2
; PIC-R6-NEXT:    move $sp, $1
; PIC-R6-NEXT:    sw $1, 64($23)
; PIC-R6-NEXT:    addiu $sp, $sp, -16
; PIC-R6-NEXT:    lw $25, %call16(look)($gp)
; PIC-R6-NEXT:    jalrc $25
; PIC-R6-NEXT:    addiu $sp, $sp, 16
; PIC-R6-NEXT:    move $sp, $fp
; PIC-R6-NEXT:    lw $23, 116($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    lw $fp, 120($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    .cfi_def_cfa_register 29
; PIC-R6-NEXT:    lw $ra, 124($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    addiu $sp, $sp, 128
; PIC-R6-NEXT:    .cfi_def_cfa_offset 0
; PIC-R6-NEXT:    .cfi_restore 31
; PIC-R6-NEXT:    .cfi_restore 30
; PIC-R6-NEXT:    .cfi_restore 23
; PIC-R6-NEXT:    jrc $ra
  %line = alloca i32, align 64
  %bytes = alloca i8, i32 %count
  store ptr %bytes, ptr %line
  call void @look(ptr %line)
  ret void
}

define i32 @asks_for_frame_pointer(i32 %a, i32 %b) nounwind "frame-pointer"="all" {
; STATIC-LABEL: asks_for_frame_pointer:
; STATIC:       # %bb.0: # %entry
; STATIC-NEXT:    addiu $sp, $sp, -16
; STATIC-NEXT:    sw $ra, 12($sp) # 4-byte Folded Spill
; STATIC-NEXT:    sw $fp, 8($sp) # 4-byte Folded Spill
; STATIC-NEXT:    move $fp, $sp
; STATIC-NEXT:    sw $5, 4($fp) # 4-byte Folded Spill
; STATIC-NEXT:    beq $4, $5, $BB2_2
; STATIC-NEXT:    nop
; STATIC-NEXT:  # %bb.1: # %no
; STATIC-NEXT:    move $2, $5
; STATIC-NEXT:    move $sp, $fp
; STATIC-NEXT:    lw $fp, 8($sp) # 4-byte Folded Reload
; STATIC-NEXT:    lw $ra, 12($sp) # 4-byte Folded Reload
; STATIC-NEXT:    addiu $sp, $sp, 16
; STATIC-NEXT:    jr $ra
; STATIC-NEXT:    nop
; STATIC-NEXT:  $BB2_2: # %yes
; STATIC-NEXT:    ori $2, $zero, 0
; STATIC-NEXT:    move $sp, $fp
; STATIC-NEXT:    lw $fp, 8($sp) # 4-byte Folded Reload
; STATIC-NEXT:    lw $ra, 12($sp) # 4-byte Folded Reload
; STATIC-NEXT:    addiu $sp, $sp, 16
; STATIC-NEXT:    jr $ra
; STATIC-NEXT:    nop
;
; PIC-R6-LABEL: asks_for_frame_pointer:
; PIC-R6:       # %bb.0: # %entry
; PIC-R6-NEXT:    addiu $sp, $sp, -16
; PIC-R6-NEXT:    sw $ra, 12($sp) # 4-byte Folded Spill
; PIC-R6-NEXT:    sw $fp, 8($sp) # 4-byte Folded Spill
; PIC-R6-NEXT:    move $fp, $sp
; PIC-R6-NEXT:    sw $5, 4($fp) # 4-byte Folded Spill
; PIC-R6-NEXT:    beqc $4, $5, $BB2_2
; PIC-R6-NEXT:  # %bb.1: # %no
; PIC-R6-NEXT:    move $2, $5
; PIC-R6-NEXT:    move $sp, $fp
; PIC-R6-NEXT:    lw $fp, 8($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    lw $ra, 12($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    addiu $sp, $sp, 16
; PIC-R6-NEXT:    jrc $ra
; PIC-R6-NEXT:  $BB2_2: # %yes
; PIC-R6-NEXT:    ori $2, $zero, 0
; PIC-R6-NEXT:    move $sp, $fp
; PIC-R6-NEXT:    lw $fp, 8($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    lw $ra, 12($sp) # 4-byte Folded Reload
; PIC-R6-NEXT:    addiu $sp, $sp, 16
; PIC-R6-NEXT:    jrc $ra
entry:
  %same = icmp eq i32 %a, %b
  br i1 %same, label %yes, label %no
no:
  ret i32 %b
yes:
  ret i32 0
}
