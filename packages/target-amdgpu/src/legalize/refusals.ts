// What a program may ask for and the hardware cannot do. Refusing it before it is expanded lets the error speak of the
// program. Under `matchLLVM` it goes on as far as it does in llc, whose tests legalize some of it.
import { G, type LLT, type Opcode } from '@gisel/core';
import { ATOMIC_UPDATES, type Expansion, type RuleBook } from '@gisel/core/target';
import { AddressSpace, Pointer } from '../address-spaces.js';
import type { Gpu } from '../gpu.js';

/** The hardware estimates these for halves and floats. */
export const ESTIMATED_FUNCTIONS = [
  G.FPOW,
  G.FEXP,
  G.FEXP2,
  G.FEXP10,
  G.FLOG,
  G.FLOG2,
  G.FLOG10,
  G.FSIN,
  G.FCOS,
  G.FSINCOS,
];
export const LIBRARY_FUNCTIONS = [G.FTAN, G.FASIN, G.FACOS, G.FATAN, G.FATAN2, G.FSINH, G.FCOSH, G.FTANH];

const refuse =
  (message: string, advice: string): Expansion =>
  (b, mi) => {
    throw b.fn.error(mi, message, [advice]);
  };

/** `types` are those that the opcode lacks. */
function leaveToLibrary({ name }: Opcode, types = ''): Expansion {
  const called = name.slice('G_F'.length).toLowerCase();
  return refuse(
    `'llvm.${called}'${types} is not supported: the hardware lacks it, and there is no runtime library`,
    `call a device library's function, such as __ocml_${called}_f${types ? 64 : 32}`,
  );
}

export function refusals({ on, intrinsic }: RuleBook, { subtarget, hasFlat, waveSize }: Gpu): void {
  if (subtarget.machine.options.matchLLVM) return;

  on(G.LOAD, G.SEXTLOAD, G.ZEXTLOAD, G.STORE, G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES)
    .custom(
      refuse(
        `the processor '${subtarget.cpu}' cannot access memory through a flat pointer (address space 0)`,
        "use 'ptr addrspace(1)' for global memory, 3 for LDS or 5 for the stack, or choose gfx700 or a later processor",
      ),
      !hasFlat && { address: Pointer.flat },
    )
    .custom(
      refuse(
        'memory cannot be accessed through a pointer in address space 8 or above',
        "use 'ptr addrspace(1)' for global memory; for a buffer, cast its resource to 'ptr addrspace(7)'",
      ),
      { address: ({ addressSpace }: LLT) => addressSpace >= AddressSpace.BufferResource },
    );
  on(G.ATOMIC_CMPXCHG, ...ATOMIC_UPDATES).custom(
    refuse('an atomic access may have at most 64 bits', 'guard a wider value with a lock'),
    ({ address, memory }) => memory.bits > 64 && address !== Pointer.private,
  );

  for (const opcode of ESTIMATED_FUNCTIONS)
    on(opcode).custom(leaveToLibrary(opcode, ' of more than 32 bits'), {
      value: ({ elementBits }) => elementBits > 32,
    });
  for (const opcode of LIBRARY_FUNCTIONS) on(opcode).custom(leaveToLibrary(opcode));

  const wrongMask = refuse(
    `in a wave of ${waveSize} lanes, the mask of llvm.amdgcn.inverse.ballot must be an i${waveSize}`,
    'from GFX10 on, the features +wavefrontsize32 and +wavefrontsize64 choose the size of a wave',
  );
  intrinsic('llvm.amdgcn.inverse.ballot', (b, mi) => (mi.type(2).bits === waveSize ? b.keep() : wrongMask(b, mi)));
}
