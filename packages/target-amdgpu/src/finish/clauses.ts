// Where a run of scalar loads may be replayed, keeps their addresses alive to its end. Otherwise the last would be given
// the registers of an address, and an S_NOP would have to break the run. Requires virtual registers.
import { Builder, type Instr, type Pass, Pseudo, type Reg, RegFlag, isVirtual } from '@gisel/core';
import { gpuOf } from '../gpu.js';
import { Kind, kindOf } from './kinds.js';

/** More addresses than this are not worth their registers. */
const MOST_KEPT = 4;

function keepSources(b: Builder, run: readonly Instr[]): void {
  const sources = new Set<Reg>(run.flatMap((load) => (load.subReg(1) ? [] : load.regs(1, 2).filter(isVirtual))));
  if (sources.size === 0 || sources.size > MOST_KEPT) return;
  const marker = b.after(run[run.length - 1]).blank(Pseudo.KILL);
  for (const source of sources) marker.addReg(source, RegFlag.Implicit);
  for (const load of run) load.setRegFlag(1, RegFlag.Kill, false);
}

export const protectClauses: Pass = {
  name: 'amdgpu-protect-clauses',
  run(fn) {
    if (!gpuOf(fn.subtarget).xnack) return;
    const b = new Builder(fn);
    const run: Instr[] = [];
    const finish = (): void => {
      if (run.length > 1) keepSources(b, run);
      run.length = 0;
    };
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode.mayLoad && kindOf(mi.opcode) === Kind.ScalarMemory) run.push(mi);
        // These mostly come to nothing.
        else if (mi.opcode !== Pseudo.COPY && mi.opcode !== Pseudo.REG_SEQUENCE) finish();
      }
      finish();
    }
  },
};
