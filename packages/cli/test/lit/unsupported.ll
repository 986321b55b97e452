; Someone who compiles learns what in the program is unsupported. Only a target's author is shown rules.
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=G_ --implicit-check-not=pattern
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 -explain-rules %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AUTHOR
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 -load=%S/Inputs/idle-plugin.mjs %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AUTHOR

define double @power(double %x) {
  ; CHECK: unsupported.ll:[[#@LINE+4]]:3: error: in 'power', this needs 'fpow' of 64 bits, which is not supported on gfx900
  ; CHECK: note: write it with other operations or types, or choose a processor that has it
  ; AUTHOR: error: in 'power', cannot legalize {{.*}} G_FPOW
  ; AUTHOR: add on(G.FPOW).legal({ value: s64 })
  %y = call double @llvm.pow(double %x, double %x)
  ret double %y
}

define void @wide(ptr addrspace(1) %p, i128 %x) {
  ; CHECK: unsupported.ll:[[#@LINE+1]]:3: error: in 'wide', this needs 'atomicrmw add' of 128 bits in address space 1,
  %old = atomicrmw add ptr addrspace(1) %p, i128 %x seq_cst, align 16
  ret void
}

define i32 @dot(i32 %x) {
  ; CHECK: unsupported.ll:[[#@LINE+3]]:3: error: in 'dot', this needs 'llvm.amdgcn.udot4' of 32 bits, which is not supported on gfx900
  ; AUTHOR: error: cannot select {{.*}}llvm.amdgcn.udot4
  ; AUTHOR: P.intrinsic('llvm.amdgcn.udot4',
  %y = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 %x, i1 false)
  ret i32 %y
}
