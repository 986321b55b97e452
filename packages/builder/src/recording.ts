// A function as it is built: blocks of steps, each of which can later make its machine IR for any target.
import { type GiselError, NO_POSITION, type Position, type SourceFile } from '@gisel/core';
import type { Translation } from './translation.js';
import { nameFault } from './type-faults.js';
import type { Type } from './types.js';

/** A function's body, or a block within it. */
export interface LexicalScope {
  readonly parent?: LexicalScope;
  readonly names: Set<string>;
}

export interface NamedVariable {
  readonly name: string;
  readonly type: Type;
  readonly position: Position;
  readonly scope: LexicalScope;
  /** A parameter's place, from 1. */
  readonly argument: number | undefined;
}

export interface Step {
  readonly position: Position;
  /** None for what a debugger is to count as part of the prologue. */
  readonly scope: LexicalScope | undefined;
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
  scope: LexicalScope = { names: new Set() };
  /** Each after its parent. */
  readonly scopes = [this.scope];
  readonly variables: NamedVariable[] = [];
  isInPrologue = false;
  private parameterCount = 0;
  /** Its `define` has returned. */
  isFinished = false;
  /** It has a handler or a cleanup. */
  hasRegions = false;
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
    this.current.steps.push({ position: this.position, scope: this.isInPrologue ? undefined : this.scope, run });
  }

  openScope(): void {
    this.scopes.push((this.scope = { parent: this.scope, names: new Set() }));
  }

  /** Returns its index in `variables`. One that is declared in the prologue is a parameter. */
  declare(name: string, type: Type): number {
    this.check(nameFault(name));
    const { position, isInPrologue } = this;
    // A debugger tells two of one name apart only by their scopes.
    if (!isInPrologue && this.scope.names.has(name)) this.openScope();
    const scope = isInPrologue ? this.scopes[0] : this.scope;
    scope.names.add(name);
    return (
      this.variables.push({ name, type, position, scope, argument: isInPrologue ? ++this.parameterCount : undefined }) -
      1
    );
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
