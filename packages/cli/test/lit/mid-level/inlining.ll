; RUN: llc -O3 -mtriple=x86_64-linux-gnu -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -O3 -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s -check-prefix=GONE

; GONE-NOT: {{^(small|once|table|unused|ping|pong)}}:
@table = internal constant [2 x ptr] [ptr @small, ptr @once]
@unused = internal global i32 1
@listed = internal global i32 1, section "list"
@kept = internal global i32 1
@llvm.compiler.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"

define internal i32 @small(i32 %x) {
  %y = mul i32 %x, 7
  ret i32 %y
}
define internal i32 @once(i32 %x) {
  ret i32 %x
}
define internal void @ping() {
  call void @pong()
  ret void
}
define internal void @pong() {
  call void @ping()
  ret void
}

; CHECK-LABEL: through_a_table:
; CHECK: movl $42, %eax
; CHECK-NEXT: ret
define i32 @through_a_table() {
  %callee = load ptr, ptr @table
  %y = call i32 %callee(i32 6)
  ret i32 %y
}

define weak i32 @replaceable() {
  ret i32 1
}
define i32 @refusing() noinline {
  ret i32 1
}
define i32 @for_a_newer_processor() "target-features"="+popcnt" {
  ret i32 1
}
define available_externally i32 @elsewhere() {
  ret i32 1000
}
define ptr @own_frame() alwaysinline {
  %frame = call ptr @llvm.frameaddress(i32 0)
  ret ptr %frame
}

; CHECK-LABEL: callers:
; CHECK: call{{.*}} replaceable
; CHECK: call{{.*}} refusing
; CHECK: call{{.*}} for_a_newer_processor
; CHECK: call{{.*}} own_frame
; CHECK-NOT: elsewhere
; CHECK: $1000
define i32 @callers() {
  call i32 @replaceable()
  call i32 @refusing()
  call i32 @for_a_newer_processor()
  call ptr @own_frame()
  %x = call i32 @elsewhere()
  ret i32 %x
}

define internal void @scribble(ptr byval(i32) %copy) {
  store i32 5, ptr %copy
  ret void
}

; CHECK-LABEL: by_value:
; CHECK-NOT: $5
; CHECK: ret
define void @by_value(ptr %p) {
  call void @scribble(ptr byval(i32) %p)
  ret void
}

; CHECK-LABEL: gcd:
; CHECK-NOT: {{call|jmp\s+gcd}}
; CHECK: .Lfunc_end
define i32 @gcd(i32 %a, i32 %b) {
  %done = icmp eq i32 %b, 0
  br i1 %done, label %end, label %again
again:
  %rest = urem i32 %a, %b
  %inner = call i32 @gcd(i32 %b, i32 %rest)
  br label %end
end:
  %result = phi i32 [ %a, %0 ], [ %inner, %again ]
  ret i32 %result
}

declare void @use(ptr)

; The frame must outlive a call that may see it.
; CHECK-LABEL: lends_its_frame:
; CHECK: call{{.*}} use
define void @lends_its_frame() {
  %slot = alloca i32
  call void @use(ptr %slot)
  ret void
}

declare void @forbidden() "dontcall-error"="too large"

define internal void @checked(i32 %size) alwaysinline {
  %known = call i1 @llvm.is.constant(i32 %size)
  br i1 %known, label %fine, label %wrong
wrong:
  call void @forbidden()
  br label %fine
fine:
  ret void
}

; CHECK-LABEL: asks_after_inlining:
; CHECK-NOT: forbidden
; CHECK: ret
define void @asks_after_inlining() {
  call void @checked(i32 4)
  ret void
}

; CHECK: {{^}}listed:
; CHECK: {{^}}kept:
