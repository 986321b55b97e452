// Damaged assembly, at the module's level and inline, for each processor and object format.
import { parseIR } from '@gisel/llvm-ir';
import { once, outcomeOf, pipelineFor, quoted } from './machines.mjs';
import { mutateText } from './mutate.mjs';
import { RandomProgram } from './random-program.mjs';

/** Each line is one piece that assembles by itself, with `|` for its line breaks. */
const pieces = (text) => text.split(/\n\s*/).map((line) => line.replaceAll(' | ', '\n'));

const DIRECTIVES = pieces(String.raw`.byte 1, -2, 'a', 0b11, 017 | .2byte ~3 | .byte 0 | .4byte 1 << 4 + 2 * (3 - 1) / 1
  .ascii "a;b\x41\101\"" | .asciz "" | .byte 0 /* no */
  .float 1.5, -inf | .double 1e3 | .uleb128 300 | .sleb128 -65 | .octa 0x123456789abcdef01
  .p2align 3 | .balign 8, 0xee, 4 | .space 4, 7 | .fill 2, 2, 0x1234 | .zero 4 | .p2alignl 4, 0 | .align 2
  1: .4byte 2f - 1b, . - 1b | 2: .8byte 1b, far + 4
  n = 5 | .set m, n * 2 | .4byte m, later | .equ later, 9 | there = here + 4 | here: .4byte there - here
  .rept 2 | .irp x, 5, 6 | .2byte \x | .endr | .endr | .irpc d, 78 | .2byte \d | .endr
  .if 1 == 2 && 3 | .4byte 1 | .elseif !0 | .ifndef q | .4byte 2 | .endif | .else | .error "no" | .endif
  .macro pair a, b=7, c:vararg | x\@\(): .2byte \a, \b | .ifnb \c | pair \c | .endif | .endm | pair 1, 2, 3 | pair a=4 | .purgem pair
  .globl g | .weak w | .data | g: .8byte w | .comm c, 12, 2 | .lcomm d, 8 | .bss | .skip 8 | .text
  .ident "me" | .file "a.s" | "a b": .extern e | .set alias, "a b"`);

const FRAMES = pieces(
  `.cfi_startproc | .cfi_def_cfa 7, 16 | .4byte 0 | .cfi_offset 6, -16 | .cfi_remember_state | .cfi_escape 0x2e, 8 | .cfi_restore_state | .cfi_endproc`,
);

const ELF =
  pieces(`.section .own,"aw",@progbits | .4byte far - . | .pushsection .s,"aMS",@progbits,1 | .byte 0 | .popsection | .previous
  .section .text.k,"axG",@progbits,k,comdat | .hidden k | .type k, @function | k: .4byte 0 | .size k, . - k | .text
  .section .tbss,"awT",@nobits | .local t | t: .zero 4 | .text | .type i, @gnu_indirect_function | i = t`);

const COFF = pieces(`.section .rdata$k,"dr",discard,k | .globl k | k: .rva k + 4 | .secrel32 k | .secidx k | .text
  .def h | .scl 2 | .type 32 | .endef | h: | .section .drectve,"yni" | .ascii "-export:h" | .text
  p: .seh_proc p | push %rbp | .seh_pushreg %rbp | .seh_stackalloc 200 | .seh_setframe %rbp, 16 | .seh_savexmm %xmm6, 32 | .seh_endprologue | ret | .seh_endproc`);

const MACH_O =
  pieces(`.section __DATA,__own,regular,no_dead_strip | _k: .8byte _k - _l, Lt | .alt_entry _l | _l: Lt: .4byte _far - . | .text
  .zerofill __DATA,__bss,_z,16,3 | .tbss _t, 8, 2 | .private_extern _z | .desc _z, 32 | .weak_definition _z | .subsections_via_symbols
  .cstring | Ls: .asciz "a" | .text | adrp x0, Ls@PAGE | add x0, x0, Ls@PAGEOFF | adrp x1, _far@GOTPAGE | ldr x1, [x1, _far@GOTPAGEOFF] | bl _far`);

const X86 =
  pieces(`3: lock; cmpxchgq %rcx, 8(%rdi,%rsi,4) | jne 3b | jmp 4f | rep movsb | 4: call far | leaq far+4(%rip), %rax
  movl $far, %eax | movabs $0x123456789, %rax | fadd %st(1), %st | movq %fs:0, %rax | jmp *(%rax) | pshufd $27, (%rax), %xmm1
  .intel_syntax noprefix | mov eax, dword ptr [rbx + 4*rcx - 8] | lea rax, [rip + far] | add al, 1 | .att_syntax`);

const AARCH64 =
  pieces(`3: ldaxr w0, [x1] | cbnz w0, 3b | tbz x0, #63, 4f | b.ne 3b | 4: stp x29, x30, [sp, #-16]! | ldr x0, [x1, w2, sxtw #3]
  .arch_extension lse | and x0, x1, #0xff00 | movk x0, #1, lsl #16 | mrs x0, tpidr_el0 | dmb ish | fmov d0, #1.5
  ld1 { v0.4s, v1.4s }, [x0], #32 | ins v0.s[1], w2 | add v0.8h, v1.8h, v2.8h | mov x0, #-5 | add x0, x1, x2, lsr #3`);

const GPU =
  pieces(`3: s_cbranch_scc1 3b | s_branch 4f | s_waitcnt vmcnt(0) lgkmcnt(1) | 4: s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)
  v_mov_b32_dpp v0, v1 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0x3 | v_fma_f32 v0, -abs(v1), 0.5, s2 clamp mul:2
  ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 2) | s_sendmsg sendmsg(MSG_INTERRUPT) | s_add_u32 s0, s0, far@rel32@lo+4`);

const MIPS =
  pieces(`.set push | .set noreorder | .cpload $25 | 3: ll $2, 4($a0) | beqz $2, 3b | jal far | .set pop | li $3, 0x12345678
  .set mips32r2 | lui $2, %hi(far) | addiu $2, $2, %lo(far+4) | ext $2, $3, 4, 8 | add.d $f0, $f2, $f4 | .set mips0 | la $4, far`);

const X86_OPERANDS = [
  ['addl $2, $0; movb ${1:b}, ${3}', '=r,q,ri,*m,0,~{flags}'],
  ['$(movl $1, $0$|mov $0, $1$); .byte ${2:c}; incl $3; x${:uid}:', '=&{ax},r,n,*m,X,~{memory}'],
  ['mov ${0:k}, dword ptr $3; $(nop$|lea $0, [${1:q} + 4*${4:q} - $2]$) # "a"', '=r,r,i,*m,r', 'inteldialect'],
];
const AARCH64_OPERANDS = [['add ${0:w}, ${1:w}, $2; ldr ${4:x}, $3; x${:uid}:', '=&r,r,I,*Q,r,~{x9},~{cc}']];
const MIPS_OPERANDS = [['addiu $0, $1, $2; lw ${4:z}, $3; x${:uid}:', '=&r,{$4},I,*m,r,~{$1},~{memory}']];
const GPU_OPERANDS = [['v_xor_b32 $0, $2, $1\ns_mov_b32 s4, $4\nx${:uid}:', '=&v,v,n,*m,s,~{s4},~{vcc}']];
const AARCH64_ELF = pieces('adrp x0, :got:far | ldr x0, [x0, :got_lo12:far] | add x0, x0, :lo12:far+8 | bl far');

/** The machine, its pieces of assembly, and its templates with their constraints. */
const DIALECTS = [
  [{ triple: 'x86_64-linux-gnu' }, [X86, ELF, FRAMES], X86_OPERANDS],
  [{ triple: 'x86_64-w64-mingw32' }, [X86, COFF], X86_OPERANDS],
  [{ triple: 'aarch64-linux-gnu' }, [AARCH64, AARCH64_ELF, ELF, FRAMES], AARCH64_OPERANDS],
  [{ triple: 'arm64-apple-macosx13.0' }, [AARCH64, MACH_O, FRAMES], AARCH64_OPERANDS],
  [{ triple: 'mipsel-linux-gnu' }, [MIPS, ELF, FRAMES], MIPS_OPERANDS],
  [{ triple: 'amdgcn-amd-amdhsa', cpu: 'gfx900' }, [GPU, ELF], GPU_OPERANDS],
  [{ triple: 'amdgcn-amd-amdhsa', cpu: 'gfx1200' }, [GPU, ELF], GPU_OPERANDS],
].map(([machine, lists, templates]) => ({ machine: { ...machine, optLevel: 0 }, lists, templates }));

/** One of each mnemonic that the compiler prints for a random program, but for those that name its labels. */
function compiledInstructions(machine) {
  const { plain, kernel } = new RandomProgram(1);
  const lines = pipelineFor(machine)
    .emitAssembly(parseIR(machine.cpu ? kernel : plain))
    .match(/(?<=^\t)[a-z](?!.*(?:\bL|\$BB|\$CPI)).*/gm);
  return [...new Map(lines.map((line) => [line.split(/\s/)[0], line])).values()];
}

function sampleAssembly({ machine, lists }, random) {
  const compiled = once(compiledInstructions.name + JSON.stringify(machine), () => compiledInstructions(machine));
  const chosen = Array.from({ length: 2 }, () => random.pick(random.pick([DIRECTIVES, compiled, ...lists])));
  return `${[...new Set(chosen)].join('\n.p2align 2\n')}\n`;
}

const run = ({ data, machine }) => outcomeOf(() => pipelineFor(machine).emitObject(parseIR(data)));

export const ASSEMBLY_KINDS = {
  assembly: {
    make(random) {
      const dialect = random.pick(DIALECTS);
      const text = mutateText(sampleAssembly(dialect, random), random);
      return { data: `module asm ${quoted(text)}\n`, machine: dialect.machine };
    },
    run,
  },
  'inline-assembly': {
    make(random) {
      const dialect = random.pick(DIALECTS);
      const [template, constraints, keyword = ''] = random.pick(dialect.templates);
      const parts = [
        template,
        constraints,
        random.below(3) ? '' : sampleAssembly(dialect, random).replaceAll('$', '$$$$'),
      ];
      const damaged = parts[2] === '' ? random.below(2) : 2;
      parts[damaged] = mutateText(parts[damaged], random);
      const data = `define i32 @f(i32 %x, ptr %p) {
  %y = call i32 asm sideeffect ${keyword} ${quoted(`${parts[0]}\n${parts[2]}`)}, ${quoted(parts[1])}(i32 %x, i32 5, ptr elementtype(i32) %p, i32 9)
  ret i32 %y
}
`;
      return { data, machine: dialect.machine };
    },
    run,
  },
};
