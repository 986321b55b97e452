// Prefixes, fences, string operations and what talks to the system. Most are there for inline assembly.
import type { Columns, Line, Table } from './row.js';

const EFFECTS: Columns = { traits: ['side-effects', 'load', 'store'] };

export const PREFIXES = {
  lock: 'f0',
  rep: 'f3',
  repe: 'f3',
  repz: 'f3',
  repne: 'f2',
  repnz: 'f2',
  data16: '66',
  rex64: '48',
  addr32: '67',
  ds: '3e',
};

// prettier-ignore
const PLAIN = {
  nop: '90', pause: 'f3 90', hlt: 'f4', cmc: 'f5', clc: 'f8', stc: 'f9', cli: 'fa', sti: 'fb', cld: 'fc', std: 'fd',
  lahf: '9f', sahf: '9e', pushfq: '9c', popfq: '9d', iretq: 'W cf', syscall: '0f 05', cpuid: '0f a2', rdtsc: '0f 31',
  rdtscp: '0f 01 f9', rdpmc: '0f 33', rdmsr: '0f 32', wrmsr: '0f 30', xgetbv: '0f 01 d0',
  lfence: '0f ae e8', mfence: '0f ae f0', sfence: '0f ae f8', xsetbv: '0f 01 d1', swapgs: '0f 01 f8', serialize: '0f 01 e8',
};
const STRINGS = { movs: 0xa4, cmps: 0xa6, stos: 0xaa, lods: 0xac, scas: 0xae };
/** They have only a short form. */
const COUNTING = { loopne: 'e0', loope: 'e1', loop: 'e2', jrcxz: 'e3' };
const SEGMENT_BASES = ['rdfsbase', 'rdgsbase', 'wrfsbase', 'wrgsbase'];
const ACCUMULATORS = { b: '%al', w: '%ax', l: '%eax', q: '%rax' };
const SIZE_PREFIXES = { b: '', w: '66 ', l: '', q: 'W ' };
// prettier-ignore
const ON_MEMORY = {
  prefetchnta: '0f 18 /0', prefetcht0: '0f 18 /1', prefetcht1: '0f 18 /2', prefetcht2: '0f 18 /3', prefetchw: '0f 0d /1',
  clflush: '0f ae /7', ldmxcsr: '0f ae /2', stmxcsr: '0f ae /3', fxsave: '0f ae /0', fxrstor: '0f ae /1',
  cmpxchg8b: '0f c7 /1', cmpxchg16b: 'W 0f c7 /1', nopw: '66 0f 1f /0', nopl: '0f 1f /0',
  clflushopt: '66 0f ae /7', clwb: '66 0f ae /6', xsave: '0f ae /4', xrstor: '0f ae /5', invlpg: '0f 01 /7',
};

export function systemTable(): Table {
  const table: Record<string, Line[]> = { int: [['i8', 'cd iu', EFFECTS]] };
  for (const [stem, encoding] of Object.entries({ ...PREFIXES, ...PLAIN })) table[stem] = [['', encoding, EFFECTS]];
  for (const [stem, encoding] of Object.entries(ON_MEMORY)) table[stem] = [['m', encoding, EFFECTS]];
  for (const [stem, opcode] of Object.entries(COUNTING)) table[stem] = [['rel', `${opcode} cb`, EFFECTS]];
  for (const suffix of ['b', 'w', 'l', 'q'] as const) {
    for (const [stem, lines] of Object.entries(linesOfSize(suffix)))
      table[stem + suffix] = lines.map(([operands, encoding, columns]) => [
        operands,
        encoding,
        { ...EFFECTS, ...columns },
      ]);
  }
  return table;
}

function linesOfSize(suffix: keyof typeof SIZE_PREFIXES): Table {
  const [bits, prefix, accumulator] = [8 << 'bwlq'.indexOf(suffix), SIZE_PREFIXES[suffix], ACCUMULATORS[suffix]];
  const [r, m, rm] = [`r${bits}`, `m${bits}`, `rm${bits}`];
  const code = (opcode: number, escape = ''): string => prefix + escape + (opcode + Number(bits > 8)).toString(16);
  const lines: Record<string, Line[]> = {
    // Each of these writes both operands, which only inline assembly may count on.
    xadd: [[`+${rm} ${r}`, `${code(0xc0, '0f ')} /mr`]],
    xchg: [m, r].map((first) => [`+${first} ${r}`, `${code(0x86)} /mr`]),
    test: [[`${r} ${m}`, `${code(0x84)} /r`]],
  };
  for (const [stem, opcode] of Object.entries(STRINGS)) lines[stem] = [['', code(opcode)]];
  if (bits < 64) {
    lines.in = [
      [`${accumulator} i8`, `${code(0xe4)} iu`],
      [`${accumulator} %dx`, code(0xec)],
    ];
    lines.out = [
      [`i8 ${accumulator}`, `${code(0xe6)} iu`],
      [`%dx ${accumulator}`, code(0xee)],
    ];
  }
  if (bits === 8) return lines;
  lines.rdrand = [[`=${r}`, `${prefix}0f c7 /6`]];
  lines.rdseed = [[`=${r}`, `${prefix}0f c7 /7`]];
  lines.movbe = [
    [`=${r} ${m}`, `${prefix}0f 38 f0 /r`],
    [`=${m} ${r}`, `${prefix}0f 38 f1 /mr`],
  ];
  lines.shld = [[`+${rm} ${r}`, `${prefix}0f a5 /mr`]];
  lines.shrd = [[`+${rm} ${r}`, `${prefix}0f ad /mr`]];
  if (bits === 16) return lines;
  lines.imul = [[`+${r} s32`, `${prefix}6b /rr ib | ${prefix}69 /rr id`]];
  lines.adcx = [[`+${r} ${rm}`, `66 ${prefix}0f 38 f6 /r`]];
  lines.adox = [[`+${r} ${rm}`, `f3 ${prefix}0f 38 f6 /r`]];
  lines.mulx = [[`=${r} ${r} ${rm}`, `vex f2 ${prefix}0f38 f6 /rvm`]];
  SEGMENT_BASES.forEach((stem, digit) => (lines[stem] = [[r, `f3 ${prefix}0f ae /${digit}`]]));
  return lines;
}
