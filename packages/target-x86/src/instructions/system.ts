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
};

// prettier-ignore
const PLAIN = {
  nop: '90', pause: 'f3 90', hlt: 'f4', cmc: 'f5', clc: 'f8', stc: 'f9', cli: 'fa', sti: 'fb', cld: 'fc', std: 'fd',
  lahf: '9f', sahf: '9e', pushfq: '9c', popfq: '9d', iretq: 'W cf', syscall: '0f 05', cpuid: '0f a2', rdtsc: '0f 31',
  rdtscp: '0f 01 f9', rdpmc: '0f 33', rdmsr: '0f 32', wrmsr: '0f 30', xgetbv: '0f 01 d0',
  lfence: '0f ae e8', mfence: '0f ae f0', sfence: '0f ae f8',
};
const STRINGS = { movs: 0xa4, cmps: 0xa6, stos: 0xaa, lods: 0xac, scas: 0xae };
const SIZE_PREFIXES = { b: '', w: '66 ', l: '', q: 'W ' };
// prettier-ignore
const ON_MEMORY = {
  prefetchnta: '0f 18 /0', prefetcht0: '0f 18 /1', prefetcht1: '0f 18 /2', prefetcht2: '0f 18 /3', prefetchw: '0f 0d /1',
  clflush: '0f ae /7', ldmxcsr: '0f ae /2', stmxcsr: '0f ae /3', fxsave: '0f ae /0', fxrstor: '0f ae /1',
  cmpxchg8b: '0f c7 /1', cmpxchg16b: 'W 0f c7 /1', nopw: '66 0f 1f /0', nopl: '0f 1f /0',
};

export function systemTable(): Table {
  const table: Record<string, Line[]> = { int: [['i8', 'cd iu', EFFECTS]] };
  for (const [stem, encoding] of Object.entries({ ...PREFIXES, ...PLAIN })) table[stem] = [['', encoding, EFFECTS]];
  for (const [stem, encoding] of Object.entries(ON_MEMORY)) table[stem] = [['m', encoding, EFFECTS]];
  for (const [suffix, prefix] of Object.entries(SIZE_PREFIXES)) {
    const bits = 8 << 'bwlq'.indexOf(suffix);
    const code = (opcode: number): string => (opcode + Number(bits > 8)).toString(16);
    for (const [stem, opcode] of Object.entries(STRINGS)) table[stem + suffix] = [['', prefix + code(opcode), EFFECTS]];
    // Each of these writes both operands, which only inline assembly may count on.
    table[`xadd${suffix}`] = [[`+rm${bits} r${bits}`, `${prefix}0f ${code(0xc0)} /mr`, EFFECTS]];
    table[`xchg${suffix}`] = [
      [`+m${bits} r${bits}`, `${prefix}${code(0x86)} /mr`, EFFECTS],
      [`+r${bits} r${bits}`, `${prefix}${code(0x86)} /mr`, EFFECTS],
    ];
    if (bits === 8) continue;
    table[`rdrand${suffix}`] = [[`=r${bits}`, `${prefix}0f c7 /6`, { ...EFFECTS, flags: 'writes' }]];
    table[`rdseed${suffix}`] = [[`=r${bits}`, `${prefix}0f c7 /7`, { ...EFFECTS, flags: 'writes' }]];
  }
  return table;
}
