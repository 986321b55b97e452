/* Every kind of global, and what the linker and start-up code must do with it. */
#include <stdio.h>

extern int absent __attribute__((weak));
extern void absent_function(void) __attribute__((weak));
__attribute__((weak)) int overridable = 3;
__attribute__((common)) int tentative[4];
__attribute__((visibility("hidden"))) int hidden = 9;
static int table[70000] = {[0] = 1, [20000] = 2, [69999] = 3};
static char zeros[1 << 20];
int *const far_entry = &table[20000];
const char *const words[] = {"alpha", "quote\" and \\ and \n", "\xc3\xa9" + 1};
__attribute__((aligned(256))) short aligned = 5;
struct __attribute__((packed)) { char c; long long l; int *p; } packed = {1, 0x0102030405060708, &hidden};

int aliased[3] = {4, 5, 6};
extern int other_name[3] __attribute__((alias("aliased")));
int twice(int x) { return 2 * x; }
int doubled(int) __attribute__((weak, alias("twice")));

__attribute__((section("entries"), used)) static int first_entry = 10;
__attribute__((section("entries"), used)) static int second_entry = 20;
extern int __start_entries[], __stop_entries[];
__attribute__((section(".text.elsewhere"), noinline)) int elsewhere(int x) { return x + hidden; }

__thread int tls_exported = 7;
static __thread long long tls_local;
__attribute__((tls_model("initial-exec"))) __thread char tls_initial[3] = "ab";
__attribute__((tls_model("local-exec"))) static __thread double tls_exec = 1.5;

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor)) static void last(void) { puts("last"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void after(void) { puts("after"); }

int main(int argc, char **argv) {
  printf("%d %d %d\n", &absent == 0, absent_function == 0, overridable);
  tentative[argc] = zeros[argc + 1000000] + table[69998 + argc] + *far_entry;
  table[argc] = 1;
  printf("%d %d %s %s %x\n", tentative[1], table[20000], words[argc - 1], words[argc], words[argc + 1][0] & 0xff);
  short *volatile where = &aligned;
  printf("%d %llx %d\n", (int)((long)where % 256), packed.l, *packed.p);
  other_name[argc] = doubled(21);
  printf("%d %d\n", ((volatile int *)aliased)[1], elsewhere(argc));
  int sum = 0;
  for (int *entry = __start_entries; entry < __stop_entries; entry++) sum += *entry;
  tls_local += 1LL << (32 + argc);
  tls_exec *= argc + 1;
  printf("%d %d %llx %s %g\n", sum, tls_exported++, tls_local, tls_initial, tls_exec);
  return 0;
}
