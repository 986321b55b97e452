// Compact unwind information is one word for a function, which describes its frame as it is at every call. A function
// that has no such word, or that must be unwound from any instruction, has call frame information in `__eh_frame`.
import { needsUnwindInfo } from '../../contracts/frame-attributes.js';
import { Expr, type McSymbol } from '../../contracts/mc-symbols.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { type UnwindState, directivesBetween, stateAfter } from '../../ir/unwind-state.js';
import { dwarfOperands } from '../dwarf/frames.js';
import type { ObjectBuilder } from '../object-builder.js';
import type { Output, Unwinder } from '../object-format.js';
import type { FrameHandler } from '../streamer.js';
import type { MachODescription } from './description.js';
import { describesOwnFrame } from './instructions.js';
import { sections } from './sections.js';

const WORD = 8;
const HAS_TABLE = 0x4000_0000;

interface Frame {
  readonly onEntry: UnwindState;
  readonly inBody: UnwindState;
  /** The directive that completes it. None if the function leaves the stack alone. */
  readonly last: Instr | undefined;
}

interface Entry {
  /** None where `__eh_frame` has it. */
  readonly handler: FrameHandler | undefined;
  readonly start: McSymbol;
  readonly end: McSymbol;
  readonly encoding: number;
}

/** Grows with each step of a prologue. */
function isFuller(a: UnwindState, b: UnwindState, { register: stackPointer }: UnwindState): boolean {
  const hasPointer = ({ register }: UnwindState): number => Number(register !== stackPointer);
  return (a.saved.size - b.saved.size || hasPointer(a) - hasPointer(b) || a.offset - b.offset) > 0;
}

/** The frame at its fullest, if it is so at every call. */
function steadyFrame(fn: MachineFunction): Frame | undefined {
  const register = fn.machine.target.machineCode?.entryState?.stackPointer;
  if (register === undefined || describesOwnFrame(fn)) return undefined;
  const onEntry: UnwindState = { register, offset: 0, saved: new Map(), isSigned: false };
  const atCalls = new Set<UnwindState>();
  let frame: Frame = { onEntry, inBody: onEntry, last: undefined };
  let state: UnwindState | undefined = onEntry;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isCall && !mi.opcode.isReturn) atCalls.add(state);
      if (mi.opcode !== Pseudo.CFI_INSTRUCTION) continue;
      state = stateAfter(state, mi.object(0, 'cfi'));
      if (!state) return undefined;
      if (isFuller(state, frame.inBody, onEntry)) frame = { onEntry, inBody: state, last: mi };
    }
  }
  return [...atCalls].every((each) => directivesBetween(each, frame.inBody).length === 0) ? frame : undefined;
}

const isAsynchronous = ({ symbol }: MachineFunction): boolean =>
  !/^(\(?sync|none)/.test(symbol.attributes.get('uwtable') ?? 'none');

export class CompactUnwinder implements Unwinder {
  private readonly entries: Entry[] = [];
  /** Of the current function, if it has a compact encoding. */
  private frame: Frame | undefined = undefined;
  private entry: Entry | undefined = undefined;

  constructor(
    private readonly description: MachODescription,
    private readonly out: Output,
    private readonly dwarf: Unwinder,
  ) {}

  begin(fn: MachineFunction, symbol: McSymbol, handler?: FrameHandler): boolean {
    const { description, out } = this;
    if (!needsUnwindInfo(fn) && !fn.module.debugInfo) return false;
    const frame = steadyFrame(fn);
    const suffices = frame && !(frame.last && isAsynchronous(fn));
    const encoding = suffices ? description.compactEncoding(frame.inBody) : undefined;
    this.frame = encoding === undefined ? undefined : frame;
    if (out.kind === 'object') {
      this.entry = {
        start: symbol,
        end: out.symbols.label(),
        encoding: encoding ?? description.dwarfEncoding,
        handler: this.frame && handler,
      };
      this.entries.push(this.entry);
    }
    if (this.hasDirectives) out.beginFrame({ loaded: true, debug: false, handler }, fn.symbol.position);
    return true;
  }

  /** An assembler works the word out from directives, if they give the whole frame at once and from the top down. */
  step(mi: Instr): void {
    const { frame, out } = this;
    if (!frame) this.dwarf.step(mi);
    if (out.kind === 'object' || mi !== frame?.last) return;
    const { registers } = mi.fn.machine.target;
    const saved = new Map([...frame.inBody.saved].sort(([, a], [, b]) => b - a));
    for (const cfi of directivesBetween(frame.onEntry, { ...frame.inBody, saved }))
      out.frameDirective(cfi.directive, dwarfOperands(registers, cfi));
  }

  end(fn: MachineFunction): void {
    if (this.entry) this.out.label(this.entry.end);
    if (this.hasDirectives) this.dwarf.end(fn);
  }

  /** Requires that the code be settled. */
  writeTable(out: ObjectBuilder): void {
    for (const { start, end, encoding, handler } of this.entries) {
      out.switchTo(sections.compactUnwind);
      out.align(WORD);
      out.value(WORD, new Expr(start));
      out.value(4, end.offset - start.offset);
      out.value(4, encoding | (handler ? HAS_TABLE : 0));
      for (const symbol of [handler?.personality.symbol, handler?.table])
        out.value(WORD, symbol ? new Expr(symbol) : 0);
    }
  }

  private get hasDirectives(): boolean {
    return this.out.kind === 'assembly' || !this.frame;
  }
}
