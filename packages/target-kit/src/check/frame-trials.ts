// Functions that need each shape of frame.
import {
  type Builder,
  G,
  LLT,
  type MachineFunction,
  MemFlag,
  MemOperand,
  type ModuleSource,
  type Reg,
  SymbolRef,
  simpleValue,
} from '@gisel/core';
import { startFunction } from './parts.js';

/** More than most processors have registers for, be it to keep them across a call or to pass them. */
const MANY_VALUES = 40;

export interface FrameTrial {
  readonly name: string;
  readonly source: ModuleSource;
}

const pointerOf = ({ fn }: Builder): LLT => fn.machine.dataLayout.allocaPointer;

function objectIn(b: Builder, size: number, align: number): Reg {
  return b.frameIndex(pointerOf(b), b.fn.frame.createObject(size, align));
}

function call(b: Builder, ...regs: Reg[]): void {
  const { machine, module } = b.fn;
  const args = regs.map((reg) => simpleValue(b, reg));
  const callee = new SymbolRef(module.external('callee'));
  machine.calls.lowerCall(b, { callingConvention: 'ccc', variadic: false, callee, args, result: undefined });
}

function manyValues(b: Builder): void {
  const type = pointerOf(b);
  const { addressSpace, bytes } = type;
  const cell = objectIn(b, bytes, bytes);
  const access = new MemOperand({ flags: MemFlag.Load | MemFlag.Volatile, type, baseAlign: bytes, addressSpace });
  const values = Array.from({ length: MANY_VALUES }, () => b.load(type, cell, access));
  call(b, cell);
  call(b, ...values);
}

function dynamicObject(b: Builder): Reg {
  const { frame } = b.fn;
  frame.createObject(0, 1, 'variable-sized');
  const size = b.constant(LLT.scalar(pointerOf(b).bits), 4 * frame.stackAlign);
  return b.insert(G.DYN_STACKALLOC, [pointerOf(b), size, 1]).reg(0);
}

const alignedObject = (b: Builder): Reg => objectIn(b, 1, 4 * b.fn.frame.stackAlign);

/** Beyond the offsets of most loads, and within the stack of most processors. */
function largeFrame(b: Builder): void {
  const size = pointerOf(b).bits > 16 ? 70_000 : 20_000;
  call(b, objectIn(b, 1, 1), objectIn(b, size, 1), objectIn(b, 1, 1));
}

const BODIES: Readonly<Record<string, (b: Builder) => void>> = {
  'a call': (b) => {
    call(b);
  },
  'spills and arguments on the stack': manyValues,
  'a large frame': largeFrame,
  'an object aligned beyond the stack': (b) => {
    call(b, alignedObject(b));
  },
  'a dynamic alloca': (b) => {
    call(b, dynamicObject(b));
  },
  'a dynamic alloca in a realigned frame': (b) => {
    call(b, dynamicObject(b), alignedObject(b));
  },
};

function sourceOf(body: (b: Builder) => void, attributes: Record<string, string> = {}): ModuleSource {
  return {
    triple: undefined,
    open(machine) {
      const b = startFunction(machine);
      b.fn.symbol.attributes = new Map(Object.entries(attributes));
      const translate = (): MachineFunction => {
        machine.calls.lowerEntry(b, { callingConvention: 'ccc', variadic: false, args: [], result: undefined });
        body(b);
        machine.calls.lowerReturn(b, undefined);
        return b.fn;
      };
      return { module: b.fn.module, bodies: [{ symbol: b.fn.symbol, translate }] };
    },
  };
}

export function frameTrials(hasProbes: boolean): FrameTrial[] {
  const trials = Object.entries(BODIES).map(([name, body]) => ({ name, source: sourceOf(body) }));
  if (hasProbes) trials.push({ name: 'stack probes', source: sourceOf(largeFrame, { 'probe-stack': 'inline-asm' }) });
  return trials;
}
