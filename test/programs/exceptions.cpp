// Throws through frames of every shape. It needs no headers, so that it compiles for macOS too. C++14, for its filters.
extern "C" int printf(const char *, ...);
#define APART __attribute__((noinline))

struct Error { int code; virtual const char *name() const { return "error"; } Error(int code) : code(code) {} };
struct Padding { long unused = 7; virtual ~Padding() {} };
struct Overflow : Padding, Error { using Error::Error; const char *name() const override { return "overflow"; } };

static unsigned trail;
struct Guard { int id; ~Guard() { trail = trail * 10 + id; } };
volatile int zero;

APART int risky(int kind) {
  if (kind == 1) throw 11;
  if (kind == 2) throw Error(22);
  if (kind == 3) throw Overflow(33);
  if (kind == 4) throw 4.5;
  return kind + zero;
}

static inline int guarded(int kind) { Guard a{1}; risky(0); Guard b{2}; return risky(kind); }
static inline int ints_only(int kind) { try { return guarded(kind); } catch (int value) { return -value; } }

APART int sorted(int kind) {
  try { Guard outer{3}; return ints_only(kind); }
  catch (const Overflow &e) { return e.code + e.unused; }
  catch (const Error &e) { return e.code; }
  catch (...) { return 99; }
}

// Its callee overwrites every callee-saved register, and the unwinder must put them back.
APART double busy(int kind) {
  int a = risky(5), b = risky(6), c = risky(7), d = risky(8), e = risky(9), f = risky(10), g = risky(11), h = risky(12);
  double x = risky(13) * .5, y = risky(14) * .25, z = risky(15) * .125;
  return risky(kind) + a * b + c * d + e * f + g * h + x * y + z;
}

APART double survivors(int turns) {
  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12;
  double x = 1.5, y = 2.5;
  for (int turn = 0; turn < turns; turn++) {
    try { a += b; x += busy(turn % 5); c += d; y += busy(turn % 3); e += f; }
    catch (int) { g += a + c; continue; }
    catch (...) { h += e; x *= .5; }
    i += j + g; k += l + h; b += k & 3; d += i & 3; f++; j++; l++;
  }
  return a + b + c + d + e + f + g + h + i + j + k + l + x + y;
}

struct Large { long words[40]; };
APART Large wide(Large in, long a, long b, long c, long d, long e, long f, long g, long h, long i, int kind) {
  in.words[39] += a + b + c + d + e + f + g + h + i + risky(kind);
  return in;
}
APART char *depth() { return (char *)__builtin_frame_address(0); }

// With a dynamic alloca the stack pointer moves for each call, and must come back after one that throws.
APART long moving(int size) {
  volatile char *room = (char *)__builtin_alloca(size);
  alignas(128) volatile char aligned[3] = {1, 2, 3};
  Large value{};
  room[size - 1] = 5;
  char *before = depth();
  for (int turn = 0; turn < 9; turn++) {
    try { value = wide(value, 1, 2, 3, 4, 5, 6, 7, 8, 9, turn % 3); } catch (...) { value.words[39] *= 2; }
  }
  return value.words[39] + room[size - 1] + aligned[2] + (before - depth());
}

APART long double extended(int kind) { return risky(kind) + 0.25L; }
APART int wrapped(int kind) { if (kind < 0) return kind; Guard g{4}; return risky(kind) + 1; }
APART int again(int kind) { try { return wrapped(kind); } catch (Error &e) { e.code++; throw; } }
APART int filtered(int kind) throw(int, Error) { Guard g{5}; return risky(kind); }
APART int unbroken(int kind) noexcept { try { return risky(kind); } catch (...) { return -1; } }
int (*volatile pointers[])(int) = {wrapped, again, filtered, unbroken};

namespace std { void (*set_unexpected(void (*)()))(); }

int main() {
  std::set_unexpected([] { throw 77; });
  for (int kind = -1; kind < 5; kind++) {
    trail = 0;
    printf("%d", sorted(kind));
    for (auto pointer : pointers) {
      try { printf(" %d", pointer(kind)); }
      catch (Error &e) { printf(" %s %d", e.name(), e.code); }
      catch (int value) { printf(" int %d", value); }
      catch (double value) { printf(" double %g", value); }
    }
    long double sum = 1;
    try { sum += extended(kind); } catch (...) { sum = -sum; }
    printf(" %g %u\n", (double)sum, trail);
  }
  printf("%.3f %ld\n", survivors(30), moving(100 + zero));
}
