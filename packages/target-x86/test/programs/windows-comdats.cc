// Compiled twice, once with -DFIRST. Both objects define what is inline, and the linker must keep one of each.
extern "C" int printf(const char *, ...);

struct Announcer { Announcer() { printf("constructed\n"); } };
inline Announcer announcer;

[[gnu::noinline]] inline int next() { static int count; return ++count; }

template <int N> [[gnu::noinline]] int choose(int n) {
  switch (n) {
    case 0: return next() * N;
    case 1: return next() + N;
    case 2: return next() - N;
    case 3: return next() / N;
    case 4: return next() * 2.5 + 4 * N;
    default: return 0;
  }
}

[[gnu::weak]] const char *twice_weak() { return "weak"; }
const char *overridden();
int other(int), other_next();

#ifdef FIRST
[[gnu::weak]] const char *overridden() { return "weak"; }

int main(int count, char **) {
  int a = next(), b = other_next(), c = choose<10>(count - 1), d = other(count + 3);
  printf("%d %d %d %d %s %s\n", a, b, c, d, overridden(), twice_weak());
}
#else
const char *overridden() { return "strong"; }
int other(int n) { return choose<10>(n); }
int other_next() { return next(); }
#endif
