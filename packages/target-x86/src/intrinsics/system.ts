// Intrinsics that no pass could improve on, and which so become inline assembly on fixed registers.
import { type Instr, type Reg, s32, s64 } from '@gisel/core';
import { type Expansion, GroupKind, type Rewriter, buildInlineAssembly } from '@gisel/core/target';
import { calleeSaved } from '../register-usage.js';
import { EFLAGS, R64, RAX, RBP, RCX, RDI, RDX, RSP, XMM, partOf } from '../registers.js';
import type { Intrinsic, Intrinsics } from './intrinsic.js';

/** The registers of the arguments and of the results, in their order, and the others that it writes. */
interface Registers {
  readonly inputs?: readonly Reg[];
  readonly outputs?: readonly Reg[];
  readonly clobbers?: readonly Reg[];
}

const assembly =
  (template: string, { inputs = [], outputs = [], clobbers = [] }: Registers): Expansion =>
  (b, mi) => {
    const holder = (whole: Reg, value: Reg): Reg => partOf(whole, Math.max(32, b.typeOf(value).bits));
    const sources = mi.regs(mi.numDefs + 1);
    const read = inputs.map((reg, i) => b.copy(holder(reg, sources[i]), sources[i]));
    const written = outputs.map((reg, i) => holder(reg, mi.reg(i)));
    const unread = clobbers.filter((reg) => !inputs.includes(reg));
    buildInlineAssembly(b, template, { sideEffects: true, touchesMemory: true }, [
      { kind: GroupKind.Output, operands: [...written, ...inputs.filter((reg) => clobbers.includes(reg))] },
      { kind: GroupKind.Input, operands: read },
      { kind: GroupKind.Clobber, operands: [...unread, EFLAGS] },
    ]);
    const values = written.map((reg, i) => b.copy(mi.type(i) === s64 ? s64 : s32, reg));
    values.forEach((value, i) => (mi.type(i).bits < 32 ? b.trunc(mi.reg(i), value) : b.copy(mi.reg(i), value)));
  };

const routine = (signature: string, template: string, registers: Registers): Intrinsic => ({
  signature,
  sideEffects: true,
  expand: assembly(template, registers),
});

/** An instruction that leaves the halves of a counter in `eax` and `edx`. */
const counter = (signature: string, mnemonic: string, { inputs, outputs = [] }: Registers): Intrinsic =>
  routine(signature, `${mnemonic}\n\tshlq $$32, %rdx\n\torq %rdx, %rax`, {
    inputs,
    outputs: [RAX, ...outputs],
    clobbers: [RDX],
  });

/** Below the stack pointer, a leaf function may have its objects. */
const pastRedZone = (code: string): string => `leaq -128(%rsp), %rsp\n\t${code}\n\tleaq 128(%rsp), %rsp`;

/** The frame pointer then describes the frame, whatever a template does to the stack pointer, and is saved too. */
const withFramePointer = ({ expand, ...rest }: Intrinsic): Intrinsic => ({
  ...rest,
  expand(b, mi) {
    b.fn.frame.frameAddressTaken = true;
    expand?.(b, mi);
  },
});

const R15 = R64[15];

/**
 * The front end has put the frame pointer in the first word of the buffer, and the stack pointer in the third. The
 * fourth keeps `r15`, which may point into the frame too. No other register survives the jump.
 */
const SET_JUMP = `leaq \${:private}resume\${:uid}(%rip), %rax
\tmovq %rax, 8(%rdi)
\tmovq %r15, 24(%rdi)
\txorl %eax, %eax
\tjmp \${:private}resumed\${:uid}
\${:private}resume\${:uid}:
\tendbr64
\tmovl $$1, %eax
\${:private}resumed\${:uid}:`;
const LONG_JUMP = 'movq (%rdi), %rbp\n\tmovq 16(%rdi), %rsp\n\tmovq 24(%rdi), %r15\n\tjmpq *8(%rdi)';

function jumping(signature: string, template: string, registers: Registers): Intrinsic {
  const expand = (b: Rewriter, mi: Instr): void => {
    if (b.fn.module.flags.get('cf-protection-return'))
      throw b.fn.error(mi, '__builtin_setjmp and __builtin_longjmp cannot keep a shadow stack: use setjmp and longjmp');
    b.fn.properties.exposesReturnsTwice ||= mi.numDefs > 0;
    assembly(template, registers)(b, mi);
  };
  return withFramePointer({ signature, sideEffects: true, expand });
}

const saveAll: Expansion = (b, mi) => assembly('', { clobbers: calleeSaved(b.fn).filter((reg) => reg !== RBP) })(b, mi);

/** Where the stack pointer was before the call. */
const canonicalFrameAddress: Expansion = (b, mi) => {
  const start = b.frameIndex(mi.type(0), b.fn.frame.createFixedObject(0, 0, 'mutable'));
  b.ptrAdd(mi.reg(0), start, b.sext(s64, mi.reg(2)));
};

export function systemIntrinsics(): Intrinsics {
  const lost = [...R64.filter((reg) => ![RAX, RSP, RBP, R15].includes(reg)), ...XMM];
  const table: Record<string, Intrinsic> = {
    'eh.sjlj.setjmp': jumping('w=p', SET_JUMP, { inputs: [RDI], outputs: [RAX], clobbers: lost }),
    'eh.sjlj.longjmp': jumping('=p', LONG_JUMP, { inputs: [RDI] }),
    'eh.unwind.init': withFramePointer({ signature: '=', sideEffects: true, expand: saveAll }),
    'eh.dwarf.cfa': { signature: 'p=w', expand: canonicalFrameAddress },
    'x86.rdtsc': counter('d=', 'rdtsc', {}),
    'x86.rdtscp': counter('dw=', 'rdtscp', { outputs: [RCX] }),
    'x86.rdpmc': counter('d=w', 'rdpmc', { inputs: [RCX] }),
    'x86.xgetbv': counter('d=w', 'xgetbv', { inputs: [RCX] }),
    'x86.flags.read.u64': withFramePointer(routine('d=', pastRedZone('pushfq\n\tpopq %rax'), { outputs: [RAX] })),
    'x86.flags.write.u64': withFramePointer(routine('=d', pastRedZone('pushq %rax\n\tpopfq'), { inputs: [RAX] })),
    'x86.clflushopt': routine('=p', 'clflushopt (%rax)', { inputs: [RAX] }),
    'x86.clwb': routine('=p', 'clwb (%rax)', { inputs: [RAX] }),
  };
  for (const [bits, letter, reg] of [
    [16, 'h', '%ax'] as const,
    [32, 'w', '%eax'] as const,
    [64, 'd', '%rax'] as const,
  ]) {
    for (const mnemonic of ['rdrand', 'rdseed']) {
      const template = `xorl %ecx, %ecx\n\t${mnemonic} ${reg}\n\tsetb %cl`;
      table[`x86.${mnemonic}.${bits}`] = routine(`${letter}w=`, template, { outputs: [RAX, RCX] });
    }
    for (const base of bits === 16 ? [] : ['fsbase', 'gsbase']) {
      table[`x86.rd${base}.${bits}`] = routine(`${letter}=`, `rd${base} ${reg}`, { outputs: [RAX] });
      table[`x86.wr${base}.${bits}`] = routine(`=${letter}`, `wr${base} ${reg}`, { inputs: [RAX] });
    }
  }
  return table;
}
