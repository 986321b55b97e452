// COFF, the format of objects for Windows. Import this as a namespace, so that other compiles need not load it.
export type { CoffDescription } from './mc/coff/description.js';
export { coffFormat } from './mc/coff/format.js';
