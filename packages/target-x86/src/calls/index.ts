// Calls and returns under the System V ABI.
import { type Builder, type Call, type Instr, type Reg, RegFlag, type SymbolRef, s32 } from '@gisel/core';
import { type Assignment, type CallEmitter, conventionCalls } from '@gisel/core/target';
import { x87Depth } from '../float/passing.js';
import { frame } from '../frame.js';
import { op } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { preserved } from '../register-usage.js';
import { R32, R64, RAX, RSP, gr64 } from '../registers.js';
import { classify } from './aggregates.js';
import { fromGot, isLocal, skipsPlt } from '../select/reach.js';
import { refusingAvxVectors } from '../vector/avx.js';
import { ARGUMENTS, placeArguments, placeResult } from './placement.js';
import { receiveVariadic, vaList } from './variadic.js';

/** No call passes anything in it, and no epilogue restores it. */
const R11 = R64[11];

function reading(regs: readonly Reg[], mi: Instr): Instr {
  for (let i = 0; i < regs.length; i++) mi.addReg(regs[i], RegFlag.Implicit);
  return mi;
}

const isStaticChain = ({ staticChain }: Call['args'][number]): boolean => staticChain === true;

/** The symbol, or the address that holds it. The dynamic linker overwrites the static chain when it binds a symbol lazily. */
function directly(b: Builder, callee: SymbolRef, call: Call): ReturnType<typeof fromGot> | SymbolRef {
  if (isLocal(b.fn, callee.symbol)) return callee;
  return skipsPlt(b.fn, callee.symbol) || call.args.some(isStaticChain) ? fromGot(callee) : callee.withFlag(Flag.plt);
}

function prepareCall(b: Builder, call: Call): CallEmitter {
  const { callee } = call;
  if (typeof callee === 'number') {
    const target = b.copy(b.typeOf(callee), callee);
    b.fn.regs.setClass(target, gr64);
    return (regs) => reading(regs, b.insert(op('CALLQ_r'), [target, preserved]));
  }
  const target = directly(b, callee, call);
  if (Array.isArray(target)) return (regs) => reading(regs, b.insert(op('CALLQ_m'), [...target, preserved]));
  return (regs) => reading(regs, b.insert(op('CALLQ'), [target, preserved]));
}

function prepareTailCall(b: Builder, call: Call): CallEmitter {
  const { callee } = call;
  if (typeof callee === 'number') return (regs) => reading(regs, b.insert(op('TAIL_JMPQ_r'), [b.copy(R11, callee)]));
  const target = directly(b, callee, call);
  if (Array.isArray(target)) return (regs) => reading(regs, b.insert(op('TAIL_JMPQ_m'), target));
  return (regs) => reading(regs, b.insert(op('TAIL_JMP'), [target]));
}

const convention = conventionCalls<Assignment>({
  stackPointer: RSP,
  callSetup: frame.callSetup,
  callTeardown: frame.callTeardown,
  placeArguments: ({ args }, subtarget) => placeArguments(args, subtarget),
  placeResult,
  classify,
  structReturnRegister: () => RAX,
  // The callee reads `al`.
  implicitArguments: (b, { variadic }, assignment) =>
    variadic ? [{ to: R32[0], from: b.constant(s32, assignment.taken(ARGUMENTS.sse)) }] : [],
  prepareCall,
  prepareTailCall,
  refusesTailCall: (_, { result }, __, own) =>
    x87Depth(result) === x87Depth(own) ? undefined : "where only one of the two returns an 'x86_fp80'",
  buildReturn: (b) => b.insert(op('RETQ'), []),
  receiveVariadic,
  vaList: () => vaList,
});

export const calls = refusingAvxVectors(convention);
