; For Linux and Windows, download it and run it.

@greeting = private constant [14 x i8] c"Hello, world!\00"

declare i32 @puts(ptr)

define i32 @main() {
  call i32 @puts(ptr @greeting)
  ret i32 0
}
