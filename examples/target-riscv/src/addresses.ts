// The addresses of symbols and frame objects. Static code lies in the lowest 2 GiB, unless -mcmodel=medany.
import { type Builder, type Dst, G, type Reg, SymbolRef, type TlsModel, isGlobal } from '@gisel/core';
import {
  type Emitter,
  P,
  type SelectionRule,
  callLibrary,
  frameAddressRules,
  out,
  rule,
  tlsModelOf,
} from '@gisel/core/target';
import { ADDI, LD, MV } from './instructions/integer.js';
import { define } from './instructions/operands.js';
import { TP, gpr } from './registers.js';

const ABSOLUTE = define('lui {rd}, %hi({symbol})\naddi {rd}, {rd}, %lo({symbol})', undefined, { name: 'LA_ABSOLUTE' });
const RELATIVE = define('lla {rd}, {symbol}');
const FROM_GOT = define('la {rd}, {symbol}');
const TLS_INDEX = define('la.tls.gd {rd}, {symbol}');
const TLS_FROM_GOT = define('la.tls.ie {rd}, {symbol}\nadd {rd}, {rd}, tp');
const TLS_OWN = define(
  'lui {rd}, %tprel_hi({symbol})\nadd {rd}, {rd}, tp, %tprel_add({symbol})\naddi {rd}, {rd}, %tprel_lo({symbol})',
  undefined,
  { name: 'LA_TLS_LE' },
);

export function addressRules(): SelectionRule[] {
  const object = P.object('object');
  return [
    rule(P.op(G.FRAME_INDEX, [object]), out(ADDI, object, 0)),
    ...[G.GLOBAL_VALUE, G.BLOCK_ADDR, G.CONSTANT_POOL, G.JUMP_TABLE].map((opcode) => rule(P.op(opcode), address)),
    rule(P.intrinsic('llvm.thread.pointer', []), out(MV, TP)),
    ...frameAddressRules({ callerFrame: -16, returnAddress: -8, load: (b, base, at) => b.insert(LD, [gpr, base, at]) }),
  ];
}

const address: Emitter = (b, { fn, root }) => {
  const [result, type, ref] = [root.reg(0), root.type(0), root.object(1, 'symbol')];
  const { symbol, offset } = ref;
  const model = tlsModelOf(fn, symbol);
  // A weak symbol that is missing is at 0, which may be out of reach from here.
  const isNear = isGlobal(symbol)
    ? symbol.bindsLocally && symbol.linkage !== 'extern_weak'
    : symbol.kind !== 'external';
  const isLow = fn.machine.options.relocationModel === 'static' && fn.module.flags.get('Code Model') !== 3;
  if (model === 'local-exec') b.insert(TLS_OWN, [result, ref]);
  else if (!model && isLow) b.insert(ABSOLUTE, [result, ref]);
  else if (!model && isNear) b.insert(RELATIVE, [result, ref]);
  else b.copy(result, b.offsetPointer(throughGot(b, type, new SymbolRef(symbol), model), offset));
};

/** An entry of the table is for a symbol alone, without an offset. */
function throughGot(b: Builder, type: Dst, ref: SymbolRef, model: TlsModel | undefined): Reg {
  if (!model || model === 'initial-exec') return b.insert(model ? TLS_FROM_GOT : FROM_GOT, [type, ref]).reg(0);
  const variable = b.regOf(type);
  callLibrary(b, '__tls_get_addr', variable, [b.insert(TLS_INDEX, [type, ref]).reg(0)]);
  return variable;
}
