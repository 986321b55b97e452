; RUN: not llc -load=%S/../.. -mattr=-d %s -o - 2>&1 | FileCheck %s --check-prefix=EXTENSION
; RUN: not llc -load=%S/../.. -target-abi=lp64 %s -o - 2>&1 | FileCheck %s --check-prefix=ABI
; RUN: not llc -load=%S/../.. -filetype=obj %s -o %t 2>&1 | FileCheck %s --check-prefix=OBJECT
; EXTENSION: error: the riscv target needs the 'd' extension
; ABI: error: the only RISC-V ABI that is supported is lp64d, not 'lp64'
; OBJECT: error: the riscv target does not describe its 'elf'
define void @nothing() {
  ret void
}
