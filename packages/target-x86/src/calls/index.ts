// Calls and returns under the System V ABI, and under Microsoft's.
import { type Builder, type Call, type SymbolRef, s32 } from '@gisel/core';
import {
  type Assignment,
  type CallEmitter,
  type Convention,
  alignUp,
  chooseCalls,
  conventionCalls,
  preservedAcross,
  withImplicitUses,
} from '@gisel/core/target';
import { x87Depth } from '../float/passing.js';
import { frame } from '../frame.js';
import { instructions, op } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { preserved, preservedInWin64 } from '../register-usage.js';
import { R11, R32, RAX, RSP, gr64 } from '../registers.js';
import { classify } from './aggregates.js';
import { fromGot, isLocal, skipsPlt } from '../select/reach.js';
import { refusingAvxVectors } from '../vector/avx.js';
import { ARGUMENTS, placeArguments, placeResult } from './placement.js';
import { receiveVariadic, vaList } from './variadic.js';
import { isByPointers, win64 } from './win64.js';
import { isWin64, isWindows } from '../windows/system.js';

const isStaticChain = ({ staticChain }: Call['args'][number]): boolean => staticChain === true;

/** The symbol, or the address that holds it. The dynamic linker overwrites the static chain when it binds a symbol lazily. */
function directly(b: Builder, callee: SymbolRef, call: Call): ReturnType<typeof fromGot> | SymbolRef {
  if (isLocal(b.fn, callee.symbol)) return callee;
  return isWindows(b.fn.machine) || skipsPlt(b.fn, callee.symbol) || call.args.some(isStaticChain)
    ? fromGot(callee)
    : callee.withFlag(Flag.plt);
}

function prepareCall(b: Builder, call: Call): CallEmitter {
  const { callee } = call;
  const mask = isWin64(b.fn.machine, call.callingConvention)
    ? preservedInWin64
    : preservedAcross(b.fn, call, preserved);
  if (typeof callee === 'number') {
    const target = b.copy(b.typeOf(callee), callee);
    b.fn.regs.setClass(target, gr64);
    return (regs) => withImplicitUses(regs, b.insert(op('CALLQ_r'), [target, mask]));
  }
  const target = directly(b, callee, call);
  if (Array.isArray(target)) return (regs) => withImplicitUses(regs, b.insert(op('CALLQ_m'), [...target, mask]));
  return (regs) => withImplicitUses(regs, b.insert(op('CALLQ'), [target, mask]));
}

/** Windows' unwinder tells a tail call from a jump within a function by the needless prefix. */
const TAIL_JMP_REX = instructions.addRow('TAIL_JMP_REX', {
  operands: [],
  traits: ['call', 'return', 'variadic'],
  reads: [RSP, RAX],
  syntax: 'rex64 jmpq *%rax',
  encoding: (_, out) => out.integer(3, 0xe0ff48),
});

function prepareTailCall(b: Builder, call: Call): CallEmitter {
  const { callee } = call;
  if (typeof callee === 'number' && isWindows(b.fn.machine)) {
    return (regs) => {
      b.copy(RAX, callee);
      return withImplicitUses(regs, b.insert(TAIL_JMP_REX, []));
    };
  }
  if (typeof callee === 'number')
    return (regs) => withImplicitUses(regs, b.insert(op('TAIL_JMPQ_r'), [b.copy(R11, callee)]));
  const target = directly(b, callee, call);
  if (Array.isArray(target)) return (regs) => withImplicitUses(regs, b.insert(op('TAIL_JMPQ_m'), target));
  return (regs) => withImplicitUses(regs, b.insert(op('TAIL_JMP'), [target]));
}

const refusesTailCall: Convention['refusesTailCall'] = ({ fn: { machine, symbol } }, call, { placements }, own) => {
  const isMicrosofts = isWin64(machine, call.callingConvention);
  if (isMicrosofts !== isWin64(machine, symbol.callingConvention)) return 'between two calling conventions';
  if (isMicrosofts) return placements.some(isByPointers) ? 'with an argument that is passed by pointer' : undefined;
  if (call.variadic && isWindows(machine)) return "of a variadic function under System V's convention";
  return x87Depth(call.result) === x87Depth(own) ? undefined : "where only one of the two returns an 'x86_fp80'";
};

const shared = {
  stackPointer: RSP,
  callSetup: frame.callSetup,
  callTeardown: frame.callTeardown,
  structReturnRegister: () => RAX,
  prepareCall,
  prepareTailCall,
  refusesTailCall,
  buildReturn: (b: Builder) => b.insert(op('RETQ'), []),
};

const systemV = conventionCalls<Assignment>({
  ...shared,
  placeArguments: ({ args }, subtarget) => placeArguments(args, subtarget),
  placeResult,
  classify,
  // The callee reads `al`.
  implicitArguments: (b, { variadic }, assignment) =>
    variadic ? [{ to: R32[0], from: b.constant(s32, assignment.taken(ARGUMENTS.sse)) }] : [],
  receiveVariadic,
  vaList: () => vaList,
  // With the return address, it is a multiple of 16 bytes.
  poppedSize: ({ stackSize }) => alignUp(stackSize + 8, 16) - 8,
  poppingReturn: (bytes) => (bytes <= 0xffff ? op('RETQ_i') : undefined),
});

const microsoft = conventionCalls<Assignment>({ ...shared, ...win64 });

export const calls = refusingAvxVectors(
  chooseCalls((machine, callingConvention) => (isWin64(machine, callingConvention) ? microsoft : systemV)),
);
