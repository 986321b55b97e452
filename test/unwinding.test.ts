// QEMU logs the registers before each instruction, and the linked `.eh_frame` must unwind every frame from there.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import riscv from '../examples/target-riscv/src/index.js';
import { describeWith, mustRun, run, scratchFolder } from './support/tools.js';
import { SAMPLE_NAMES, SAMPLE_RESULT, UnwindChecker, sampleFrames } from './support/unwinding.js';

const PAGE = 4096;
const PROBES = '"probe-stack"="inline-asm"';
const numbered = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

/** What a load or a store of MIPS or RISC-V accesses, and what it stores. */
function loadOrStore(text, valueOf) {
  const [, kind, reg, offset, base] = /^([ls])[wdb]u?\t(\S+), (-?\d+)\((\S+)\)/.exec(text) ?? [];
  return kind ? [valueOf(base) + Number(offset), kind === 's' ? valueOf(reg) : undefined] : [];
}

const LINKING = { stackPointer: 'sp', returnAddress: 'ra', accessOf: loadOrStore };
const MIPS = {
  ...LINKING,
  options: { target: mips, triple: 'mipsel-linux-gnu' },
  qemu: 'qemu-mipsel',
  assembler: [],
  bits: 32,
  calleeSaved: [...numbered('s', 8), 'fp', 'ra'],
  hasDelaySlot: (text) => /^(b|j)/.test(text),
  start: `.globl __start, memcpy
    __start: ${numbered('', 8)
      .map((n) => `li $s${n}, 10${n}`)
      .join('\n')}
    li $a0, 3; la $t9, run; addiu $sp, $sp, -16; jalr $t9; move $a0, $v0; li $v0, 4001; syscall
    memcpy: jr $ra`,
  state: /pc=0x(\w+) HI(.*?)CP0/gs,
  register: /(\w\w) (\w{8})/g,
};
const RISCV = {
  ...LINKING,
  options: { target: riscv, triple: 'riscv64-linux-gnu' },
  qemu: 'qemu-riscv64',
  assembler: ['-mattr=+m,+a,+f,+d', '-target-abi=lp64d'],
  bits: 64,
  calleeSaved: [...numbered('s', 12), 'ra'],
  hasDelaySlot: () => false,
  start: `.globl _start
    _start: ${numbered('', 12)
      .map((n) => `li s${n}, 10${n}`)
      .join('\n')}
    li a0, 3; call run; li a7, 93; ecall`,
  state: /^ pc +(\w+)(.*?x31\S+ +\w+)/gms,
  register: /x\d+\/(\w+) +(\w+)/g,
};
const X86_SAVED = ['rbx', 'rbp', 'r12', 'r13', 'r14', 'r15'];
const X86 = {
  options: { target: x86, triple: 'x86_64-linux-gnu' },
  qemu: 'qemu-x86_64',
  assembler: [],
  bits: 64,
  stackPointer: 'rsp',
  returnAddress: 8,
  redZone: 128,
  calleeSaved: X86_SAVED,
  hasDelaySlot: () => false,
  start: `.globl _start
    _start: ${X86_SAVED.map((reg, n) => `mov $10${n}, %${reg}`).join('\n')}
    mov $3, %edi; call run; mov %eax, %edi; mov $60, %eax; syscall`,
  state: /^(?=RAX.*?RIP=(\w+))(.*?)RIP/gms,
  register: /(R\w+) ?=(\w+)/g,
  accessOf(text, valueOf, next) {
    const [, pushed] = /^pushq\t%(\w+)/.exec(text) ?? [];
    if (pushed || text.startsWith('call')) return [valueOf('rsp') - 8, pushed ? valueOf(pushed) : next];
    const [, offset, base] = /^(?!lea|nop).*?(-?\d*)\(%(\w+)\)/.exec(text) ?? [];
    return base ? [valueOf(base) + Number(offset)] : [];
  },
};

const AARCH64_SAVED = numbered('x', 31).slice(19);
const AARCH64 = {
  options: { target: aarch64, triple: 'aarch64-linux-gnu' },
  qemu: 'qemu-aarch64',
  assembler: [],
  bits: 64,
  stackPointer: 'sp',
  returnAddress: 'x30',
  calleeSaved: AARCH64_SAVED,
  hasDelaySlot: () => false,
  start: `.globl _start
    _start: ${AARCH64_SAVED.map((reg, n) => `mov ${reg}, #10${n}`).join('\n')}
    mov w0, #3; bl run; mov w8, #93; svc #0`,
  state: /^ PC=(\w+)(.*?)PSTATE/gms,
  register: /(X\d+|SP)=(\w+)/g,
  accessOf(text, valueOf) {
    const [, verb, regs, base, offset = 0, writesBack] =
      /^(ld|st)\w+\t(.*), \[(\w+)(?:, #(-?\d+))?](!)?/.exec(text) ?? [];
    const stored = verb === 'st' && regs.startsWith('x') ? regs.split(', ').map(valueOf) : [];
    return verb ? [valueOf(base) + Number(offset), stored[0], stored[1], writesBack && base === 'sp'] : [];
  },
};

const MIPS_NAMES = `zero at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp sp fp ra`;
const RISCV_NAMES = `zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6`;

/** One spelling for what QEMU, the disassembler and the reader of DWARF call a register. */
function nameOf(processor, word) {
  const plain = word.toLowerCase().replace(/_64$|^\$/, '');
  if (processor === AARCH64) return plain === 'wsp' ? 'sp' : plain.replace(/^[wx]0?(?=\d)/, 'x');
  const number = /^x?(\d+)$/.exec(plain)?.[1];
  if (number) return (processor === MIPS ? MIPS_NAMES : RISCV_NAMES).split(' ')[number];
  return processor === MIPS ? ({ s8: 'fp', r0: 'zero' }[plain] ?? plain) : plain;
}

function readProgram(processor, program) {
  const code = mustRun(['llvm-objdump-22', '-d', '-z', '--no-show-raw-insn', '--no-print-imm-hex', program]);
  const texts = new Map([...code.matchAll(/^ +(\w+): +\t(.*)/gm)].map(([, at, text]) => [parseInt(at, 16), text]));
  const names = new Map([...code.matchAll(/^(\w+) <(\w+)>:/gm)].map(([, at, name]) => [parseInt(at, 16), name]));
  const [rules, entries] = [new Map(), new Map()];
  for (const entry of mustRun(['llvm-dwarfdump-22', '--eh-frame', program]).split(' FDE ').slice(1)) {
    const [start, end] = /pc=(\w+)\.\.\.(\w+)/
      .exec(entry)
      .slice(1)
      .map((at) => parseInt(at, 16));
    entries.set(start, names.get(start));
    const rows = [...entry.matchAll(/^ +0x(\w+): CFA=(\w+)([-+]\d+)?(.*)/gm)];
    rows.forEach(([, at, register, offset = 0, rest], i) => {
      const slots = [...rest.matchAll(/(\w+)=\[CFA([-+]\d+)]/g)].map(([, name, at]) => [nameOf(processor, name), +at]);
      const row = { register: nameOf(processor, register), offset: +offset, saved: Object.fromEntries(slots) };
      const limit = i + 1 < rows.length ? parseInt(rows[i + 1][1], 16) : end;
      for (let pc = parseInt(at, 16); pc < limit; pc++) rules.set(pc, row);
    });
  }
  return { texts, rulesAt: (pc) => rules.get(pc), entryAt: (pc) => entries.get(pc) };
}

const TOOLS = [
  'llvm-mc-22',
  'ld.lld-22',
  'llvm-objdump-22',
  'llvm-dwarfdump-22',
  ...[MIPS, RISCV, X86, AARCH64].map(({ qemu }) => qemu),
];

describeWith(TOOLS, 'every instruction can be unwound', () => {
  const folder = scratchFolder();
  const [start, object, program, log] = ['start.o', 'code.o', 'program', 'log'].map((name) => join(folder, name));

  /** Returns the checker, and the low byte of what `run(3)` gives. */
  function follow(processor, { viaAssembly = false, ...options }, text) {
    const pipeline = createPipeline({ ...processor.options, ...options, verify: true });
    const assembler = ['llvm-mc-22', `-triple=${processor.options.triple}`, ...processor.assembler, '-filetype=obj'];
    mustRun([...assembler, '-o', start], { input: processor.start });
    if (viaAssembly) mustRun([...assembler, '-o', object], { input: pipeline.emitAssembly(parseIR(text)) });
    else writeFileSync(object, pipeline.emitObject(parseIR(text)));
    mustRun(['ld.lld-22', '--no-relax', start, object, '-o', program]);
    const stepping = mustRun([processor.qemu, '-h']).includes('-one-insn-per-tb') ? '-one-insn-per-tb' : '-singlestep';
    const { status } = run([processor.qemu, stepping, '-d', 'cpu,nochain', '-D', log, program], { timeout: 5000 });

    const { texts, ...tables } = readProgram(processor, program);
    const checker = new UnwindChecker({ ...processor, ...tables });
    const addresses = [...texts.keys()];
    const following = new Map(addresses.map((pc, i) => [pc, addresses[i + 1]]));
    const step = (pc, registers) => {
      checker.before(pc, registers);
      const sp = registers[processor.stackPointer];
      const valueOf = (name) => registers[nameOf(processor, name)];
      const [address, value, second, isPush] = processor.accessOf(texts.get(pc), valueOf, following.get(pc));
      if (!(Math.abs(address - sp) < 2 ** 20)) return;
      checker.access(address, isPush ? address : sp, value);
      if (second !== undefined) checker.access(address + 8, isPush ? address : sp, second);
    };
    for (const [, at, dump] of readFileSync(log, 'utf8').matchAll(processor.state)) {
      const values = [...dump.matchAll(processor.register)];
      const registers = Object.fromEntries(values.map(([, name, hex]) => [nameOf(processor, name), parseInt(hex, 16)]));
      const pc = parseInt(at, 16);
      step(pc, registers);
      // QEMU runs a delay slot in one step with its branch.
      const text = texts.get(pc);
      if (processor.hasDelaySlot(text)) step(pc + 4, /^.al/.test(text) ? { ...registers, ra: pc + 8 } : registers);
    }
    return { checker, status };
  }

  test.each([
    ['MIPS', { optLevel: 0 }, '', MIPS],
    ['MIPS', { optLevel: 0, relocationModel: 'pic' }, PROBES, MIPS],
    ['MIPS', { optLevel: 2, relocationModel: 'pic' }, '"frame-pointer"="all"', MIPS],
    ['MIPS', { optLevel: 2, viaAssembly: true }, PROBES, MIPS],
    ['RISC-V', { optLevel: 0, viaAssembly: true }, `${PROBES} "stackrealign"`, RISCV],
    ['RISC-V', { optLevel: 2 }, PROBES, RISCV],
    ['x86-64', { optLevel: 0 }, `${PROBES} "frame-pointer"="all"`, X86],
    ['x86-64', { optLevel: 2, viaAssembly: true }, '', X86],
    ['x86-64', { optLevel: 2 }, PROBES, X86],
    ['AArch64', { optLevel: 0, viaAssembly: true }, `${PROBES} "frame-pointer"="all"`, AARCH64],
    ['AArch64', { optLevel: 2 }, PROBES, AARCH64],
  ])('%s, %o %s', (_, options, attributes, processor) => {
    const { checker, status } = follow(processor, options, sampleFrames(processor.bits, PAGE, attributes));
    expect(status).toBe(SAMPLE_RESULT & 0xff);
    expect([...checker.entered]).toEqual(expect.arrayContaining(SAMPLE_NAMES));
    expect(checker.steps).toBeGreaterThan(1000);
    expect(checker.widestGap <= PAGE).toBe(attributes.includes(PROBES));
  });

  test('without the description of epilogues, the checker objects', () => {
    expect(() => follow(MIPS, { optLevel: 0, matchLLVM: true }, sampleFrames(32, PAGE, ''))).toThrow('the CFA is off');
  });

  test.each(['', 'call i32 @leaf(i32 0)'])('a long branch of MIPS borrows the stack: %s', (call) => {
    const text = `
      define i32 @leaf(i32 %n) { ret i32 %n }
      define i32 @run(i32 %three) {
        ${call}
        %skips = icmp eq i32 %three, 3
        br i1 %skips, label %out, label %long, !prof !0
      long:
        call void asm sideeffect ".space 140000", ""()
        br label %out
      out:
        call void asm sideeffect "", ""()
        ret i32 42
      }
      !0 = !{!"branch_weights", i32 1, i32 100}`;
    const { status } = follow(MIPS, { optLevel: 2, relocationModel: 'pic', viaAssembly: true }, text);
    expect(mustRun(['llvm-objdump-22', '-d', program])).toContain('bal');
    expect(status).toBe(42);
  });

  test('a register is put aside within reach of a frame record', () => {
    const each = (line) => numbered('', 40).map(line).join('\n');
    const text = `
      define i64 @run(i64 %three) {
        %near = alloca [5000 x i8]
        %far = alloca i64
        %beyond = alloca [5000 x i8]
        %moving = alloca i8, i64 %three
        ${['near', 'beyond', 'moving'].map((name) => `store volatile i8 0, ptr %${name}`).join('\n')}
        store volatile i64 1, ptr %far
        ${each((n) => `%v${n} = load volatile i64, ptr %far`)}
        %s0 = load volatile i64, ptr %far
        ${each((n) => `store volatile i64 %v${n}, ptr %far\n%s${+n + 1} = add i64 %s${n}, %v${n}`)}
        ret i64 %s40
      }`;
    for (const optLevel of [0, 2]) expect(follow(RISCV, { optLevel, viaAssembly: true }, text).status).toBe(41);
  });

  test('large arguments are probed too', () => {
    const text = `
      define i32 @callee(ptr byval([9000 x i32]) align 4 %copy) #0 { ret i32 42 }
      define i32 @run(i32 %three) #0 {
        %r = call i32 @callee(ptr byval([9000 x i32]) align 4 @source)
        ret i32 %r
      }
      @source = global [9000 x i32] zeroinitializer
      attributes #0 = { ${PROBES} "stack-probe-size"="1024" }`;
    const { checker, status } = follow(MIPS, { optLevel: 2 }, text);
    expect([status, checker.widestGap]).toEqual([42, 1024]);
  });
});
