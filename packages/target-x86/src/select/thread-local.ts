// Thread-local variables. Linkers rewrite these sequences for a faster model, and so must find them byte for byte.
import { type Builder, NO_REG, type Opcode, type Reg, SymbolRef, type TlsModel, s32 } from '@gisel/core';
import type { CodeWriter, McInst } from '@gisel/core/target';
import { BRANCH, FROM_RIP } from '../emit/fixups.js';
import { frame } from '../frame.js';
import { instructions, op } from '../instructions/index.js';
import { Segment, at } from '../instructions/row.js';
import { Flag } from '../operand-flags.js';
import { preserved } from '../register-usage.js';
import { RAX, RSP, gr64 } from '../registers.js';
import { isWindows } from '../windows/system.js';
import { fromGot, fromRip, invariantAccess } from './reach.js';

/** Calls `resolver` with the address of the variable's entry in the global offset table. */
function resolverCall(name: string, syntax: string, lea: readonly number[], call: readonly number[]): Opcode {
  const encoding = (inst: McInst, out: CodeWriter): void => {
    for (const [i, bytes] of [lea, call].entries()) {
      const address = inst.expr(i);
      if (!address) throw inst.error(`operand ${i} of ${name} must be a symbol`);
      for (const byte of bytes) out.integer(1, byte);
      out.fixup(i === 0 ? FROM_RIP : BRANCH, address);
      out.integer(4, 0);
    }
  };
  const operands = ['variable', 'resolver'].map((each) => ({ name: each, kind: 'imm', fixup: {} }) as const);
  return instructions.addRow(name, {
    operands,
    traits: ['call', 'variadic'],
    reads: [RSP],
    writes: [RAX],
    syntax,
    encoding,
  });
}

const GENERAL_DYNAMIC = resolverCall(
  'TLS_GENERAL_DYNAMIC',
  '.byte 0x66\nleaq {variable}(%rip), %rdi\n.byte 0x66, 0x66, 0x48\ncallq {resolver}',
  [0x66, 0x48, 0x8d, 0x3d],
  [0x66, 0x66, 0x48, 0xe8],
);
const LOCAL_DYNAMIC = resolverCall(
  'TLS_LOCAL_DYNAMIC',
  'leaq {variable}(%rip), %rdi\ncallq {resolver}',
  [0x48, 0x8d, 0x3d],
  [0xe8],
);

function resolve(b: Builder, opcode: Opcode, variable: SymbolRef, result: Reg): Reg {
  b.insert(frame.callSetup, [0, 0]);
  b.insert(opcode, [variable, new SymbolRef(b.fn.module.external('__tls_get_addr'), 0, Flag.plt), preserved]);
  b.insert(frame.callTeardown, [0, 0]);
  return b.copy(result, RAX);
}

/** The first word of a thread's control block holds its address. */
export const threadPointer = (b: Builder, result: Reg = b.regOf(gr64)): Reg =>
  b.insert(op('MOVQ_rm'), [result, NO_REG, 1, NO_REG, 0, Segment.Fs]).setMemory(invariantAccess()).reg(0);

/** Where a thread's environment block points to its list of blocks, which has one for each executable and DLL. */
const WINDOWS_BLOCKS = 0x58;

function blockOnWindows(b: Builder): Reg {
  const index = b.insert(op('MOVL_rm_64'), [gr64, ...fromRip(new SymbolRef(b.fn.module.external('_tls_index')))]);
  index.setMemory(invariantAccess(undefined, s32));
  const list = b
    .insert(op('MOVQ_rm'), [gr64, NO_REG, 1, NO_REG, WINDOWS_BLOCKS, Segment.Gs])
    .setMemory(invariantAccess());
  return b
    .insert(op('MOVQ_rm'), [gr64, list.reg(0), 8, index.reg(0), 0, Segment.None])
    .setMemory(invariantAccess())
    .reg(0);
}

export function threadLocalAddress(b: Builder, result: Reg, { symbol }: SymbolRef, model: TlsModel): void {
  const ref = (flag: string): SymbolRef => new SymbolRef(symbol, 0, flag);
  const add = (base: Reg, flag: string): unknown => b.insert(op('LEAQ_rm'), [result, ...at(base, ref(flag))]);
  if (isWindows(b.fn.machine)) add(blockOnWindows(b), Flag.sectionOffset);
  else if (model === 'general-dynamic') resolve(b, GENERAL_DYNAMIC, ref(Flag.tlsGeneralDynamic), result);
  else if (model === 'local-dynamic')
    add(resolve(b, LOCAL_DYNAMIC, ref(Flag.tlsLocalDynamic), b.regOf(gr64)), Flag.moduleOffset);
  else if (model === 'local-exec') add(threadPointer(b), Flag.threadOffset);
  else {
    const entry = fromGot(new SymbolRef(symbol), Flag.gotThreadOffset);
    b.insert(op('ADDQ_rm'), [result, threadPointer(b), ...entry]).setMemory(invariantAccess('got'));
  }
}
