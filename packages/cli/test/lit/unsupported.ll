; Someone who compiles learns what in the program is unsupported. Only a target's author is shown rules.
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=G_ --implicit-check-not=pattern
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 -explain-rules %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AUTHOR
; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=2 -load=%S/Inputs/idle-plugin.mjs %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=AUTHOR

define fp128 @root(fp128 %x) {
  ; CHECK: unsupported.ll:[[#@LINE+4]]:3: error: in 'root', this needs 'fsqrt' of 128 bits, which is not supported on gfx900
  ; CHECK: note: write it with other operations or types, or choose a processor that has it
  ; AUTHOR: error: in 'root', cannot legalize {{.*}} G_FSQRT
  ; AUTHOR: add on(G.FSQRT).legal({ value: s128 })
  %y = call fp128 @llvm.sqrt(fp128 %x)
  ret fp128 %y
}

define void @odd(ptr addrspace(1) %p, <3 x half> %x) {
  ; CHECK: unsupported.ll:[[#@LINE+1]]:3: error: in 'odd', this needs 'atomic cmpxchg' of 48 bits in address space 1,
  %old = atomicrmw fadd ptr addrspace(1) %p, <3 x half> %x seq_cst, align 8
  ret void
}

define i32 @dot(i32 %x) {
  ; CHECK: unsupported.ll:[[#@LINE+3]]:3: error: in 'dot', this needs 'llvm.amdgcn.udot4' of 32 bits, which is not supported on gfx900
  ; AUTHOR: error: cannot select {{.*}}llvm.amdgcn.udot4
  ; AUTHOR: P.intrinsic('llvm.amdgcn.udot4',
  %y = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 %x, i1 false)
  ret i32 %y
}
