// It is compiled twice, so that each inline function and its static variable come in two copies.
#include <cstdio>
#include <stdexcept>
#include <string>

inline int next() {
  static int count;
  return ++count;
}

struct Noisy {
  ~Noisy() { std::printf("unwound %d\n", next()); }
};

void fail();

#ifdef MAIN
int main() try {
  Noisy noisy;
  fail();
} catch (const std::exception &error) {
  std::printf("caught %s\n", error.what());
}
#else
void fail() {
  Noisy noisy;
  throw std::runtime_error("error " + std::to_string(next()));
}
#endif
