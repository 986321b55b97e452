// What two C++ files share, so that each has its own copy of every function, table and variable here.
extern "C" int printf(const char *, ...);
typedef __SIZE_TYPE__ size_t;
inline void *operator new(size_t, void *place) noexcept { return place; }

#define OPAQUE __attribute__((noinline))

OPAQUE inline int nextId() {
  static int last = printf("first id\n");
  return ++last;
}

inline int sharedId = nextId();
inline thread_local int perThread = nextId();

struct Noisy {
  const char *name;
  explicit Noisy(const char *name) : name(name) { printf("+%s\n", name); }
  Noisy(const Noisy &other) : name(other.name + 1) {}
  ~Noisy() { printf("-%s\n", name); }
};

template <class T> struct Registry {
  static Noisy entry;
  static constexpr T table[3] = {1, 2, 3};
};
template <class T> Noisy Registry<T>::entry("registry");

// Its jump table must be dropped with the copy that the linker drops.
template <class T> OPAQUE T apply(int operation, T a, T b) {
  switch (operation) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a / b;
    case 4: return -a;
    case 5: return a < b ? a : b;
    default: return 7;
  }
}

struct Named {
  int id = nextId();
  virtual ~Named() { printf("gone %d\n", id); }
  virtual const char *name() const = 0;
};

struct Sized : virtual Named {
  double scale = 1.5;
  virtual double area(double extra, long long times) const { return scale + extra * times; }
  virtual Sized *self() { return this; }
  virtual Noisy label(Noisy prefix) const { return prefix; }
};

struct Coloured : virtual Named {
  int colour = 0xf80;
  virtual int paint(int coats) { return colour * coats; }
};

// Sized comes second, so its functions are reached through thunks.
struct Square : Coloured, Sized {
  int side;
  explicit Square(int side) : side(side) {}
  const char *name() const override { return "square"; }
  double area(double extra, long long times) const override { return side * side + Sized::area(extra, times); }
  Square *self() override { return this; }
  Noisy label(Noisy) const override { return Noisy(name()); }
};

Sized *makeSquare(int side);
int (*addressOfNextId())();
void describe(Sized &shape, double (Sized::*measure)(double, long long) const);
