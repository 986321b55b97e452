#include <stdio.h>

__thread int counter = 5;
__thread char zeros[100];
int tentative[64];
__attribute__((section("numbers"), used)) static const int four = 4;

int replaced(void) { return 2; }
int bump(void) { return ++counter; }
int (*address_of_puts(void))(const char *) { return puts; }

__attribute__((constructor(101))) static void first(void) {
  tentative[1] = tentative[63] = 9;
  puts("constructor 101");
}
