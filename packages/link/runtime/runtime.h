// What the objects of the Windows runtime use of the C runtime. They need no other header.
typedef unsigned long long size_t;
typedef unsigned short wchar_t;
typedef void (*Function)(void);

int atexit(Function);
_Noreturn void abort(void);
_Noreturn void exit(int);
void *calloc(size_t, size_t);
void *malloc(size_t);
void *memcpy(void *, const void *, size_t);
void free(void *);

// The linker sorts the parts of a section by what follows the dollar sign.
#define IN(name) __attribute__((section(name), used))
