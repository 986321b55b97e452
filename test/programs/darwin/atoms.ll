; What C cannot say: aliases, destructors, distances between globals, and functions with no code.
@format = private unnamed_addr constant [4 x i8] c"%d\0A\00"
@first = internal constant i32 11
@unused = constant [5 x i32] zeroinitializer
@second = private constant i32 22
@distances = constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @first to i64), i64 ptrtoint (ptr @distances to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @second to i64), i64 ptrtoint (ptr @distances to i64)) to i32)]
@whole = global [3 x i32] [i32 4, i32 5, i32 6]
@middle = alias i32, getelementptr (i32, ptr @whole, i32 1)
@own = thread_local global i32 7
@also_own = thread_local alias i32, ptr @own
@"a name; with %% marks" = global i32 8
@say = alias void (i32), ptr @print

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 300, ptr @two, ptr null }, { i32, ptr, ptr } { i32 200, ptr @one, ptr null }]
@llvm.global_dtors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @two, ptr null }, { i32, ptr, ptr } { i32 200, ptr @one, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @three, ptr null }]

declare i32 @printf(ptr, ...)

define void @never() {
  unreachable
}

define private void @print(i32 %n) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}

define void @dropped() {
  ret void
}

define internal void @one() {
  tail call void @print(i32 1)
  ret void
}

define internal void @two() {
  call void @say(i32 2)
  ret void
}

define internal void @three() {
  call void @print(i32 3)
  ret void
}

define internal void @show(ptr %at) noinline {
  %n = load volatile i32, ptr %at
  call void @print(i32 %n)
  ret void
}

define internal void @follow(ptr %entry) noinline {
  %distance = load volatile i32, ptr %entry
  %at = getelementptr i8, ptr @distances, i32 %distance
  call void @show(ptr %at)
  ret void
}

define i32 @main() {
  call void @follow(ptr @distances)
  call void @follow(ptr getelementptr (i32, ptr @distances, i32 1))
  call void @show(ptr getelementptr (i32, ptr @middle, i32 -1))
  call void @show(ptr getelementptr (i32, ptr @whole, i32 2))
  call void @show(ptr @also_own)
  call void @show(ptr @"a name; with %% marks")
  %slot = alloca ptr
  store volatile ptr @never, ptr %slot
  %never = load volatile ptr, ptr %slot
  %same = icmp eq ptr %never, @print
  %status = zext i1 %same to i32
  ret i32 %status
}
