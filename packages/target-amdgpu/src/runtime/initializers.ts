// Constructors and destructors. The HSA runtime reads no .init_array, but it launches a kernel of the kind `init` when
// it loads a code object, and one of the kind `fini` when it unloads it. Each kernel walks the array that the linker
// has gathered from all objects, so any object's copy will do. The names are LLVM's, for the same reason.
import {
  Builder,
  G,
  GlobalFunction,
  GlobalVariable,
  IntPredicate,
  MachineFunction,
  MemFlag,
  MemOperand,
  type Module,
  type Reg,
  type Signature,
  SymbolRef,
  s1,
} from '@gisel/core';
import { AddressSpace, Pointer } from '../address-spaces.js';
import { namedSubtarget, subtargetsOf } from './target-id.js';

export interface InitializerKernel {
  readonly symbol: GlobalFunction;
  /** The ends of the array, which the linker defines. */
  readonly bounds: readonly GlobalVariable[];
}

function declareKernel(module: Module, kind: 'init' | 'fini'): InitializerKernel {
  const { cpu, requested } = namedSubtarget(subtargetsOf(module));
  const features = [...requested].map(([name, isOn]) => (isOn ? '+' : '-') + name);
  const symbol = new GlobalFunction(`amdgcn.device.${kind}`);
  symbol.callingConvention = 'amdgpu_kernel';
  symbol.linkage = 'weak_odr';
  symbol.visibility = 'protected';
  symbol.hasBody = true;
  symbol.attributes = new Map([
    [`device-${kind}`, ''],
    ['amdgpu-flat-work-group-size', '1,1'],
    ['target-cpu', cpu],
    ['target-features', features.join()],
  ]);
  const bounds = ['start', 'end'].map((end) => {
    const name = `__${kind}_array_${end}`;
    const known = module.globals.get(name);
    if (known?.kind === 'variable') return known;
    return Object.assign(new GlobalVariable(name), { addressSpace: AddressSpace.Global, visibility: 'protected' });
  });
  return { symbol, bounds };
}

/** Those that the module needs and lacks. */
export function initializerKernels(module: Module): InitializerKernel[] {
  const lists = { init: module.constructors, fini: module.destructors };
  return (['init', 'fini'] as const)
    .filter((kind) => lists[kind].length > 0 && !module.globals.has(`amdgcn.device.${kind}`))
    .map((kind) => declareKernel(module, kind));
}

const NOTHING: Omit<Signature, 'callingConvention'> = { variadic: false, args: [], result: undefined };

/** Constructors run from the first on, and destructors from the last. */
export function buildInitializerKernel(module: Module, { symbol, bounds }: InitializerKernel): MachineFunction {
  const fn = new MachineFunction(module, symbol);
  const { calls } = module.machine;
  const [entry, head, body, exit] = Array.from({ length: 4 }, () => fn.createBlock());
  const b = new Builder(fn).at(entry);
  calls.lowerEntry(b, { ...NOTHING, callingConvention: symbol.callingConvention });
  const isForwards = symbol.attributes.has('device-init');
  const [first, last] = (isForwards ? bounds : bounds.toReversed()).map((bound): Reg =>
    b.insert(G.GLOBAL_VALUE, [Pointer.global, new SymbolRef(bound)]).reg(0),
  );
  b.branch(head);

  const phi = b.at(head).insert(G.PHI, [Pointer.global, first, entry]);
  const place = phi.reg(0);
  b.branchIf(b.compare(IntPredicate.eq, s1, place, last), exit);
  b.branch(body);

  const next = b.at(body).offsetPointer(place, (isForwards ? 1 : -1) * Pointer.flat.bytes);
  const access = new MemOperand({
    flags: MemFlag.Load | MemFlag.Invariant,
    type: Pointer.flat,
    baseAlign: Pointer.flat.bytes,
    addressSpace: AddressSpace.Global,
  });
  const callee = b.load(Pointer.flat, isForwards ? place : next, access);
  calls.lowerCall(b, { ...NOTHING, callingConvention: 'ccc', callee });
  b.branch(head);
  phi.addReg(next).addObject(body);

  calls.lowerReturn(b.at(exit), undefined);
  entry.addSuccessor(head);
  head.addSuccessor(exit);
  head.addSuccessor(body);
  body.addSuccessor(head);
  return fn;
}
