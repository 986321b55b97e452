; RUN: llc -O0 -mtriple=mipsel-linux-gnu -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llc -O2 -mtriple=mipsel-linux-gnu -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=TREE

; The default is reached both from the range check and from a hole in the table.
; CHECK-LABEL: name: dense
; CHECK: [[OFFSET:%[0-9]+]]:_(s64) = G_SUB
; CHECK: G_ICMP intpred(ugt), [[OFFSET]](s64)
; CHECK-NEXT: G_BRCOND {{.*}}, %bb.5
; CHECK: bb.6.entry:
; CHECK: G_BRJT
; CHECK: bb.5.done:
; CHECK-NEXT: G_PHI [[ZERO:%[0-9]+]](s32), %bb.1, [[ZERO]](s32), %bb.6, {{.*}}, %bb.2
define i32 @dense(i64 %x) {
entry:
  switch i64 %x, label %done [ i64 -1, label %a  i64 0, label %b  i64 2, label %c  i64 3, label %a ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ]
  ret i32 %r
}

; Neighbours with one target are one test, and the last test is not needed where the default never runs.
; CHECK-LABEL: name: sparse
; CHECK: G_ICMP intpred(ule)
; CHECK-COUNT-3: G_ICMP intpred(eq)
; CHECK-NOT: G_ICMP
; TREE-LABEL: name: sparse
; TREE: [[PIVOT:%[0-9]+]]:_(s32) = G_CONSTANT i32 2000
; TREE: G_ICMP intpred(slt), %0(s32), [[PIVOT]]
define i32 @sparse(i32 %x) {
  switch i32 %x, label %never [
    i32 4000, label %a
    i32 1, label %a
    i32 2, label %a
    i32 1000, label %b
    i32 2000, label %a
    i32 3000, label %b
  ]
a:
  ret i32 1
b:
  ret i32 2
never:
  unreachable
}

; CHECK-LABEL: name: both
; CHECK: G_SELECT
; CHECK-NEXT: [[FIRST:%[0-9]+]]:_(s1) = G_ICMP intpred(slt)
; CHECK-NEXT: G_BRCOND [[FIRST]](s1), %bb.4
; CHECK-NEXT: G_BR %bb.3
; CHECK: bb.4.entry:
; CHECK: [[SECOND:%[0-9]+]]:_(s1) = G_ICMP intpred(ule)
; CHECK-NEXT: G_BRCOND [[SECOND]](s1), %bb.2
; CHECK: G_PHI {{.*}}, %bb.1, {{.*}}, %bb.4, {{.*}}, %bb.2
define i32 @both(i32 %a, i32 %b) {
entry:
  %low = icmp slt i32 %a, 5
  %high = icmp ugt i32 %b, 9
  %not.high = xor i1 %high, true
  %go = select i1 %low, i1 %not.high, i1 false
  br i1 %go, label %yes, label %done
yes:
  br label %done
done:
  %r = phi i32 [ %a, %entry ], [ %b, %yes ]
  ret i32 %r
}

; CHECK-LABEL: name: dead_code
; CHECK-NOT: {{orphan|G_PHI}}
; CHECK: bb.2.labelled (ir-block-address-taken %ir-block.labelled):
; CHECK-NOT: G_
; CHECK: bb.3.done:
; CHECK-NEXT: $v0 = COPY %0
@label = global ptr blockaddress(@dead_code, %labelled)
define i32 @dead_code(i32 %a) {
entry:
  br label %done
orphan:
  %self = add i32 %self, 1
  br label %done
labelled:
  br label %orphan
done:
  %r = phi i32 [ %a, %entry ], [ %self, %orphan ]
  ret i32 %r
}
