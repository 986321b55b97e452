// C++ reaches a `thread_local` through a wrapper function. Under its convention, the caller keeps nearly every register.
import type { MachineFunction, Reg } from '@gisel/core';
import type { RegisterUsage } from '@gisel/core/target';
import { registerUsage } from '../register-usage.js';
import { D, X } from '../registers.js';

export const TLS_WRAPPER = 'cxx_fast_tlscc';

export const isTlsWrapper = ({ symbol }: MachineFunction): boolean => symbol.callingConvention === TLS_WRAPPER;

const savedByWrapper = (fn: MachineFunction): readonly Reg[] => [
  ...registerUsage.calleeSaved(fn),
  ...X.slice(1, 15).filter((reg) => !registerUsage.reserved(fn).includes(reg)),
  ...D.slice(0, 8),
  ...D.slice(16),
];

export const darwinRegisterUsage: RegisterUsage = {
  ...registerUsage,
  calleeSaved: (fn) => (isTlsWrapper(fn) ? fn.get(savedByWrapper) : registerUsage.calleeSaved(fn)),
};
