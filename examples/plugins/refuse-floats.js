// Wraps a service: for code that must not touch the FPU, such as a kernel's, arithmetic on floats is an error.
import { G, Service } from '@gisel/core';

const ARITHMETIC = new Set([G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FCMP]);

export default {
  name: 'refuse-floats',
  services(wiring) {
    wiring.wrap(Service.Legalizer, (inner) => ({
      legality: (subtarget) => inner.legality(subtarget),
      run(fn) {
        const found = fn
          .blocks()
          .flatMap((block) => block.instructions())
          .find((mi) => ARITHMETIC.has(mi.opcode));
        if (found) throw fn.error(found, 'floating-point arithmetic is not allowed here');
        inner.run(fn);
      },
    }));
  },
};
