; As a simple front end writes it, with variables
; in memory. -O3 moves them to registers and
; inlines the calls. Compare it with -O2.

define internal i32 @square(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %a = load i32, ptr %slot
  %b = load i32, ptr %slot
  %product = mul i32 %a, %b
  ret i32 %product
}

define i32 @norm(i32 %x, i32 %y) {
  %sum = alloca i32
  %xx = call i32 @square(i32 %x)
  store i32 %xx, ptr %sum
  %yy = call i32 @square(i32 %y)
  %old = load i32, ptr %sum
  %new = add i32 %old, %yy
  store i32 %new, ptr %sum
  %result = load i32, ptr %sum
  ret i32 %result
}
