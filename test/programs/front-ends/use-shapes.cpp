// The other half: static initialisers, guards, virtual calls, thunks, templates and lambdas.
#include "shapes.h"

namespace {
Noisy global("global");
struct Pair { long long whole; float part; };

template <class F, class... T> OPAQUE auto fold(F f, T... values) { return (f(values) + ...); }
OPAQUE Pair split(double x) { return {(long long)x, float(x - (long long)x)}; }
}

int main(int argc, char **) {
  Sized *made = makeSquare(argc + 2);
  alignas(Square) char room[sizeof(Square)];
  Sized *volatile placed = new (room) Square(5);
  describe(*made, &Sized::area);
  describe(*placed->self(), &Sized::area);
  printf("%s\n", made->label(Noisy("prefix")).name);
  printf("%d %d %d %s\n", addressOfNextId() == nextId, sharedId, perThread, Registry<int>::entry.name);
  for (int i = 0; i < 7; i++) printf("%d %g %d\n", apply(i, 20, 3), apply(i, 2.5, 0.5), Registry<short>::table[i % 3]);
  auto [whole, part] = split(fold([&](auto x) { return x * argc; }, 1, 2.25f, 1LL << 8, 'a'));
  printf("%lld %g\n", whole, part);
  placed->~Sized();
  delete made;
}
