// What selecting an address needs, whatever the instructions.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { MemFlag, MemOperand } from '../ir/memory.js';
import type { Reg } from '../ir/register.js';
import { type Addressable, type GlobalSymbol, type TlsModel, isGlobal } from '../ir/symbols.js';
import type { CustomTerm, Slot } from '../pattern/term.js';
import * as P from '../pattern/terms.js';
import { type Emitter, type SelectionRule, baseAndOffset, rule } from '../contracts/selection-rules.js';
import { partOf } from '../contracts/target.js';

/** From the most general to the fastest. */
const TLS_MODELS: readonly TlsModel[] = ['general-dynamic', 'local-dynamic', 'initial-exec', 'local-exec'];

/** The fastest model that is sure to work, or a faster one that the variable asks for. None unless it is thread-local. */
export function tlsModelOf(fn: MachineFunction, symbol: Addressable): TlsModel | undefined {
  if (!isGlobal(symbol) || symbol.threadLocal === undefined) return undefined;
  const inLibrary = fn.machine.options.relocationModel === 'pic' && !fn.module.flags.get('PIE Level');
  const sure = (inLibrary ? 0 : 2) + (symbol.bindsLocally ? 1 : 0);
  return TLS_MODELS[Math.max(sure, TLS_MODELS.indexOf(symbol.threadLocal))];
}

/** The module only declares it, or has a copy that it does not emit. */
export function isDefinedElsewhere(symbol: GlobalSymbol): boolean {
  const isDeclaration = symbol.kind === 'function' ? !symbol.hasBody : symbol.kind === 'variable' && !symbol.data;
  return isDeclaration || symbol.linkage === 'available_externally';
}

/** Where a frame keeps these, from its frame pointer. The chain is whole only if the callers keep one too. */
export interface FrameRecord {
  readonly callerFrame: number;
  readonly returnAddress: number;
  /** Builds a load of a pointer into a new register. */
  load(b: Builder, base: Reg, offset: number): Instr;
  /** Takes from a return address what else it carries, such as a signature. */
  strip?(b: Builder, address: Reg): Reg;
}

const DEEPEST_FRAME = 1024;

/** Selects `llvm.frameaddress` and `llvm.returnaddress`. Without a `record`, only those of the function's own frame. */
export function frameAddressRules(record?: FrameRecord): SelectionRule[] {
  const rulesFor = (name: string, ofThisFrame: Emitter, field: number | undefined): SelectionRule[] => [
    rule(P.intrinsic(name, [0]), ofThisFrame),
    rule(P.intrinsic(name, []), (b, { fn, root }) => {
      if (!record) throw fn.error(root, `${name} takes only depth 0: a frame does not record its caller's`);
      const depth = root.imm(2) >>> 0;
      if (depth > DEEPEST_FRAME) throw fn.error(root, `${name} takes a depth of at most ${DEEPEST_FRAME}`);
      const type = root.type(0);
      const access = new MemOperand({ flags: MemFlag.Load, type, baseAlign: type.bytes });
      const load = (base: Reg, offset: number): Reg => record.load(b, base, offset).setMemory(access).reg(0);
      fn.frame.frameAddressTaken = true;
      let frame = partOf(fn.machine.target, 'frame').framePointer;
      for (let i = 0; i < depth; i++) frame = load(frame, record.callerFrame);
      b.copy(root.reg(0), field === undefined ? frame : stripped(b, load(frame, field), record));
    }),
  ];
  return [
    ...rulesFor('llvm.frameaddress', frameAddress, undefined),
    ...rulesFor('llvm.returnaddress', (b, { root }) => returnAddress(b, root, record), record?.returnAddress),
  ];
}

const frameAddress: Emitter = (b, { fn, root }) => {
  fn.frame.frameAddressTaken = true;
  b.copy(root.reg(0), partOf(fn.machine.target, 'frame').framePointer);
};

/** Any call overwrites a register that holds it, so that is read on entry. */
function returnAddress(b: Builder, root: Instr, record: FrameRecord | undefined): void {
  const { fn } = b;
  const { target } = fn.machine;
  const { returnAddress: place, pointerClass } = partOf(target, 'frame');
  fn.frame.returnAddressTaken = true;
  const saved = fn.regs.createInClass(pointerClass);
  if (typeof place !== 'number') {
    const slot = fn.frame.createFixedObject(place.pushed, -place.pushed, 'mutable');
    partOf(target, 'registerUsage').reload(b, saved, pointerClass, slot);
  }
  b.copy(root.reg(0), stripped(b, saved, record));
  if (typeof place !== 'number') return;
  fn.addLiveIn(place);
  b.at(fn.entry, fn.entry.first).copy(saved, place);
}

const stripped = (b: Builder, address: Reg, record: FrameRecord | undefined): Reg =>
  record?.strip?.(b, address) ?? address;

/** Like `baseAndOffset`, and the base may be a frame object. */
export function frameOrBaseAndOffset(base: Slot, offset: Slot): CustomTerm {
  const plain = baseAndOffset(base, offset);
  return P.custom(plain.name, plain.outputs, (address, m, user) => {
    plain.match(address, m, user);
    const def = m.fn.regs.def(m.reg(base));
    if (def?.opcode === G.FRAME_INDEX) m.bindValue(base, def.object(1, 'frame-object'));
    return true;
  });
}
