// When results are ready, on a processor that issues one instruction at a time and in order.
import type { Block } from '../ir/block.js';
import type { Instr } from '../ir/instr.js';
import type { Subtarget } from '../ir/machine.js';
import { FIRST_VIRTUAL } from '../ir/register.js';
import type { Node } from '../schedule/graph.js';

const knownLatencies = (): Map<number, number> => new Map();

/** What all targets share, such as a copy, mostly comes to nothing. */
function latencyOf({ opcode }: Instr, subtarget: Subtarget): number {
  const known = subtarget.get(knownLatencies);
  let latency = known.get(opcode.id);
  if (latency === undefined) {
    const row = subtarget.machine.target.instructions.row(opcode);
    known.set(opcode.id, (latency = row ? (row.latency?.(subtarget) ?? 1) : 0));
  }
  return latency;
}

/** For how long a block waits for its own results. `ready` has a 0 for each virtual register of it, and is overwritten. */
export function stallsIn(block: Block, ready: Int32Array): number {
  const { regs, subtarget } = block.fn;
  let clock = 0;
  let stalls = 0;
  for (let mi = block.firstNonPhi; mi; mi = mi.next) {
    if (mi.opcode.isDebug) continue;
    const start = clock;
    for (let i = 0; i < mi.numOperands; i++) {
      const reg = mi.reg(i);
      if (reg >= FIRST_VIRTUAL && ready[reg - FIRST_VIRTUAL] > clock && regs.def(reg)?.block === block)
        clock = ready[reg - FIRST_VIRTUAL];
    }
    stalls += clock - start;
    const latency = latencyOf(mi, subtarget);
    for (let i = 0; mi.isDef(i); i++)
      if (mi.reg(i) >= FIRST_VIRTUAL) ready[mi.reg(i) - FIRST_VIRTUAL] = clock + latency;
    if (latency > 0) clock++;
  }
  return stalls;
}

/** The lists are by node id. */
export class Timing {
  /** How long it takes to issue. */
  readonly durations: Int32Array;
  /** From its start until its results are ready. */
  readonly latencies: Int32Array;
  readonly isLoad: Uint8Array;

  constructor(code: readonly Instr[], nodes: readonly Node[]) {
    const { subtarget } = code[0].fn;
    const durations = (this.durations = new Int32Array(nodes.length));
    const latencies = (this.latencies = new Int32Array(nodes.length));
    this.isLoad = new Uint8Array(nodes.length);
    for (const { id, start, end, results } of nodes) {
      for (let n = start; n < end; n++) {
        const latency = latencyOf(code[n], subtarget);
        latencies[id] = Math.max(latencies[id], durations[id] + latency);
        if (latency > 0) durations[id]++;
        if (code[n].opcode.mayLoad && results.length > 0) this.isLoad[id] = 1;
      }
    }
  }
}
