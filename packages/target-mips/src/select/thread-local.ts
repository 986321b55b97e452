// The address of a thread-local variable, in each of ELF's four models.
import { type Builder, type Dst, type Reg, SymbolRef, type TlsModel, s32 } from '@gisel/core';
import { type Emitter, callLibrary, tlsModelOf } from '@gisel/core/target';
import { globalBase } from '../global-base.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { HWR29, V1, gpr32, p0 } from '../registers.js';
import { addLow, loadFromGot, loadHigh } from './symbol-parts.js';

/** From the most general to the fastest. */
const MODELS: Readonly<Record<TlsModel, (b: Builder, ref: SymbolRef) => Reg>> = {
  'general-dynamic': (b, ref) => callTlsGetAddr(b, ref.withFlag(Flag.tlsGeneralDynamic)),
  'local-dynamic': (b, ref) => {
    const block = callTlsGetAddr(b, ref.withFlag(Flag.tlsLocalDynamic));
    return addLow(b, gpr32, add(b, loadHigh(b, gpr32, ref, Flag.dtpHigh), block), ref, Flag.dtpLow);
  },
  'initial-exec': (b, ref) =>
    add(b, loadFromGot(b, gpr32, ref.withFlag(Flag.gotThreadOffset)), readThreadPointer(b, gpr32)),
  'local-exec': (b, ref) => {
    const offset = addLow(b, gpr32, loadHigh(b, gpr32, ref, Flag.threadHigh), ref, Flag.threadLow);
    return add(b, offset, readThreadPointer(b, gpr32));
  },
};

export const threadLocalAddress: Emitter = (b, { fn, root }) => {
  const { symbol, offset } = root.object(1, 'symbol');
  const address = MODELS[tlsModelOf(fn, symbol) ?? 'general-dynamic'](b, new SymbolRef(symbol));
  b.copy(root.reg(0), offset === 0 ? address : add(b, address, b.constant(s32, offset)));
};

const add = (b: Builder, left: Reg, right: Reg): Reg => b.insert(MIPS.ADDu, [gpr32, left, right]).reg(0);

function callTlsGetAddr(b: Builder, entry: SymbolRef): Reg {
  const { fn } = b;
  const argument = b.insert(MIPS.ADDiu, [p0, fn.get(globalBase), entry]).reg(0);
  const address = b.regOf(p0);
  callLibrary(b, '__tls_get_addr', address, [argument]);
  return address;
}

/** Where Linux has to emulate the instruction, it is fast only into $3. */
export function readThreadPointer(b: Builder, dst: Dst): Reg {
  b.insert(MIPS.RDHWR, [V1, HWR29, 0]);
  return b.copy(dst, V1);
}
