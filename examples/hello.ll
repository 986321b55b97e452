; It names no triple, so `gisel build` makes it for this machine.
@greeting = private constant [15 x i8] c"Hello, world!\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @greeting)
  ret i32 0
}
