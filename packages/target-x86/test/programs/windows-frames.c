/* Frames of each shape, for windows-unwinder.c to walk. Each passes `n` on to the next. */
int innermost(int);
void use(void *);
#define FRAME __attribute__((noinline, disable_tail_calls)) int
#define CLOBBER(...) __asm__ volatile("xorl %%ebx, %%ebx; xorl %%esi, %%esi; xorps %%xmm6, %%xmm6; xorps %%xmm15, %%xmm15" ::: "rbx", "rsi", "xmm6", "xmm15", __VA_ARGS__)

FRAME leaf(int n) { CLOBBER("rdi"); return n + 1; }
FRAME smallest(int n) { return innermost(leaf(n)); }
FRAME early_exit(int n) { return n < 0 ? 0 : smallest(n) + n; }
FRAME all_registers(int n) { CLOBBER("rdi", "r12", "r13", "r14", "r15", "xmm7", "xmm11"); return early_exit(n) + early_exit(-n); }
FRAME medium(int n) { char bytes[200]; use(bytes); CLOBBER("rdi"); return all_registers(n); }
FRAME probed(int n) { char bytes[9000]; use(bytes); return medium(n); }
FRAME huge(int n) { char bytes[1100000]; use(bytes); CLOBBER("rdi"); return probed(n); }
FRAME dynamic(int n) { char bytes[n * 5000]; use(bytes); CLOBBER("r12"); return huge(n); }
FRAME realigned(int n) { _Alignas(128) char bytes[10]; use(bytes); CLOBBER("r13"); return dynamic(n); }
FRAME both(int n) { _Alignas(128) char bytes[10]; char more[n]; use(bytes); use(more); CLOBBER("r14"); return realigned(n); }
FRAME outermost(int n) { return both(n); }
