// For a debugger to stop in, at each line that is marked.
struct point { int x, y; };
struct big { long first; double rest[8]; };
enum colour { RED = -1, GREEN = 5 };
typedef struct shape {
  struct point corners[2];
  enum colour colour;
  unsigned filled : 1;
  int depth : 5;
  union { const char *name; void *other; };
  struct shape *next;
  int (*measure)(const struct shape *, int);
} shape;

static short table[2][3] = {{1, 2, 3}, {4, 5, 6}};
_Thread_local int per_thread = 77;
volatile int sink;

static inline __attribute__((always_inline)) int doubled(int half) {
  int whole = half * 2;
  sink = whole; // in doubled
  return whole;
}

__attribute__((noinline)) static int area(const shape *of, int scale) {
  static int calls = 10;
  struct point size = {of->corners[1].x - of->corners[0].x, of->corners[1].y - of->corners[0].y};
  int result = size.x * size.y;
  calls++;
  {
    double result = 2.5;
    sink = result; // in block
  }
  sink = calls; // in area
  return doubled(result * scale); // calls doubled
}

__attribute__((noinline)) int unusual(struct big copy, int count, ...) {
  _Alignas(128) int aligned = 31;
  int row[count];
  for (int i = 0; i < count; i++) row[i] = i * i;
  sink = aligned; // in unusual
  return row[1] + copy.first;
}

int main(void) {
  shape box = {{{1, 2}, {4, 6}}, RED, 1, -7, {"box"}, 0, area};
  struct big big = {9, {0.5, 1.5}};
  int total = area(&box, table[0][1]); // calls area
  return total + unusual(big, 4) + per_thread != 135;
}
