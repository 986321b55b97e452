/* Runs windows-frames.c one instruction at a time. From each, the system's unwinder must get back to `run` with the
   registers that the convention preserves. The innermost call also prints a backtrace. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

int outermost(int), both(int), realigned(int), dynamic(int), huge(int), probed(int), medium(int), all_registers(int), early_exit(int), smallest(int);
#define TRAP_FLAG 0x100
static CONTEXT entry;
static int steps, faults, is_over;
static void *trace[16];

void use(void *_) {}

int innermost(int n) {
  if (is_over) RtlCaptureStackBackTrace(1, 16, trace, 0);
  return n;
}

static void unwind(CONTEXT *context) {
  DWORD64 base, frame;
  void *data;
  PRUNTIME_FUNCTION function = RtlLookupFunctionEntry(context->Rip, &base, 0);
  if (function) RtlVirtualUnwind(0, base, context->Rip, function, context, &data, &frame, 0);
  else context->Rip = *(DWORD64 *)context->Rsp, context->Rsp += 8;
}

static int preserves(const CONTEXT *a, const CONTEXT *b) {
  return a->Rip == b->Rip && a->Rbx == b->Rbx && !memcmp(&a->Rsp, &b->Rsp, 4 * 8) && !memcmp(&a->R12, &b->R12, 4 * 8) &&
         !memcmp(&a->Xmm6, &b->Xmm6, 10 * 16);
}

static LONG WINAPI on_step(EXCEPTION_POINTERS *exception) {
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) return EXCEPTION_CONTINUE_SEARCH;
  CONTEXT context = *exception->ContextRecord;
  if (context.Rip == (DWORD64)outermost) unwind((entry = context, &entry));
  if (context.Rip == entry.Rip) return is_over = 1, EXCEPTION_CONTINUE_EXECUTION;
  exception->ContextRecord->EFlags |= TRAP_FLAG;
  if (!entry.Rip) return EXCEPTION_CONTINUE_EXECUTION;
  steps++;
  while (context.Rsp < entry.Rsp) unwind(&context);
  if (!preserves(&context, &entry) && faults++ < 5) printf("lost at %llx\n", exception->ContextRecord->Rip);
  return EXCEPTION_CONTINUE_EXECUTION;
}

__attribute__((noinline)) static int run(void) {
  __asm__ volatile("movl $1, %%ebx; movl $2, %%esi; pcmpeqd %%xmm6, %%xmm6; pcmpeqd %%xmm15, %%xmm15" ::: "rbx", "rsi", "xmm6", "xmm15");
  __asm__ volatile("pushfq; orq %0, (%%rsp); popfq" ::"i"(TRAP_FLAG));
  return outermost(2) + 1;
}

int main(void) {
  AddVectoredExceptionHandler(1, on_step);
  int result = run();
  printf("result %d, %d faults in %d steps\n", result, faults, steps);
  outermost(2);
  void *expected[] = {smallest, early_exit, all_registers, medium, probed, huge, dynamic, realigned, both, outermost, main};
  for (int i = 0; i < 11; i++) {
    DWORD64 base;
    PRUNTIME_FUNCTION function = RtlLookupFunctionEntry((DWORD64)trace[i], &base, 0);
    putchar(function && base + function->BeginAddress == (DWORD64)expected[i] ? '+' : '-');
  }
}
