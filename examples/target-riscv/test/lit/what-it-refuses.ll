; RUN: not llc -load=%S/../.. -mattr=-d %s -o - 2>&1 | FileCheck %s --check-prefix=EXTENSION
; RUN: not llc -load=%S/../.. -target-abi=lp64 %s -o - 2>&1 | FileCheck %s --check-prefix=ABI
; EXTENSION: error: the riscv target needs the 'd' extension
; ABI: error: the only RISC-V ABI that is supported is lp64d, not 'lp64'
define void @nothing() {
  ret void
}
