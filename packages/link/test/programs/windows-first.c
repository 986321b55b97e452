// With windows-second.c, this uses most of what a C program can ask of a linker for Windows. It includes no header, so
// that it compiles for Microsoft's triple too.
typedef unsigned long long size_t;
int printf(const char *, ...), puts(const char *), snprintf(char *, size_t, const char *, ...);
int sscanf(const char *, const char *, ...), atexit(void (*)(void));
char *strdup(const char *);
__declspec(dllimport) size_t strlen(const char *);
__declspec(dllimport) void *CreateThread(void *, size_t, unsigned (*)(void *), void *, unsigned, void *);
__declspec(dllimport) unsigned WaitForSingleObject(void *, unsigned);
__declspec(dllimport) void *GetModuleHandleA(const char *);
__declspec(dllimport) void *GetProcAddress(void *, const char *);
__declspec(dllimport) unsigned short RtlCaptureStackBackTrace(unsigned, unsigned, void **, void *);

extern char __ImageBase[];
extern int missing(void) __attribute__((weak));
extern __thread int counter;
extern int elsewhere;
__declspec(dllimport) int bump(void);
int (*address_of_puts(void))(const char *);
int call_back(int (*)(void));

int tentative[2];
char aligned_common __attribute__((aligned(256)));
__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((weak)) int kept(void) { return 3; }
__declspec(selectany) int either = 8;
__attribute__((section("list$c"))) const int last = 3;
__attribute__((section("list$a"))) const int first = 1;
static __thread double own = 2.5;
const char *const words[] = {"moved", "with"};

__attribute__((constructor(200))) static void later(void) { puts("constructor 200"); }
__attribute__((constructor)) static void latest(void) { puts("constructor"); }
__attribute__((destructor)) static void destroy(void) { puts("destructor"); }
static void leave(void) { puts("atexit"); }
__declspec(dllexport) int offered(void) { return 11; }
__declspec(dllexport) int also_offered = 12;

static unsigned work(void *unused) {
  own += bump();
  printf("thread %d %.1f\n", counter, own);
  return 0;
}

// It is listed before what follows it, and placed after.
__attribute__((section(".text$z"), noinline)) static int frames(void) {
  void *found[16];
  return RtlCaptureStackBackTrace(0, 16, found, 0) + 100;
}

__attribute__((noinline)) static int large_frame(int index) {
  volatile char bytes[3000000];
  bytes[index] = 6;
  return bytes[index];
}

int main(int argc, char **argv) {
  char text[6];
  int number;
  atexit(leave);
  counter += 100;
  WaitForSingleObject(CreateThread(0, 0, work, 0, 0, 0), -1);
  printf("main %d %.1f, %d %s\n", counter, own, argc, argv[argc - 1]);
  printf("weak %d %d %d, common %d %d\n", missing ? missing() : -1, replaced(), kept(), tentative[1], (int)((size_t)&aligned_common % 256));
  const int *volatile list = &first;
  printf("list %d%d%d, either %d, %d\n", list[0], list[1], list[2], either, elsewhere);
  printf("same %d, length %zu, %s\n", address_of_puts() == puts, strlen(strdup(argv[1])), words[argc - 2]);
  printf("%d %s, ", snprintf(text, sizeof text, "%e", 1.5), text);
  printf("%d ", sscanf("-42", "%d", &number));
  printf("%d\n", number);
  void *self = GetModuleHandleA(0);
  printf("base %d, exports %d %d\n", self == __ImageBase, ((int (*)(void))GetProcAddress(self, "offered"))(), *(int *)GetProcAddress(self, "also_offered"));
  int direct = frames();
  printf("frames %d, large %d\n", call_back(frames) - direct, large_frame(argc));
  return 7;
}
