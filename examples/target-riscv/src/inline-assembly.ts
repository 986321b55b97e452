import { type InlineAssemblyRules, fitsSigned, fitsUnsigned } from '@gisel/core/target';
import { T6, fpr32, fpr64, gpr, registerAlias, registers } from './registers.js';

export const inlineAssembly: InlineAssemblyRules = {
  classes: { r: () => gpr, f: (bits) => (bits === 64 ? fpr64 : bits === 32 ? fpr32 : undefined) },
  immediates: { I: (value) => fitsSigned(value, 12), J: (value) => value === 0, K: (value) => fitsUnsigned(value, 5) },
  memory: ['A'],
  address: (base, offset) => `${offset}(${base})`,
  /** By its role or by its number: `a0` or `x10`. */
  named(name, bits) {
    const reg = [...gpr.members, ...(bits === 32 ? fpr32 : fpr64).members].find((each) => {
      const { name: own, assembly = own } = registers.info(each);
      return assembly === (registerAlias(name) ?? name);
    });
    return reg && bits <= 64 ? [reg] : undefined;
  },
  scratch: [T6],
  modifiers: {
    z: ({ text, value }) => (value === 0n ? 'zero' : text),
    i: ({ regs }) => (regs.length === 0 ? 'i' : ''),
  },
  // `li` with any constant.
  longestStatement: 32,
};
