; RUN: llc -mtriple=aarch64-linux-gnu -relocation-model=pic -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -mtriple=arm64-apple-macosx13.0 -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=MAC
@own = internal global i32 0
@imported = external global i32
@dynamic = external thread_local global i32
@initial = external thread_local(initialexec) global i32
@local = thread_local(localexec) global i32 0

; MAC: .build_version macos, 13, 0

; CHECK-LABEL: variables:
; CHECK-DAG: :lo12:own]
; CHECK-DAG: :got_lo12:imported]
; MAC-LABEL: _variables:
; MAC-DAG: _own@PAGEOFF
; MAC-DAG: _imported@GOTPAGEOFF
define void @variables() nounwind {
  %value = load i32, ptr @imported
  store i32 %value, ptr @own
  ret void
}

; CHECK-LABEL: thread_locals:
; CHECK-DAG: .tlsdesccall dynamic
; CHECK-DAG: :gottprel:initial
; CHECK-DAG: :tprel_hi12:local
; MAC-LABEL: _thread_locals:
; MAC-COUNT-3: @TLVPPAGEOFF
define void @thread_locals() nounwind {
  store i32 1, ptr @dynamic
  store i32 2, ptr @initial
  store i32 3, ptr @local
  ret void
}
