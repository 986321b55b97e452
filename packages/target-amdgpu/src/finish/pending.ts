// The operations that may be outstanding at one point of a function, by the registers that they hold.
//
// Each takes a ticket in a queue. If the queue is in order and the operation is outstanding, so are the n after it: a
// limit of n on the counter proves that it is done. While something that finishes out of turn shares the counter, only
// a limit of 0 is trusted, as in llc.
import { NO_REG, type Reg } from '@gisel/core';
import { Gen } from '../gpu.js';
import { R } from '../registers.js';
import { Counter, type Limits, UNLIMITED } from './counters.js';

export enum Queue {
  Vector,
  Local,
  /** Only GFX12 has it. */
  Sample,
  /** The rest finish in any order. An access that may go to memory or to LDS is in both of these. */
  Flat,
  FlatLocal,
  Scalar,
  Store,
  /** It holds its sources, which may be read but not written. */
  Export,
}

const { Vm, Lgkm, Sample, Vs, Exp, Km } = Counter;
const countersOn = (gen: Gen): Counter[] => [Vm, Lgkm, Sample, Vm, Lgkm, gen >= Gen.GFX12 ? Km : Lgkm, Vs, Exp];
const QUEUE_COUNT = Queue.Export + 1;
/** Every register that an operation can hold has a lower number. */
const WORD_LIMIT = R.scc;
const OLDEST = UNLIMITED - 1;

/** Every operation holds this, so it stands for the last of a queue. */
const ANY = NO_REG;

/** For each word of each queue that is held: the least number of operations that have been queued since. */
export type Snapshot = Map<number, number>;

export class Pending {
  private readonly tickets = new Map<number, number>();
  private readonly issued = new Int32Array(QUEUE_COUNT);
  private readonly retired = new Int32Array(QUEUE_COUNT);
  /** A bit for each queue that is not empty. */
  private busy = 0;
  /** The queues that put every other out of order while they are busy. */
  private readonly disturbing: number;
  private readonly counterOf: readonly Counter[];

  /** Before GFX10, a flat access may leave the counter of the memory that it did not reach at once. */
  constructor(gen: Gen) {
    this.counterOf = countersOn(gen);
    this.disturbing = gen < Gen.GFX10 ? (1 << Queue.Flat) | (1 << Queue.FlatLocal) : 0;
  }

  get holdsRegisters(): boolean {
    return (this.busy & ~(1 << Queue.Store)) !== 0;
  }

  issue(queue: Queue): void {
    this.issued[queue]++;
    this.busy |= 1 << queue;
    this.hold(queue, ANY);
  }

  /** By the operation that was issued last. */
  hold(queue: Queue, word: Reg): void {
    this.tickets.set(queue * WORD_LIMIT + word, this.issued[queue]);
  }

  /** Tightens `limits` so that `word` may be read, or written. */
  demand(limits: Limits, word: Reg, isWrite: boolean): void {
    if (word >= WORD_LIMIT) return;
    for (let rest = isWrite ? this.busy : this.busy & ~(1 << Queue.Export); rest !== 0; rest &= rest - 1) {
      const queue = 31 - Math.clz32(rest & -rest);
      const ticket = this.tickets.get(queue * WORD_LIMIT + word) ?? 0;
      if (ticket <= this.retired[queue]) continue;
      const counter = this.counterOf[queue];
      limits[counter] = Math.min(limits[counter], this.isCounted(queue) ? this.ageOf(queue, ticket) : 0);
    }
  }

  /** Tightens `limits` so that nothing is outstanding on the counters in a set of bits. */
  drain(limits: Limits, counters: number): void {
    for (let queue = 0; queue < QUEUE_COUNT; queue++) {
      if ((this.busy >> queue) & (counters >> this.counterOf[queue]) & 1) limits[this.counterOf[queue]] = 0;
    }
  }

  /** The words that the operations of a counter have yet to write. */
  loading(counter: Counter): Reg[] {
    const words: Reg[] = [];
    for (const [key, ticket] of this.tickets) {
      const [queue, word] = [Math.floor(key / WORD_LIMIT), key % WORD_LIMIT];
      if (this.counterOf[queue] === counter && word !== ANY && ticket > this.retired[queue]) words.push(word);
    }
    return words;
  }

  wait(limits: Limits): void {
    for (let queue = 0; queue < QUEUE_COUNT; queue++) {
      const limit = limits[this.counterOf[queue]];
      if (limit === 0) this.busy &= ~(1 << queue);
      else if (limit === UNLIMITED || !this.isCounted(queue)) continue;
      this.retired[queue] = Math.max(this.retired[queue], this.issued[queue] - limit);
    }
  }

  restore(snapshot: Snapshot): void {
    this.tickets.clear();
    this.issued.fill(UNLIMITED);
    this.retired.fill(0);
    this.busy = 0;
    for (const [key, age] of snapshot) {
      this.tickets.set(key, UNLIMITED - age);
      this.busy |= 1 << Math.floor(key / WORD_LIMIT);
    }
  }

  /** Returns whether `snapshot` has changed. */
  mergeInto(snapshot: Snapshot): boolean {
    let changed = false;
    for (const [key, ticket] of this.tickets) {
      const queue = Math.floor(key / WORD_LIMIT);
      const age = this.ageOf(queue, ticket);
      if (ticket <= this.retired[queue] || age >= (snapshot.get(key) ?? UNLIMITED)) continue;
      snapshot.set(key, age);
      changed = true;
    }
    return changed;
  }

  /** Whether a limit above 0 says anything of this queue now. */
  private isCounted(queue: number): boolean {
    const sharing = this.counterOf[queue] === this.counterOf[Queue.Scalar] ? 1 << Queue.Scalar : 0;
    return isInOrder(queue) && !(this.busy & (this.disturbing | sharing));
  }

  private ageOf(queue: number, ticket: number): number {
    return isInOrder(queue) ? Math.min(this.issued[queue] - ticket, OLDEST) : 0;
  }
}

const isInOrder = (queue: number): boolean =>
  ((1 << queue) & ((1 << Queue.Vector) | (1 << Queue.Local) | (1 << Queue.Sample))) !== 0;
