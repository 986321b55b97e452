/** Finds, in a finished function that is not optimised, the values of IR that debug records name. */
import {
  type FrameObject,
  G,
  type Instr,
  InstrFlag,
  MachineFunction,
  type Opcode,
  Pseudo,
  type Reg,
  isPhysical,
} from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { type IRFunction, type Metadata, findMetadata } from '../model/module.js';
import type { Records } from '../model/records.js';
import type { Instruction, LocalName } from '../model/values.js';
import type { ModuleContext } from '../translate/module-context.js';
import type { Start } from './pieces.js';

/** Builds a function's entry and nothing else, and gives the registers of each parameter. */
export type EntryTranslator = (context: ModuleContext, owner: IRFunction, fn: MachineFunction) => (readonly Reg[])[];

export interface Translation {
  readonly context: ModuleContext;
  readonly translateParameters: EntryTranslator;
}

/** They pass on the low bits of their source. */
const KEEPS_BITS: readonly Opcode[] = [Pseudo.COPY, G.TRUNC, G.ASSERT_SEXT, G.ASSERT_ZEXT];

export class Places {
  private readonly ids = new Map<LocalName | undefined, number>();
  /** By the index of the `alloca`. */
  private readonly objects = new Map<number | undefined, FrameObject>();
  private readonly parameters: () => readonly (Start | undefined)[];
  private readonly dynamic: () => ReadonlyMap<number, Start>;

  constructor(
    private readonly sources: Translation,
    private readonly owner: IRFunction,
    private readonly fn: MachineFunction,
    records: Records,
  ) {
    records.names().forEach((name, id) => this.ids.set(name, id));
    // MIR from LLVM has only the names.
    for (const object of fn.frame.objects)
      if (object.type === 'default') this.objects.set(object.origin ?? this.ids.get(object.name), object);
    this.parameters = lazy(this.findParameters.bind(this));
    this.dynamic = lazy(this.findDynamic.bind(this));
  }

  startOf(value: Metadata): Start | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    if (
      value.kind === 'integer' ||
      value.kind === 'float' ||
      (value.kind === 'zero' && value.type.kind === 'pointer')
    ) {
      const size = value.kind === 'zero' ? 1 : Math.ceil(value.type.bits / 8);
      return { base: { kind: 'constant', bits: value.value ?? 0n, size }, operations: [] };
    }
    if (value.kind === 'global') {
      const base = this.sources.context.symbols.get(value.value);
      return base?.kind === 'variable' ? { base, operations: [] } : undefined;
    }
    const id = value.kind === 'local' ? this.ids.get(value.name) : undefined;
    if (id === undefined) return undefined;
    const base = this.objects.get(id);
    if (base) return { base, operations: [] };
    return id < this.owner.parameters.length ? this.parameters()[id] : this.dynamic().get(id);
  }

  /** Where each arrives, if it does so in one piece. */
  private findParameters(): (Start | undefined)[] {
    const { sources, owner } = this;
    const { module, symbol, machine } = this.fn;
    const fn = new MachineFunction(module, symbol);
    const wordBits = machine.dataLayout.pointerType().bits;
    const objectOf = (mi: Instr | undefined): FrameObject | undefined => {
      const object = mi?.opcode === G.FRAME_INDEX ? mi.object(1, 'frame-object') : undefined;
      return object?.isFixed ? object : undefined;
    };
    return sources.translateParameters(sources.context, owner, fn).map((regs): Start | undefined => {
      let mi = regs.length === 1 ? fn.regs.def(regs[0]) : undefined;
      const isWhole = mi?.opcode === G.LOAD;
      for (; mi && KEEPS_BITS.includes(mi.opcode); mi = fn.regs.def(mi.reg(1))) {
        const reg = mi.reg(1);
        if (!isPhysical(reg)) continue;
        const fits = machine.target.registers.info(reg).bits <= wordBits;
        return fits ? { base: { kind: 'register', reg }, operations: [] } : undefined;
      }
      const base = objectOf(isWhole && mi ? fn.regs.def(mi.reg(1)) : mi);
      return base && { base, operations: isWhole ? [['deref']] : [] };
    });
  }

  /** A dynamic `alloca` gives what it moves to the stack pointer. Those that share a location keep their order. */
  private findDynamic(): Map<number, Start> {
    const { fn, sources, owner } = this;
    const starts = new Map<number, Start>();
    if (!fn.frame.hasVariableSizedObjects) return starts;
    const allocas = new Map<string, Instruction[]>();
    for (const each of sources.context.ir.body(owner).blocks.flatMap((b) => (b.reachable ? b.instructions : []))) {
      const text = `!${findMetadata(each.metadata, 'dbg')?.number ?? ''}`;
      if (each.opcode === 'alloca' && !this.objects.has(each.id) && !allocas.get(text)?.push(each))
        allocas.set(text, [each]);
    }
    const moves = new Map<string, (Start | undefined)[]>();
    for (const mi of fn.blocks().flatMap((block) => block.instructions())) {
      const text = mi.debugLocation && 'text' in mi.debugLocation ? mi.debugLocation.text : '';
      const writes = mi.numDefs > 0 && mi.reg(0) === fn.machine.target.frame?.stackPointer;
      if (!writes || mi.has(InstrFlag.FrameSetup) || mi.has(InstrFlag.FrameDestroy) || !allocas.has(text)) continue;
      if (!moves.get(text)?.push(sourceOf(mi))) moves.set(text, [sourceOf(mi)]);
    }
    for (const [text, own] of moves) {
      const instructions = allocas.get(text) ?? [];
      if (own.length === instructions.length) own.forEach((start, i) => start && starts.set(instructions[i].id, start));
    }
    return starts;
  }
}

/** The value that a move reads, from where it is computed. */
function sourceOf(move: Instr): Start | undefined {
  const { registers } = move.fn.machine.target;
  const reg = move.reg(1);
  if (reg === move.reg(0) || !move.isReg(1)) return undefined;
  for (let after = move.prev; after; after = after.prev)
    if (after.numDefs > 0 && registers.overlap(after.reg(0), reg))
      return { base: { kind: 'register', reg, after }, operations: [] };
  return undefined;
}
