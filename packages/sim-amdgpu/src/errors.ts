/** A malformed code object, a launch that does not fit its kernel, or a fault of the running code. */
export class SimulatorError extends Error {
  override readonly name = 'SimulatorError';
}

export function fail(message: string): never {
  throw new SimulatorError(message);
}

export const hex = (value: number): string => `${value < 0 ? '-' : ''}0x${Math.abs(value).toString(16)}`;
