// Runs a Mach-O executable for arm64 on AArch64 Linux, in place of dyld. It maps the segments, applies chained fixups,
// serves the descriptors of thread-local variables, and calls the initialisers and main. Imports come from glibc and libstdc++.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef uint32_t u32;
typedef uint64_t u64;

struct header { u32 magic, cpu, subtype, type, commands, commands_size, flags, reserved; };
struct command { u32 kind, size; };
struct section { char name[16], segment[16]; u64 address, size; u32 offset, align, relocations[2], flags, reserved[3]; };
struct segment { struct command c; char name[16]; u64 address, size, offset, file_size; u32 most, access, count, flags; struct section sections[]; };
struct symbol_table { struct command c; u32 symbols, count, strings, strings_size; };
struct symbol { u32 name; uint8_t type, section; uint16_t description; u64 value; };
struct data_command { struct command c; u32 offset, size; };
struct fixups { u32 version, starts, imports, names, count, import_format, name_format; };
struct chain_starts { u32 size; uint16_t page_size, format; u64 offset; u32 largest; uint16_t count, pages[]; };
struct descriptor { void *get; u64 key, offset; };

enum { SYMBOLS = 0x2, SEGMENT = 0x19, MAIN = 0x80000028, FIXUPS = 0x80000034 };
enum { THREAD_DATA = 0x11, THREAD_ZEROS = 0x12, INITIALIZER_OFFSETS = 0x16, PAGE = 0x4000 };

static char *file, *image, *thread_image;
static u64 base, thread_size;

#define FAIL(...) (fprintf(stderr, "loader: " __VA_ARGS__), exit(99))
#define EACH(type, x, wanted) \
  for (type *x = (type *)(file + sizeof(struct header)); (char *)x < file + sizeof(struct header) + ((struct header *)file)->commands_size; \
       x = (type *)((char *)x + x->c.size)) if (x->c.kind == wanted)
#define EACH_SECTION(s) EACH(struct segment, in, SEGMENT) for (struct section *s = in->sections; s < in->sections + in->count; s++)

static char *loaded(u64 address) { return image + (address - base); }

// What libSystem has, where glibc's differs

__attribute__((used)) static char *thread_address(struct descriptor *variable) {
  static __thread char *block;
  if (!block) block = memcpy(aligned_alloc(PAGE, thread_size), thread_image, thread_size);
  return block + variable->offset;
}

// It may change only x0, x16, x17 and the flags, and makes sure to change those.
void tlv_get(void);
__asm__(".globl tlv_get\n tlv_get: stp x29, x30, [sp, -16]!\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,18\n str x\\n, [sp, -16]!\n .endr\n"
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n str q\\n, [sp, -16]!\n .endr\n"
        "bl thread_address\n"
        ".irp n, 31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0\n ldr q\\n, [sp], 16\n .endr\n"
        ".irp n, 18,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1\n ldr x\\n, [sp], 16\n .endr\n"
        "mov x16, -1\n mov x17, -1\n cmp x0, x16\n ldp x29, x30, [sp], 16\n ret");

// Unnamed arguments are all on the stack, so they make a va_list of glibc's that has no registers left.
#define LIST(stack) (va_list){stack}
#define VARIADIC(name, list, ...) \
  __attribute__((used)) static int darwin_v##name __VA_ARGS__ \
  void darwin_##name(void); \
  __asm__(".globl darwin_" #name "\n darwin_" #name ": mov " list ", sp\n b darwin_v" #name);
VARIADIC(printf, "x1", (char *format, void *stack) { return vprintf(format, LIST(stack)); })
VARIADIC(fprintf, "x2", (FILE *to, char *format, void *stack) { return vfprintf(to, format, LIST(stack)); })
VARIADIC(sprintf, "x2", (char *to, char *format, void *stack) { return vsprintf(to, format, LIST(stack)); })
VARIADIC(snprintf, "x3", (char *to, size_t size, char *format, void *stack) { return vsnprintf(to, size, format, LIST(stack)); })

static void memset_pattern16(char *to, char *pattern, size_t size) { for (size_t i = 0; i < size; i++) to[i] = pattern[i % 16]; }

int __cxa_thread_atexit_impl(void *, void *, void *);
static void tlv_atexit(void *destructor, void *object) { __cxa_thread_atexit_impl(destructor, object, &base); }

static void *from_system(const char *name) {
#define PRINTER(name) {#name, darwin_##name}, {"v" #name, darwin_v##name}
  const struct { char *name; void *address; } own[] = {
    PRINTER(printf), PRINTER(fprintf), PRINTER(sprintf), PRINTER(snprintf), {"_tlv_bootstrap", tlv_get}, {"_tlv_atexit", tlv_atexit},
    {"memset_pattern16", memset_pattern16}, {"__exp10", dlsym(RTLD_DEFAULT, "exp10")}, {"__exp10f", dlsym(RTLD_DEFAULT, "exp10f")},
  };
  for (size_t i = 0; i < sizeof own / sizeof *own; i++) if (!strcmp(name, own[i].name)) return own[i].address;
  return dlsym(RTLD_DEFAULT, name);
}

// Loading

// The image imports its own weak definitions, as another image might have them too.
static char *resolve(const char *name, int is_weak) {
  EACH(struct symbol_table, table, SYMBOLS) {
    struct symbol *symbols = (struct symbol *)(file + table->symbols);
    for (u32 i = 0; i < table->count; i++)
      if (symbols[i].type == 0xf && !strcmp(file + table->strings + symbols[i].name, name)) return loaded(symbols[i].value);
  }
  char *address = name[0] == '_' ? from_system(name + 1) : 0;
  if (!address && !is_weak) FAIL("nothing defines %s\n", name);
  return address;
}

// An entry has 8 bits for its library, one that says that it is weak, and the place of its name.
static char *import(struct fixups *fixups, u32 index) {
  char *start = (char *)fixups, *names = start + fixups->names;
  u32 *entry = (u32 *)(start + fixups->imports) + index * fixups->import_format;
  if (fixups->import_format > 2) FAIL("imports with 64-bit addends\n");
  return resolve(names + (*entry >> 9), *entry >> 8 & 1) + (fixups->import_format == 2 ? (int)entry[1] : 0);
}

// The top bit of each link says whether to bind or to rebase, and the twelve below it how far off the next is.
static void follow_chain(struct fixups *fixups, char *place, int is_from_base) {
  for (u64 link, step = 1; step; place += 4 * step) {
    link = *(u64 *)place;
    step = link >> 51 & 0xfff;
    if (link >> 63) *(char **)place = import(fixups, link & 0xffffff) + (link >> 24 & 0xff);
    else *(char **)place = loaded((link & 0xfffffffff) + (is_from_base ? base : 0)) + (link >> 36 << 56);
  }
}

static void apply_fixups(struct fixups *fixups) {
  u32 *segments = (u32 *)((char *)fixups + fixups->starts);
  for (u32 i = 1; i <= segments[0]; i++) {
    struct chain_starts *starts = (struct chain_starts *)((char *)segments + segments[i]);
    for (u32 page = 0; segments[i] && page < starts->count; page++) {
      if (starts->pages[page] == 0xffff) continue;
      follow_chain(fixups, image + starts->offset + page * starts->page_size + starts->pages[page], starts->format == 6);
    }
  }
}

static void map_segments(void) {
  u64 end = 0;
  EACH(struct segment, segment, SEGMENT) {
    if (!strcmp(segment->name, "__TEXT")) base = segment->address;
    end = segment->address + segment->size;
  }
  char *room = mmap(0, end - base + 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  image = room + (-(u64)room & (PAGE - 1));
  EACH(struct segment, segment, SEGMENT) if (segment->access) memcpy(loaded(segment->address), file + segment->offset, segment->file_size);
}

void __register_frame(void *);

int main(int argc, char **argv) {
  FILE *input = argc > 1 ? fopen(argv[1], "rb") : 0;
  if (!input) FAIL("give it an executable\n");
  fseek(input, 0, SEEK_END);
  file = mmap(0, ftell(input), PROT_READ, MAP_PRIVATE, fileno(input), 0);
  if (((struct header *)file)->magic != 0xfeedfacf) FAIL("this is no Mach-O file\n");

  map_segments();
  EACH(struct data_command, command, FIXUPS) apply_fixups((struct fixups *)(file + command->offset));
  EACH(struct segment, segment, SEGMENT) if (segment->access) mprotect(loaded(segment->address), segment->size, segment->access);
  EACH_SECTION(section) {
    if ((section->flags & 0xff) != THREAD_DATA && (section->flags & 0xff) != THREAD_ZEROS) continue;
    if (!thread_image) thread_image = loaded(section->address);
    thread_size = loaded(section->address + section->size) - thread_image;
  }
  // The padding after it ends the table.
  EACH_SECTION(section) if (!strcmp(section->name, "__eh_frame")) __register_frame(loaded(section->address));
  EACH_SECTION(section) if ((section->flags & 0xff) == INITIALIZER_OFFSETS) {
    for (u64 i = 0; i < section->size / 4; i++) ((void (*)(void))(image + ((u32 *)loaded(section->address))[i]))();
  }
  EACH(struct data_command, entry, MAIN) exit(((int (*)(int, char **))(image + entry->offset))(argc - 1, argv + 1));
  FAIL("it has no entry point\n");
}
