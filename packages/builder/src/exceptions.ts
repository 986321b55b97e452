// Regions of a function whose calls may unwind to a handler or a cleanup.
import { G, IntPredicate, type Reg, s1, s32 } from '@gisel/core';
import { type Clause, type TypeInfo, buildLanding, buildResume, buildSelector } from '@gisel/core/target';
import { Label, type Recording } from './recording.js';
import type { Translation } from './translation.js';
import { ptr } from './types.js';
import { Address, type Value } from './value.js';

/** A global that the personality compares exceptions with, or null for all of them. */
export type Caught = Value | null;

const typeInfo = (t: Translation, type: Caught): TypeInfo => (type instanceof Address ? t.symbolOf(type) : undefined);

export class Region {
  /** Where its exceptions arrive: those of its own calls, and those that a region within it has not taken. */
  readonly dispatch: Label;
  /** These two are local variables. */
  private readonly exception = {};
  private readonly selector = {};

  /** With no `types`, it has a cleanup. */
  constructor(
    private readonly recording: Recording,
    private readonly outer: Region | undefined,
    private readonly types: readonly Caught[],
  ) {
    this.dispatch = new Label(recording, recording.position);
  }

  /** Follows a call. */
  addLanding(): void {
    const { recording, dispatch } = this;
    const next = new Label(recording, recording.position);
    recording.end([next, dispatch], (t) => {
      const { block, exception, selector } = buildLanding(t.b, {
        personality: t.personality(),
        clauses: this.clauses(t),
      });
      t.jump(next);
      t.b.at(block);
      this.receive(t, exception, selector);
    });
    recording.enter(next);
  }

  exceptionIn(t: Translation): Reg {
    return t.locals.read(this.exception, t.type(ptr));
  }

  /** Whether the exception is of that type. */
  matches(t: Translation, type: Value): Reg {
    const wanted = buildSelector(t.b, t.b.regOf(s32), typeInfo(t, type));
    return t.b.insert(G.ICMP, [s1, IntPredicate.eq, t.locals.read(this.selector, s32), wanted]).reg(0);
  }

  /** Hands the exception to the region around this one, or else to the caller. */
  passOn(): void {
    const { outer } = this;
    this.recording.end(outer ? [outer.dispatch] : [], (t) => {
      const [exception, selector] = [this.exceptionIn(t), t.locals.read(this.selector, s32)];
      if (outer) outer.receive(t, exception, selector);
      else buildResume(t.b, exception, selector);
    });
  }

  private receive(t: Translation, exception: Reg, selector: Reg): void {
    t.locals.write(this.exception, exception);
    t.locals.write(this.selector, selector);
    t.jump(this.dispatch);
  }

  /** Of this region and all around it, each once. */
  private clauses(t: Translation): Clause[] {
    const types = new Set<Caught>();
    let cleans = false;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- it walks a list
    for (let region: Region | undefined = this; region; region = region.outer) {
      for (const type of region.types) types.add(type);
      cleans ||= region.types.length === 0;
    }
    const catches = Array.from(types, (type): Clause => ({ kind: 'catch', type: typeInfo(t, type) }));
    return cleans ? [...catches, { kind: 'cleanup' }] : catches;
  }
}
