// Scalar instructions that do something other than arithmetic: branches, calls, waits, barriers and modes.
import type { Decoding, Execute } from '../decode/decoding.js';
import { placesIn, type Place, type Row } from '../decode/table.js';
import { fail } from '../errors.js';
import { EXEC, HIDDEN_FLAT_SCRATCH, M0, SCC, VCC } from '../machine/registers.js';
import { Status, type Wave } from '../machine/wave.js';
import { field, signedField, TWO_32 } from '../numbers.js';
import { Gen } from '../processors.js';

/** One that takes its own operands from the instruction's words. */
export interface Special extends Row {
  readonly build: (d: Decoding, word: number) => Execute;
}

export const special = (name: string, places: readonly Place[], build: Special['build']): Special => ({
  name,
  places,
  build,
});

/** For hints, and for what concerns only timing and caches. */
export const ignored = (name: string, places: readonly Place[]): Special =>
  special(name, places, () => () => undefined);

const [sop1, sopk, sopc, sopp] = [placesIn('sop1'), placesIn('sopk'), placesIn('sopc'), placesIn('sopp')];

const distanceOf = (word: number): number => 4 * signedField(word, 15, 0);

function branch(name: string, places: Place[], isTaken: (wave: Wave) => boolean, mask?: number): Special {
  return special(name, places, (d, word) => {
    if (mask !== undefined) d.maskSource(mask);
    const distance = distanceOf(word);
    return (wave) => {
      if (isTaken(wave)) wave.pc += distance;
    };
  });
}

/** Saves the next address if it `links`, and goes to the first source if it `jumps`. */
function transfer(links: boolean, jumps: boolean): Special['build'] {
  return (d, word) => {
    const target = jumps ? d.source(field(word, 7, 0), 'u64') : undefined;
    const link = links ? d.result(field(word, 22, 16), 'u64') : undefined;
    return (wave) => {
      const next = wave.pc;
      if (target) wave.pc = wave.pair(target.offset);
      link?.write(wave.registers, 0, next, next / TWO_32);
    };
  };
}

function call(d: Decoding, word: number): Execute {
  const link = transfer(true, false)(d, word);
  return (wave) => {
    link(wave);
    wave.pc += distanceOf(word);
  };
}

const waitFor =
  (vectorCount: number, localCount: number, scalarCount?: number): Execute =>
  (wave) =>
    wave.scoreboard.wait(vectorCount, localCount, scalarCount);

const WORK_GROUP_BARRIER = -1;

function signalBarrier(d: Decoding, word: number): Execute {
  if ((d.source(field(word, 7, 0), 'i32').constant?.[0] ?? 0) >> 0 !== WORK_GROUP_BARRIER) d.unknown('a named barrier');
  return (wave) => (wave.hasSignalled = true);
}

/** Waves meet where they wait, which is never earlier than where they signal. */
function waitAtBarrier(d: Decoding, word: number): Execute {
  if (signedField(word, 15, 0) !== WORK_GROUP_BARRIER) d.unknown('a named barrier');
  return (wave) => {
    if (!wave.hasSignalled) fail('a wait at a barrier that the wave has not signalled');
    wave.hasSignalled = false;
    wave.status = Status.AtBarrier;
  };
}

function waitCounts({ gen }: Decoding, word: number): Execute {
  if (gen >= Gen.GFX11) return waitFor(field(word, 15, 10), field(word, 9, 4));
  const vectorCount = field(word, 3, 0) | (gen === Gen.GFX8 ? 0 : field(word, 15, 14) << 4);
  return waitFor(vectorCount, field(word, gen === Gen.GFX10 ? 13 : 11, 8));
}

const [MODE_ID, FLAT_SCRATCH_LOW_ID, FLAT_SCRATCH_HIGH_ID] = [1, 20, 21];

const insert = (old: number, value: number, shift: number, width: number): number => {
  const mask = (-1 >>> (32 - width)) << shift;
  return (old & ~mask) | ((value << shift) & mask);
};

function setHardwareRegister(d: Decoding, word: number, valueIn: (wave: Wave) => number): Execute {
  const [id, shift, width] = [field(word, 5, 0), field(word, 10, 6), field(word, 15, 11) + 1];
  if (id === MODE_ID) return (wave) => (wave.mode = insert(wave.mode, valueIn(wave), shift, width));
  if (d.gen < Gen.GFX10 || id < FLAT_SCRATCH_LOW_ID || id > FLAT_SCRATCH_HIGH_ID) d.unknown(`hardware register ${id}`);
  const at = HIDDEN_FLAT_SCRATCH + id - FLAT_SCRATCH_LOW_ID;
  return (wave) => (wave.registers[at] = insert(wave.registers[at], valueIn(wave), shift, width));
}

function getHardwareRegister(d: Decoding, word: number): Execute {
  if (field(word, 5, 0) !== MODE_ID) d.unknown(`hardware register ${field(word, 5, 0)}`);
  const result = d.result(field(word, 22, 16), 'u32');
  const [shift, mask] = [field(word, 10, 6), -1 >>> (31 - field(word, 15, 11))];
  return (wave) => result.write(wave.registers, 0, (wave.mode >>> shift) & mask, 0);
}

function startIndexing(d: Decoding, word: number): Execute {
  const index = d.source(field(word, 7, 0), 'u32');
  return (wave) => {
    wave.indexedOperands = field(word, 11, 8);
    const withIndex = insert(wave.registers[M0], index.word(wave.registers), 0, 8);
    wave.registers[M0] = insert(withIndex, wave.indexedOperands, 12, 4);
  };
}

const RELEASE_VGPRS = 3;

// prettier-ignore
export const controlInstructions = (): Special[] => [
  branch('s_branch', sopp({ gfx8: 2, gfx11: 32 }), () => true),
  branch('s_cbranch_scc0', sopp({ gfx8: 4, gfx11: 33 }), (wave) => wave.registers[SCC] === 0),
  branch('s_cbranch_scc1', sopp({ gfx8: 5, gfx11: 34 }), (wave) => wave.registers[SCC] === 1),
  branch('s_cbranch_vccz', sopp({ gfx8: 6, gfx11: 35 }), (wave) => wave.isEmpty(VCC), VCC),
  branch('s_cbranch_vccnz', sopp({ gfx8: 7, gfx11: 36 }), (wave) => !wave.isEmpty(VCC), VCC),
  branch('s_cbranch_execz', sopp({ gfx8: 8, gfx11: 37 }), (wave) => wave.isEmpty(EXEC)),
  branch('s_cbranch_execnz', sopp({ gfx8: 9, gfx11: 38 }), (wave) => !wave.isEmpty(EXEC)),
  special('s_getpc_b64', sop1({ gfx8: 28, gfx10: 31, gfx11: 71 }), transfer(true, false)),
  special('s_setpc_b64', sop1({ gfx8: 29, gfx10: 32, gfx11: 72 }), transfer(false, true)),
  special('s_swappc_b64', sop1({ gfx8: 30, gfx10: 33, gfx11: 73 }), transfer(true, true)),
  special('s_call_b64', sopk({ gfx9: 21, gfx10: 22, gfx11: 20 }), call),
  special('s_endpgm', sopp({ gfx8: 1, gfx11: 48 }), () => (wave) => (wave.status = Status.Ended)),
  special('s_barrier', sopp({ gfx8: 10, gfx11: 61, gfx12: null }), () => (wave) => (wave.status = Status.AtBarrier)),
  special('s_trap', sopp({ gfx8: 18, gfx11: 16 }), (_d, word) => () => fail(`the kernel raised trap ${field(word, 7, 0)}`)),

  special('s_waitcnt', sopp({ gfx8: 12, gfx11: 9 }), waitCounts),
  special('s_waitcnt_vmcnt', sopk({ gfx10: 24, gfx11: 25, gfx12: null }), (_d, word) => waitFor(field(word, 5, 0), Infinity)),
  special('s_waitcnt_lgkmcnt', sopk({ gfx10: 26, gfx11: 27, gfx12: null }), (_d, word) => waitFor(Infinity, field(word, 5, 0))),

  special('s_wait_loadcnt', sopp({ gfx12: 64 }), (_d, word) => waitFor(field(word, 5, 0), Infinity)),
  special('s_wait_dscnt', sopp({ gfx12: 70 }), (_d, word) => waitFor(Infinity, field(word, 5, 0), Infinity)),
  special('s_wait_kmcnt', sopp({ gfx12: 71 }), (_d, word) => waitFor(Infinity, Infinity, field(word, 4, 0))),
  special('s_wait_loadcnt_dscnt', sopp({ gfx12: 72 }), (_d, word) => waitFor(field(word, 13, 8), field(word, 5, 0), Infinity)),
  special('s_wait_storecnt_dscnt', sopp({ gfx12: 73 }), (_d, word) => waitFor(Infinity, field(word, 5, 0), Infinity)),
  ...['store', 'sample', 'bvh', 'exp'].map((counter, i) => ignored(`s_wait_${counter}cnt`, sopp({ gfx12: 65 + i }))),
  special('s_barrier_signal', sop1({ gfx12: 78 }), signalBarrier),
  special('s_barrier_wait', sopp({ gfx12: 20 }), waitAtBarrier),

  special('s_getreg_b32', sopk({ gfx8: 17, gfx10: 18, gfx11: 17 }), getHardwareRegister),
  special('s_setreg_b32', sopk({ gfx8: 18, gfx10: 19, gfx11: 18 }), (d, word) => {
    const source = d.source(field(word, 22, 16), 'u32');
    return setHardwareRegister(d, word, (wave) => source.word(wave.registers));
  }),
  special('s_setreg_imm32_b32', sopk({ gfx8: 20, gfx10: 21, gfx11: 19 }), (d, word) => {
    const value = d.literal();
    return setHardwareRegister(d, word, () => value);
  }),
  special('s_round_mode', sopp({ gfx10: 36, gfx11: 17 }), (_d, word) => (wave) => (wave.mode = insert(wave.mode, word, 0, 4))),
  special('s_denorm_mode', sopp({ gfx10: 37, gfx11: 18 }), (_d, word) => (wave) => (wave.mode = insert(wave.mode, word, 4, 4))),
  special('s_set_gpr_idx_on', sopc({ gfx8: 17, gfx10: null }), startIndexing),
  special('s_set_gpr_idx_off', sopp({ gfx8: 28, gfx10: null }), () => (wave) => (wave.indexedOperands = 0)),
  special('s_sendmsg', sopp({ gfx8: 16, gfx11: 54 }), (d, word) =>
    d.gen >= Gen.GFX11 && field(word, 15, 0) === RELEASE_VGPRS ? () => undefined : d.unknown('a message')),

  ignored('s_nop', sopp(0)),
  ignored('s_sleep', sopp({ gfx8: 14, gfx11: 3 })),
  ignored('s_setprio', sopp({ gfx8: 15, gfx11: 53 })),
  ignored('s_icache_inv', sopp({ gfx8: 19, gfx11: 60 })),
  ignored('s_inst_prefetch', sopp({ gfx10: 32, gfx11: 4, gfx12: null })),
  ignored('s_clause', sopp({ gfx10: 33, gfx11: 5 })),
  ignored('s_waitcnt_depctr', sopp({ gfx10: 35, gfx11: 8 })),
  ignored('s_delay_alu', sopp({ gfx11: 7 })),
  ignored('s_waitcnt_vscnt', sopk({ gfx10: 23, gfx11: 24, gfx12: null })),
  ignored('s_waitcnt_expcnt', sopk({ gfx10: 25, gfx11: 26, gfx12: null })),
];
