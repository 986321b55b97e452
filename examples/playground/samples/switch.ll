; One step of a calculator. Dense cases become a
; jump table, where the target has those.

define i32 @apply(i32 %op, i32 %a, i32 %b) {
entry:
  switch i32 %op, label %unknown [
    i32 0, label %add
    i32 1, label %subtract
    i32 2, label %multiply
    i32 3, label %shift
    i32 4, label %mask
  ]

add:
  %sum = add i32 %a, %b
  ret i32 %sum

subtract:
  %difference = sub i32 %a, %b
  ret i32 %difference

multiply:
  %product = mul i32 %a, %b
  ret i32 %product

shift:
  %shifted = shl i32 %a, %b
  ret i32 %shifted

mask:
  %masked = and i32 %a, %b
  ret i32 %masked

unknown:
  ret i32 0
}
