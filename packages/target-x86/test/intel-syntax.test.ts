// Assembly in Intel's syntax must mean what it does to llvm-mc.
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { Toolchain } from '../../../test/support/programs.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const LINES = `mov eax, 1; mov rax, 0x123456789; MOV R8B, 255; mov qword ptr [rdi], -1; mov byte ptr [rdi + 3], 7
  mov word ptr [rsi + 2*rcx - 6], ax; mov rax, qword ptr fs:[0x28]; mov ecx, 8[rsp]; mov ecx, [rbx][rsi*4]; mov eax, [8*rdx]
  mov eax, [-4 + rbp]; mov eax, dword ptr [rip + data]; mov edx, offset data; lea rax, [rip + data + 8]; lea eax, [rax + rbx]
  lea rcx, [rip + 2f]; add dword ptr [rax], 1000; sub rsp, 2*(3+5); imul eax, dword ptr [rdi], 10; mul qword ptr [rsi]
  neg byte ptr [rax]; shl word ptr [rax], cl; sal dword ptr [rax], 3; shld rax, rdx, 4; bt dword ptr [rax], 3
  movzx eax, byte ptr [rdi]; movzx rax, word ptr [rdi]; movsx ax, byte ptr [rdi]; movsx rax, cx; movsxd rax, dword ptr [rdi]
  movsxd rax, ecx; cmove eax, dword ptr [rdi]; cmovl rax, rcx; sete byte ptr [rdi]; setb al; xchg qword ptr [rdi], rbx
  lock xadd dword ptr [rdi], eax; lock cmpxchg16b xmmword ptr [rdi]; lock inc qword ptr [rdi]; rep movsb; rep stosd; movsd
  push qword ptr [rax]; push 5; pop rbx; call rax; call qword ptr [rax + 8]; call data; jmp rcx; 2: jne 2b; ret 8; cqo; cdqe
  cpuid; syscall; in al, dx; out 0x80, al; crc32 eax, byte ptr [rdi]; prefetcht0 byte ptr [rdi]; ldmxcsr dword ptr [rsp]
  movq xmm0, qword ptr [rdi]; movd eax, xmm1; movsd qword ptr [rdi], xmm2; pshufd xmm0, xmmword ptr [rdi], 27
  cvtsi2sd xmm0, qword ptr [rdi]; cvtsi2ss xmm0, dword ptr [rdi]; cvttsd2si rax, qword ptr [rdi]; fld dword ptr [rdi]
  fld qword ptr [rdi]; fstp tbyte ptr [rdi]; fild word ptr [rdi]; fistp qword ptr [rdi]; fsub qword ptr [rdi]; fnstcw word ptr [rsp]
  fsub st, st(1); fsubp st(1), st; fdivrp st(1), st; fxch st(1)`
  .split(/[;\n]/)
  .map((line) => line.trim());

describeWith(['llvm-mc-22', 'llvm-objdump-22'], "Intel's syntax", () => {
  const tools = new Toolchain();
  const pipeline = createPipeline({ target: x86 });
  const listing = (object: string) =>
    mustRun(['llvm-objdump-22', '-dr', '--no-show-raw-insn', '--no-leading-addr', object])
      .split('\n')
      .filter((line) => /^\s/.test(line))
      .map((line) => line.replace(/<.*>/, ''));
  const byPeer = (text: string) => listing(tools.make('.o', ['llvm-mc-22', '-triple=x86_64', '-filetype=obj'], text));
  const whole = ['.intel_syntax noprefix', ...LINES, '.att_syntax', 'ret'];

  test('after a directive', () => {
    const module = parseIR(`module asm "${whole.join('\\0A')}"`);
    expect(listing(tools.save(pipeline.emitObject(module)))).toEqual(byPeer(whole.join('\n')));
  });

  test('in a template', () => {
    const module = parseIR(`define void @f() naked nounwind {
      call void asm inteldialect "${LINES.join('\\0A')}", ""()
      ret void
    }`);
    expect(byPeer(pipeline.emitAssembly(module))).toEqual(byPeer(whole.join('\n')));
  });
});
