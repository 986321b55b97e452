// From GFX11 on, an instruction that waits for a source holds up the other waves too, unless S_DELAY_ALU has announced the
// wait. That changes no result, so what other blocks have left under way is ignored. Requires the final instructions.
import { type Block, Builder, type Instr, NO_REG, type Pass, Pseudo, type Reg } from '@gisel/core';
import { wordsOf } from '../frame/words.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { Op, byOpcode, formOf } from '../instructions/index.js';
import { isTranscendental, latencyOf } from '../instructions/latencies.js';
import { waitsForVectorResults } from './dependencies.js';
import { Kind, kindOf } from './kinds.js';

/** The first code for a dependence on each unit, and how many follow it. */
interface Unit {
  readonly firstCode: number;
  readonly codes: number;
}

/** These two count their own instructions back to the one that is awaited. The scalar unit counts cycles. */
const VECTOR: Unit = { firstCode: 1, codes: 4 };
const TRANSCENDENTAL: Unit = { firstCode: 5, codes: 3 };
const SCALAR: Unit = { firstCode: 9, codes: 3 };
const UNITS = [VECTOR, TRANSCENDENTAL, SCALAR];

/** One S_DELAY_ALU has room for a second code, which is for an instruction up to this many further on. */
const LONGEST_SKIP = 5;
const withSecond = (first: number, skip: number, second: number): number => first | (skip << 4) | (second << 7);

const timingOf = byOpcode((opcode, gpu) => {
  const [kind, base] = [kindOf(opcode), formOf(opcode)?.base ?? ''];
  const vectorUnit = isTranscendental(base) ? TRANSCENDENTAL : VECTOR;
  const unit = kind === Kind.ScalarAlu ? SCALAR : kind === Kind.VectorAlu ? vectorUnit : undefined;
  return unit && { unit: UNITS.indexOf(unit), latency: latencyOf(base, gpu) };
});

interface Write {
  readonly unit: number;
  /** How many instructions its unit had been given before. */
  readonly ticket: number;
  readonly ready: number;
}

class DelayWriter {
  private readonly writes = new Map<Reg, Write>();
  /** By unit. */
  private readonly issued = [0, 0, 0];
  private readonly codes = [0, 0, 0];
  private clock = 0;
  /** The last S_DELAY_ALU, while it has room, and how many instructions have followed it. */
  private open: Instr | undefined = undefined;
  private skipped = 0;

  constructor(
    private readonly b: Builder,
    private readonly gpu: Gpu,
  ) {}

  visit(block: Block): void {
    this.writes.clear();
    this.open = undefined;
    // Relocations count on the distance from S_GETPC to the scalar instructions that follow it.
    let isAfterGetPc = false;
    for (let mi = block.first; mi; mi = mi.next) {
      const { opcode } = mi;
      if (opcode.isMeta) continue;
      const timing = timingOf(opcode, this.gpu);
      isAfterGetPc &&= (kindOf(opcode) & (Kind.ScalarAlu | Kind.Control)) !== 0;
      if (timing && !isAfterGetPc && !opcode.isTerminator && !opcode.isCall) this.announce(mi);
      if (timing) this.record(mi, timing);
      if (opcode.isCall || opcode === Pseudo.INLINEASM) this.open = undefined;
      if (opcode.isCall || waitsForVectorResults(mi)) this.writes.clear();
      isAfterGetPc ||= opcode === Op.S_GETPC_B64;
      this.clock++;
      this.skipped++;
    }
  }

  private announce(mi: Instr): void {
    const { codes, issued, clock } = this;
    codes.fill(0);
    for (let i = 0; i < mi.numOperands; i++) {
      if (!mi.isUse(i) || mi.reg(i) === NO_REG) continue;
      for (const word of wordsOf(mi.reg(i))) {
        const write = this.writes.get(word);
        if (!write || write.ready <= clock) continue;
        const unit = UNITS[write.unit];
        const count = unit === SCALAR ? write.ready - clock : issued[write.unit] - write.ticket;
        if (count > unit.codes) continue;
        // Of several writes by one unit, the last is awaited.
        const code = unit.firstCode + count - 1;
        const isLater = unit === SCALAR ? code > codes[write.unit] : code < codes[write.unit];
        if (codes[write.unit] === 0 || isLater) codes[write.unit] = code;
        this.clock = Math.max(this.clock, write.ready);
      }
    }
    const [first, second] = [codes.find(Boolean), codes.findLast(Boolean)];
    if (first === undefined || second === undefined) return;
    const { open, skipped } = this;
    this.open = undefined;
    if (first !== second) this.b.before(mi).insert(Op.S_DELAY_ALU, [withSecond(first, 0, second)]);
    else if (open && skipped <= LONGEST_SKIP) open.setImm(0, withSecond(open.imm(0), skipped, first));
    else [this.open, this.skipped] = [this.b.before(mi).insert(Op.S_DELAY_ALU, [first]), 0];
  }

  private record(mi: Instr, { unit, latency }: { unit: number; latency: number }): void {
    const write: Write = { unit, ticket: this.issued[unit]++, ready: this.clock + latency };
    for (let i = 0; i < mi.numOperands; i++)
      if (mi.isDef(i)) for (const word of wordsOf(mi.reg(i))) this.writes.set(word, write);
  }
}

export const insertAluDelays: Pass = {
  name: 'amdgpu-insert-delay-alu',
  run(fn) {
    const gpu = gpuOf(fn.subtarget);
    if (gpu.gen < Gen.GFX11) return;
    const writer = new DelayWriter(new Builder(fn), gpu);
    for (let block = fn.firstBlock; block; block = block.next) writer.visit(block);
  },
};
