; Forms that clang does not emit for o32, though other front ends do. gcc compiles the other side: by-value.c.
%seven = type { [7 x i8] }
%large = type { [100 x i32] }

declare void @show_seven(i32, ptr byval(%seven) align 1)
declare void @show_large(ptr byval(%large) align 4, i32)
declare void @show_six(i32, i32, i32, i32, i32, i32)

define void @forward_seven(i32 %tag, ptr byval(%seven) align 1 %bytes) {
  call void @show_seven(i32 %tag, ptr byval(%seven) align 1 %bytes)
  ret void
}

define void @forward_large(ptr byval(%large) align 4 %words, i32 %tag) {
  store i32 1, ptr %words
  call void @show_large(ptr byval(%large) align 4 %words, i32 %tag)
  ret void
}

define internal fastcc { <3 x i32>, i96, i8 } @many(<3 x i32> %lanes, i96 %wide) noinline {
  %reversed = shufflevector <3 x i32> %lanes, <3 x i32> poison, <3 x i32> <i32 2, i32 1, i32 0>
  %sum = add i96 %wide, 1
  %a = insertvalue { <3 x i32>, i96, i8 } poison, <3 x i32> %reversed, 0
  %b = insertvalue { <3 x i32>, i96, i8 } %a, i96 %sum, 1
  %c = insertvalue { <3 x i32>, i96, i8 } %b, i8 4, 2
  ret { <3 x i32>, i96, i8 } %c
}

define void @call_many() {
  %all = call fastcc { <3 x i32>, i96, i8 } @many(<3 x i32> <i32 1, i32 2, i32 3>, i96 u0x5000000000000000A)
  %lanes = extractvalue { <3 x i32>, i96, i8 } %all, 0
  %wide = extractvalue { <3 x i32>, i96, i8 } %all, 1
  %byte = extractvalue { <3 x i32>, i96, i8 } %all, 2
  %x = extractelement <3 x i32> %lanes, i32 0
  %y = extractelement <3 x i32> %lanes, i32 1
  %z = extractelement <3 x i32> %lanes, i32 2
  %shifted = lshr i96 %wide, 64
  %high = trunc i96 %shifted to i32
  %low = trunc i96 %wide to i32
  %last = zext i8 %byte to i32
  call void @show_six(i32 %x, i32 %y, i32 %z, i32 %high, i32 %low, i32 %last)
  ret void
}
