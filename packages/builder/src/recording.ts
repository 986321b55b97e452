// A function as it is built: blocks of steps, each of which can later make its machine IR for any target.
import { type GiselError, NO_POSITION, type Position, type SourceFile } from '@gisel/core';
import type { Translation } from './translation.js';

export interface Step {
  readonly position: Position;
  run(t: Translation): void;
}

/** A place to jump to. */
export class Label {
  /** @internal */
  readonly steps: Step[] = [];
  /** @internal None until the block has its jump or return. */
  successors: readonly Label[] | undefined = undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly recording: Recording,
    /** @internal */
    readonly position: Position,
  ) {}
}

export class Recording {
  position: Position = NO_POSITION;
  current: Label;
  /** Its `define` has returned. */
  isFinished = false;
  /** In the order in which they were entered, which is the order of the code. */
  readonly labels = new Set<Label>();

  constructor(
    readonly name: string,
    private readonly source: SourceFile,
  ) {
    this.labels.add((this.current = new Label(this, NO_POSITION)));
  }

  enter(label: Label): void {
    this.labels.add((this.current = label));
  }

  add(run: Step['run']): void {
    if (this.isFinished) throw this.error('its body is finished: code can be added only while it is being defined');
    // What follows a jump or a return goes into a block that nothing reaches.
    if (this.current.successors) this.enter(new Label(this, this.position));
    this.current.steps.push({ position: this.position, run });
  }

  end(successors: readonly Label[], run: Step['run']): void {
    for (const label of successors) this.checkOwn(label);
    this.add(run);
    this.current.successors = successors;
  }

  /** Throws if there is a fault. */
  check(fault: string | undefined): void {
    if (fault) throw this.error(fault);
  }

  checkOwn(label: Label): void {
    if (!(label instanceof Label)) throw this.error("expected a label, as 'label' gives");
    const { recording } = label;
    if (recording !== this) throw this.error(`this label belongs to '${recording.name}'`);
  }

  error(message: string, position: Position = this.position): GiselError {
    return this.source.error(position, `in '${this.name}': ${message}`);
  }

  /** The reachable blocks, each after those that dominate it. */
  reachable(): Label[] {
    const [entry] = this.labels;
    const reached = new Set([entry]);
    for (const { successors = [] } of reached) for (const label of successors) reached.add(label);
    return [...reached];
  }
}
