/* Runs each pair of functions on every pair of edge values, and prints the names of those that leave different memory.
   It needs no C library, so it links with code for any revision and FPU. */
typedef unsigned long long u64;
struct pair { const char *name; void (*ours)(u64 *), (*reference)(u64 *); };
extern const struct pair pairs[];

/* Each word is telling as an integer and as a float, and so is the whole as a double. */
static const u64 values[] = {
    0x0000000000000000, 0x0000000100000001, 0xffffffffffffffff, 0x8000000080000000, 0x7fffffff7fffffff,
    0x8000000000000000, 0x3ff000003f800000, 0xc0490fdbc0490fdb, 0x7ff000007f800000, 0x0000800000007fff,
    0x41dfffff4effffff, 0x0000001f00000007,
};
enum { COUNT = sizeof values / sizeof *values, SLOTS = 6 };

enum { EXIT = 4001, WRITE = 4004 };
void system_call(int a, const void *b, int c, int number);

static void print(const char *text) {
  for (; *text; text++) system_call(1, text, 1, WRITE);
}

static int agree(const struct pair *pair, u64 a, u64 b) {
  static _Alignas(16) u64 ours[SLOTS], reference[SLOTS];
  for (int i = 0; i < SLOTS; i++) ours[i] = reference[i] = i == 0 ? a : i == 1 ? b : 0x0102030405060708 * i;
  pair->ours(ours);
  pair->reference(reference);
  for (int i = 0; i < SLOTS; i++)
    if (ours[i] != reference[i]) return 0;
  return 1;
}

void __start(void) {
  for (const struct pair *pair = pairs; pair->name; pair++) {
    int same = 1;
    for (int i = 0; i < COUNT * COUNT; i++) same &= agree(pair, values[i / COUNT], values[i % COUNT]);
    if (!same) print(pair->name), print("\n");
  }
  print("done\n");
  system_call(0, 0, 0, EXIT);
}
