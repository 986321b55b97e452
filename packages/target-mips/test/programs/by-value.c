/* The other side of by-value.ll. */
#include <stdio.h>

struct seven { char bytes[7]; };
struct large { int words[100]; };

void forward_seven(int tag, struct seven value);
void forward_large(struct large value, int tag);
void call_many(void);

void show_seven(int tag, struct seven value) { printf("%d %d %d %d\n", tag, value.bytes[0], value.bytes[2], value.bytes[6]); }
void show_large(struct large value, int tag) { printf("%d %d %d %d\n", value.words[0], value.words[3], value.words[99], tag); }
void show_six(int a, int b, int c, int d, int e, int f) { printf("%d %d %d %d %d %d\n", a, b, c, d, e, f); }

int main(void) {
  forward_seven(7, (struct seven){{1, 2, 3, 4, 5, 6, 7}});
  forward_large((struct large){{[0] = 99, [3] = 100, [99] = 101}}, -5);
  call_many();
  return 0;
}
